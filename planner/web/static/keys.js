// The keyboard.

import { deadId, pieceIds } from "./drafts.js";
import { rotate, shiftBy, takeOff } from "./editing.js";
import { askFor } from "./help.js";
import { moveChosen } from "./playing.js";
import { act, gameOf, set, state } from "./state.js";
import { redo, undo } from "./steps.js";

const ARROWS = { arrowleft: "LEFT", arrowup: "UP", arrowright: "RIGHT", arrowdown: "DOWN" };
const NUMBER_MS = 1000; // digits that follow each other as quickly are one number

const IN_PLAY = { u: undo, y: redo, r: redo, h: () => askFor("hint") };
const IN_SETUP = {
  u: undo,
  y: redo,
  r: rotate,
  d: selectNextDeadCell,
  delete: () => takeOff(),
  backspace: () => takeOff(),
  escape: () => set({ painting: null, held: null }),
};

let lastDigitAt = -Infinity; // unless any other input has come since
let number = ""; // the digits so far

export function endNumber() {
  lastDigitAt = -Infinity;
}

export function onKey(event) {
  const isForAField = event.target.closest("input, textarea, select");
  if (state.dialog || event.altKey || isForAField) return;
  const key = event.key.toLowerCase();
  const isDigit = /^\d$/.test(key) && !event.ctrlKey && !event.metaKey;
  const followsAtOnce = event.timeStamp - lastDigitAt < NUMBER_MS;
  const action = isDigit ? () => typeDigit(key, followsAtOnce) : actionOf(key, event);
  if (isDigit) lastDigitAt = event.timeStamp;
  else if (key !== "shift") endNumber(); // some keyboards need Shift for a digit
  if (!action) return;
  event.preventDefault();
  act(action);
}

function actionOf(key, event) {
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (key in ARROWS) return () => goTo(ARROWS[key]);
  if (!(key in IN_PLAY || key in IN_SETUP)) return null;
  // The mode is read when the key's turn comes, since input before it may change the mode.
  return () => (state.story ? IN_PLAY : IN_SETUP)[key]?.();
}

function goTo(direction) {
  if (state.story) return moveChosen(direction);
  return shiftBy(state.selected, state.picture.directions[direction].cell);
}

// A digit goes on with the number just before it, if the level has numbers that long.
function typeDigit(digit, followsAtOnce) {
  const ids = pieceIds(gameOf(state).draft);
  const goesOn = followsAtOnce && ids.some((id) => id.length > number.length);
  const typed = goesOn ? number + digit : digit;
  number = ids.some((id) => id.startsWith(typed)) ? typed : "";
  if (!ids.includes(typed)) throw new Error(`there is no piece ${typed}`);
  set({ selected: typed, painting: null, message: null });
}

function selectNextDeadCell() {
  const ids = gameOf(state).draft.dead.map((_, index) => deadId(index));
  if (!ids.length) throw new Error("there is no dead cell");
  set({ selected: ids[(ids.indexOf(state.selected) + 1) % ids.length], painting: null, message: null });
}
