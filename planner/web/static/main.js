// Connects the page's controls to the actions, and loads the first state. See state.js for how an
// action reaches the screen.

import { element, onSlideClick } from "../board.js";
import { arrive, writeAddress } from "./address.js";
import { isDead } from "./drafts.js";
import { draw } from "./draw.js";
import * as editing from "./editing.js";
import * as help from "./help.js";
import { endNumber, onKey } from "./keys.js";
import * as levels from "./levels.js";
import { gestureInBox, gestureInSetup } from "./placing.js";
import { gestureInPlay, moveChosen, returnToLeftGame, rewind } from "./playing.js";
import { follow, idAt } from "./pointer.js";
import { save, showAsText, typeText } from "./saving.js";
import { forgetSolves, resumeSolving, stopSolving, tendSolves } from "./solving.js";
import { act, NO_TEXT, set, state, watch } from "./state.js";
import { redo, returnTo, switchMode, switchView, undo } from "./steps.js";
import { store, stored } from "./storage.js";

// What Show as text has written would be out of date by the next time.
function showDialog(dialog) {
  set({ dialog, message: null, isPlaying: false, text: state.text.isTyped ? state.text : NO_TEXT });
}

const BUTTONS = {
  "show-challenge": () => showDialog("challenge"),
  "show-files": () => showDialog("files"),
  "show-earlier": () => showDialog("earlier"),
  "show-help": () => showDialog("help"),
  view: switchView,
  "mode-play": () => switchMode("play"),
  "mode-setup": () => switchMode("setup"),
  undo,
  redo,

  restart: () => rewind(0),
  hint: () => help.askFor("hint"),
  cancel: stopSolving,
  "go-LEFT": () => moveChosen("LEFT"),
  "go-UP": () => moveChosen("UP"),
  "go-RIGHT": () => moveChosen("RIGHT"),
  "go-DOWN": () => moveChosen("DOWN"),
  solution: help.toggleSolution,
  "solution-back": () => help.stepSolution(-1),
  "solution-play": help.playOrPause,
  "solution-forward": () => help.stepSolution(1),
  "solution-new": () => help.askFor("solution"),

  turn: editing.rotate,
  remove: () => editing.takeOff(),
  paint: editing.togglePaint,
  "paint-new": editing.paintNew,
  "take-all-off": editing.takeAllOff,
  clear: editing.clear,

  "show-text": showAsText,
  save,
};

// These take their own button away, so a second press before then is only half of a double click.
const PARTING_BUTTONS = {
  "first-challenge": () => levels.challenge(levels.FIRST_CHALLENGE),
  "own-level": () => set({ isWelcome: false }),
  "next-challenge": levels.nextChallenge,
  again: () => rewind(0),
  "better-hint": () => help.askFor("hint"),
  "back-to-turn": returnToLeftGame,
  "back-to-level": () => returnTo(state.level.replaced),
  "open-text": ({ text }) => levels.openText(text),
};

// The action gets the fields of the dialog for files, as they were when the button was pressed.
function press(button, action) {
  const fields = { subject: state.subject, format: element("format").value, text: state.text.value };
  const label = button.getAttribute("aria-label") ?? button.textContent;
  return act(() => {
    if (button.closest("[hidden]")) throw new Error(`${label} was left out: by its turn, that button had gone`);
    return button.getAttribute("aria-disabled") === "true" ? null : action(fields);
  });
}

const parting = new Set();

async function pressOnce(button, action) {
  if (parting.has(button)) return;
  parting.add(button);
  await press(button, action);
  parting.delete(button);
}

function connectButtons() {
  for (const [id, action] of Object.entries(BUTTONS)) {
    element(id).addEventListener("click", () => press(element(id), action));
  }
  for (const [id, action] of Object.entries(PARTING_BUTTONS)) {
    element(id).addEventListener("click", () => pressOnce(element(id), action));
  }
  for (const grade of element("grades").children) {
    grade.addEventListener("click", () => pressOnce(grade, () => levels.challenge(Number(grade.dataset.turns))));
  }
  element("earlier-levels").addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) pressOnce(button, () => returnTo(button.value));
  });
  onSlideClick((turn) => {
    const isOfSolution = Boolean(state.solutionSlides);
    act(() => goToLine(turn, isOfSolution));
  });
}

function goToLine(turn, isOfSolution) {
  const isThere = isOfSolution ? state.solutionSlides : state.story;
  if (!isThere) throw new Error("that line was left out: by its turn, its list had gone");
  return isOfSolution ? help.goToTurn(turn) : rewind(turn);
}

function connectDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close").addEventListener("click", () => showDialog(null));
    dialog.addEventListener("cancel", () => showDialog(null));
  }
}

function connectFields() {
  element("challenge").addEventListener("submit", (event) => {
    event.preventDefault();
    const turns = element("depth").valueAsNumber;
    pressOnce(element("depth"), () => levels.challenge(turns));
  });
  element("open-file").addEventListener("click", () => element("file").click());
  element("file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (file) act(() => levels.openFile(file));
  });
  element("text").addEventListener("input", ({ target }) => typeText(target.value));
  element("subject").addEventListener("input", ({ target }) => set({ subject: target.value, message: null }));
  element("format").addEventListener("input", () => set({ message: null }));
}

// Leaving the field enters what is typed in it. Any other input does that first, to keep the order.
function connectTurnLimit() {
  const field = element("max-turns");
  field.addEventListener("change", () => {
    const typed = field.value;
    act(() => editing.limitTurns(typed));
    field.blur(); // gives the keys back to the board
  });
  document.addEventListener("pointerdown", ({ target }) => target !== field && field.blur(), { capture: true });
  window.addEventListener("popstate", () => field.blur());
}

// `touch-action` has no effect on a part of an SVG. One finger beside the pieces scrolls, and two zoom.
function keepFromScrolling(event) {
  const id = idAt(event);
  const isOnMovable = id && !(state.story && isDead(id));
  const mayBeOurs = isOnMovable || state.painting || state.pending > 0; // what is pending may put a piece there
  if (event.cancelable && event.touches.length === 1 && mayBeOurs) event.preventDefault();
}

function connectPointers() {
  const board = element("board");
  const isMainPress = (event) => state.level && event.isPrimary && event.button === 0;
  const itemAt = (event) => state.picture.box.find((item) => item.id === event.target.closest("button")?.value);

  board.addEventListener("pointerdown", (event) => {
    if (!isMainPress(event)) return;
    board.setPointerCapture(event.pointerId); // the figure under it may be drawn anew
    follow(event, (spot) => (state.story ? gestureInPlay : gestureInSetup)(spot));
  });
  // On the shape itself, since a touch stays with that even if the figure is drawn anew.
  const watchTouch = ({ target }) => target.addEventListener("touchmove", keepFromScrolling, { passive: false });
  board.addEventListener("touchstart", watchTouch, { passive: false });
  board.addEventListener("keyup", (event) => {
    if (event.key === "Tab") act(() => set({ selected: idAt(event), painting: null }));
  });

  element("box").addEventListener("pointerdown", (event) => {
    const item = isMainPress(event) && itemAt(event);
    if (item) follow(event, () => gestureInBox(item));
  });
  // Otherwise Chrome takes a quick drag for a fling, and the next tap only for stopping it.
  element("box").addEventListener("touchstart", (event) => itemAt(event) && event.preventDefault(), { passive: false });
  element("box").addEventListener("click", (event) => {
    const item = itemAt(event);
    const isByKeyboard = event.detail === 0;
    if (item && isByKeyboard) press(element("box"), () => editing.placeAnywhere(item));
  });
}

set(stored());
for (const watcher of [draw, store, writeAddress, tendSolves, help.awaitAdvice]) watch(watcher);
connectButtons();
connectDialogs();
connectFields();
connectTurnLimit();
connectPointers();
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", endNumber);
window.addEventListener("popstate", arrive);
window.addEventListener("pagehide", forgetSolves);
window.addEventListener("pageshow", resumeSolving);
arrive();
