// The solves that run on the server: one for the level's start, which gives the optimum, and at
// most one for a later position at which help was asked for. All that they find goes to `answers`.

import { learnt } from "./answers.js";
import { ask, notify } from "./server.js";
import { complain, frameOf, gameOf, isSolving, knownAtStart, knownHere, positionOf, set, state } from "./state.js";

const TOO_MANY_SOLVES = 429;
const RETRY_MS = 1000;

const running = new Map(); // by position: { key }, which the server gives

// A watcher: another level ends the solves, and playing one starts the solve for its optimum.
export function tendSolves(after, before) {
  if (after.picture?.start !== before.picture?.start) forgetSolves();
  if (!after.story || after.story === before.story) return;
  if (frameOf(after).won) learnFromWin();
  solveStart();
}

export function solveStart() {
  const start = state.story && state.picture.start;
  if (!start || start === state.stopped) return;
  if (!state.solves[start] && !knownAtStart(state).isSettled) solve(start, []);
}

export function solveHere() {
  const here = positionOf(state);
  if (knownHere(state).isSettled || isSolving(state, here)) return;
  for (const position of running.keys()) {
    if (position !== state.picture.start) end(position, undefined);
  }
  solve(here, here === state.picture.start ? [] : gameOf(state).moves);
}

export function stopSolving() {
  set({ stopped: state.picture.start });
  endAll("solving was stopped");
}

export function forgetSolves() {
  endAll(undefined);
  set({ solves: {} });
}

function endAll(why) {
  for (const position of running.keys()) end(position, why);
}

// The player's own win is a plan too, and may be the best one known.
function learnFromWin() {
  const win = { position: positionOf(state), bound: 0, moves: gameOf(state).moves, positions: state.story.positions };
  set({ answers: learnt(state.answers, win) });
}

function note(position, status, changes = {}) {
  set({ ...changes, solves: { ...state.solves, [position]: status } });
}

function end(position, why) {
  const { key } = running.get(position);
  if (key) notify(`solves/${key}/cancel`);
  running.delete(position);
  note(position, why);
}

async function solve(position, moves) {
  const job = { key: null };
  const question = { draft: gameOf(state).draft, moves };
  const isWanted = () => running.get(position) === job;
  running.set(position, job);
  note(position, "starting", position === state.stopped ? { stopped: null } : {});
  try {
    while (isWanted() && !job.key) job.key = await keyOfNewSolve(question);
    if (job.key && !isWanted()) notify(`solves/${job.key}/cancel`);
    while (isWanted()) {
      const report = await ask(`solves/${job.key}/wait`, {});
      if (isWanted()) takeReport(position, report);
    }
  } catch (error) {
    if (!isWanted()) return;
    end(position, undefined); // so that the next move tries again
    complain(error.message);
  }
}

// Null, after a pause, while other tabs keep the server's solvers busy.
async function keyOfNewSolve(question) {
  try {
    return (await ask("solves", question)).key;
  } catch (error) {
    if (error.status !== TOO_MANY_SOLVES) throw error;
    return new Promise((resolve) => setTimeout(resolve, RETRY_MS, null));
  }
}

function takeReport(position, { status, bound, best, why }) {
  const answers = learnt(state.answers, { position, bound, moves: [], positions: [], ...best });
  if (status === "running") return note(position, "running", { answers });
  running.delete(position);
  return note(position, why, { answers });
}
