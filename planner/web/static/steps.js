// The changes to a game that both modes make.

import { isSameBoard, VIRUS } from "./drafts.js";
import { amended, MOVE, placeAfter, placeBefore, stepBetween, travelled, withStep } from "./history.js";
import { commit, gameOf, state } from "./state.js";

// One step of the history, and whatever else changes with it.
export function record(step, toGame, toState = {}) {
  return commit({ history: withStep(state.history, { ...gameOf(state), ...toGame, step }), ...toState });
}

// Not `crypto.randomUUID`, which a browser withholds from a page that comes over the local network.
export const newLevelName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// `view` is the one in which the board stands upright.
export function newGame(step, { draft, view, title = "", mode = "play" }) {
  const before = state.history && gameOf(state);
  const keepsBoard = before && isSameBoard(before.draft, draft);
  return { level: newLevelName(), title, draft, moves: [], helped: [], mode, view: keepsBoard ? before.view : view, step };
}

export function begin(step, level, toState = {}) {
  const history = withStep(state.history, newGame(step, level));
  return commit({ history, selected: VIRUS, dialog: null, ...toState });
}

export const undo = () => travel("Undone", placeBefore(state.history));
export const redo = () => travel("Redone", placeAfter(state.history));

async function travel(verb, to) {
  if (to < 0) return;
  const { history } = state;
  const step = stepBetween(history, Math.min(history.at, to), Math.max(history.at, to));
  await commit({ history: travelled(history, to), message: step === MOVE ? null : { text: `${verb}: ${step}` } });
}

export function switchMode(mode) {
  return commit({ history: amended(state.history, { mode }) });
}

export function switchView() {
  const view = gameOf(state).view === "tray" ? "diamond" : "tray";
  const { asked, hint, isWelcome } = state;
  return commit({ history: amended(state.history, { view }), asked, hint, isWelcome });
}
