// Connects the page's controls to the actions, and loads the first state. See state.js for how an
// action reaches the screen.

import { element, onSlideClick } from "../board.js";
import { isDead } from "./drafts.js";
import { draw } from "./draw.js";
import * as editing from "./editing.js";
import * as help from "./help.js";
import { endNumber, onKey } from "./keys.js";
import * as levels from "./levels.js";
import { pressInBox, pressInSetup } from "./placing.js";
import { moveChosen, pressInPlay, rewind } from "./playing.js";
import { idAt } from "./pointer.js";
import { save, showAsText } from "./saving.js";
import { forgetSolves, solveStart, stopSolving, tendSolves } from "./solving.js";
import { act, aim, gameOf, listOf, NO_TEXT, set, state, watch } from "./state.js";
import { redo, switchMode, switchView, undo } from "./steps.js";
import { load, openAddress, store } from "./storage.js";

// What Show as text has written would be out of date by the next time.
function showDialog(dialog) {
  set({ dialog, message: null, isPlaying: false, text: state.text.isTyped ? state.text : NO_TEXT });
}

// What is typed in the field must not vanish with it, whether it is faulty or not yet entered.
async function leaveSetup() {
  if (!state.story) await editing.limitTurns(element("max-turns").value);
  await switchMode("play");
}

const BUTTONS = {
  "show-challenge": () => showDialog("challenge"),
  "show-files": () => showDialog("files"),
  "show-help": () => showDialog("help"),
  view: switchView,
  "mode-play": leaveSetup,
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

  "first-challenge": () => levels.challenge(levels.FIRST_CHALLENGE),
  "own-level": () => set({ isWelcome: false }),
  "next-challenge": levels.nextChallenge,
  again: () => rewind(0),
  "open-text": levels.openText,
  "show-text": () => showAsText(element("subject").value, element("format").value),
  save: () => save(element("subject").value, element("format").value),
};

// A mode's buttons can be pressed in quick succession, but mean one level as it is turned.
const levelAndView = (state) => [gameOf(state).level, gameOf(state).view].join();

// By the time that its turn comes, the button may be gone, as after a double click.
function onClick(button, action) {
  const isUsable = () => button.getAttribute("aria-disabled") !== "true" && button.offsetParent;
  button.addEventListener("click", () => {
    if (!state.history) return;
    const actHere = button.closest("[data-mode]") ? aim(levelAndView) : act;
    actHere(() => isUsable() && action());
  });
}

function connectButtons() {
  for (const [id, action] of Object.entries(BUTTONS)) onClick(element(id), action);
  for (const grade of element("grades").children) onClick(grade, () => levels.challenge(Number(grade.dataset.turns)));
  onSlideClick((turn) => {
    const actHere = aim(listOf);
    actHere(() => (state.solutionSlides ? help.goToTurn(turn) : rewind(turn)));
  });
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
    act(() => state.dialog && levels.challenge(element("depth").valueAsNumber));
  });
  element("open-file").addEventListener("click", () => element("file").click());
  element("file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = ""; // so that the same file can be chosen again
    if (file) act(() => levels.openFile(file));
  });
  element("text").addEventListener("input", ({ target: { value } }) => {
    set({ text: { value, isTyped: value.trim() !== "" }, message: null });
  });
  for (const id of ["subject", "format"]) element(id).addEventListener("input", () => set({ message: null }));
  element("max-turns").addEventListener("change", ({ target }) => {
    const typed = target.value;
    target.blur(); // gives the keys back to the board
    act(() => editing.limitTurns(typed));
  });
}

// `touch-action` has no effect on a part of an SVG. One finger beside the pieces scrolls, and two zoom.
function keepFromScrolling(event) {
  const id = idAt(event);
  const isOnMovable = id && !(state.story && isDead(id));
  if (event.cancelable && event.touches.length === 1 && (isOnMovable || state.painting)) event.preventDefault();
}

function connectPointers() {
  const board = element("board");
  const isMainPress = (event) => state.history && event.isPrimary && event.button === 0;
  const itemAt = (event) => state.picture.box.find((item) => item.id === event.target.closest("button")?.value);

  board.addEventListener("pointerdown", (event) => {
    if (!isMainPress(event)) return;
    board.setPointerCapture(event.pointerId); // the figure under it may be drawn anew
    (state.story ? pressInPlay : pressInSetup)(event);
  });
  // On the shape itself, since a touch stays with that even if the figure is drawn anew.
  const watchTouch = ({ target }) => target.addEventListener("touchmove", keepFromScrolling, { passive: false });
  board.addEventListener("touchstart", watchTouch, { passive: false });
  board.addEventListener("keyup", (event) => event.key === "Tab" && set({ selected: idAt(event), painting: null }));

  element("box").addEventListener("pointerdown", (event) => {
    if (isMainPress(event) && itemAt(event)) pressInBox(event, itemAt(event));
  });
  // Otherwise Chrome takes a quick drag for a fling, and the next tap only for stopping it.
  element("box").addEventListener("touchstart", (event) => itemAt(event) && event.preventDefault(), { passive: false });
  element("box").addEventListener("click", (event) => {
    const item = itemAt(event);
    const isByKeyboard = event.detail === 0;
    if (item && isByKeyboard) act(() => editing.placeAnywhere(item));
  });
}

for (const watcher of [draw, store, tendSolves, help.meetRequests]) watch(watcher);
connectButtons();
connectDialogs();
connectFields();
connectPointers();
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", endNumber);
window.addEventListener("hashchange", () => act(() => openAddress()));
window.addEventListener("pagehide", forgetSolves);
window.addEventListener("pageshow", solveStart);
act(load);
