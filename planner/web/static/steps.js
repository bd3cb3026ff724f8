// What both modes can do: change to another level, undo, redo, and change the mode or the view.

import { isSameBoard, VIRUS } from "./drafts.js";
import { amended, newLevel, newLevelName, present, redone, undone } from "./history.js";
import { commit, gameOf, levelNamed, levelsOf, state } from "./state.js";
import { limitFault } from "./words.js";

export function show(level, toState = {}) {
  return commit(level, { selected: VIRUS, dialog: null, faultyLimit: null, ...toState });
}

export const returnTo = (name) => show(levelNamed(state, name));

// Shows a new level, which takes the place of the latest.
export function begin(fields, toState) {
  const replaced = levelsOf(state)[0]?.name;
  const level = newLevel({ name: newLevelName(), replaced, mode: "play", ...fields });
  // If this is the same puzzle again, an open solution would be help that nobody has asked for.
  const solution = state.solution && { ...state.solution, isOpen: false };
  return show(level, { solution, ...toState });
}

// The view in which the server says that the board stands upright, unless the board stays.
export function viewFor({ draft, view }) {
  return state.level && isSameBoard(gameOf(state).draft, draft) ? gameOf(state).view : view;
}

export async function undo() {
  const level = undone(state.level);
  if (level) await travel(level, `Undone: ${present(state.level).step}`);
}

export async function redo() {
  const level = redone(state.level);
  if (level) await travel(level, `Redone: ${present(level).step}`);
}

// A move shows on the board by itself, but an edit may not.
function travel(level, text) {
  return commit(level, { message: level.mode === "setup" ? { text } : null });
}

export function switchMode(mode) {
  // What is typed in the field would vanish with it.
  if (mode === "play" && state.faultyLimit) throw new Error(limitFault(state));
  return commit({ ...state.level, mode });
}

// For the box, which shows until a press on Play has had its turn.
export async function inSetup(action) {
  if (state.story) await switchMode("setup");
  return action();
}

export function switchView() {
  const view = gameOf(state).view === "tray" ? "diamond" : "tray";
  const { asked, hint, leftGame, isWelcome } = state;
  return commit(amended(state.level, { view }), { asked, hint, leftGame, isWelcome });
}
