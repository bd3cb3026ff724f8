// The buttons, and what each does when its turn comes.

import { element, onSlideClick } from "../board.js";
import * as editing from "./editing.js";
import * as help from "./help.js";
import * as levels from "./levels.js";
import { moveChosen, returnToLeftGame, rewind } from "./playing.js";
import { save, showAsText } from "./saving.js";
import { stopSolving } from "./solving.js";
import { act, NO_TEXT, set, state } from "./state.js";
import { redo, returnTo, switchMode, switchView, undo } from "./steps.js";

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

export function connectButtons() {
  for (const [id, action] of Object.entries(BUTTONS)) {
    element(id).addEventListener("click", () => press(element(id), action));
  }
  for (const [id, action] of Object.entries(PARTING_BUTTONS)) {
    element(id).addEventListener("click", () => pressOnce(element(id), action));
  }
  for (const grade of element("grades").children) {
    grade.addEventListener("click", () => pressOnce(grade, () => levels.challenge(Number(grade.dataset.turns))));
  }
  element("challenge").addEventListener("submit", (event) => {
    event.preventDefault();
    const turns = element("depth").valueAsNumber;
    pressOnce(element("depth"), () => levels.challenge(turns));
  });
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

// A dialog closes at once, however slow the server is. What was pressed in it is still done.
export function connectDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close").addEventListener("click", () => showDialog(null));
    dialog.addEventListener("cancel", () => showDialog(null));
  }
}
