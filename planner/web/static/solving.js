// The solves that run on the server: one for the level's start, which gives the optimum, and at
// most one for a later position at which help was asked for. All that they find goes to `answers`.

import { learnt } from "./answers.js";
import { ask, notify } from "./server.js";
import { complain, frameOf, gameOf, isSolving, knownAtStart, knownHere, positionOf, set, state } from "./state.js";

const NO_SUCH_SOLVE = 404;
const TOO_MANY_SOLVES = 429;
const RETRY_MS = 1000;
const MOST_SILENCES = 10; // a phone that wakes takes some seconds to find its network again

const running = new Map(); // by position, the job. Its `key` comes from the server

// A watcher: another level ends the solves, and playing one starts the solve for its optimum.
export function tendSolves(after, before) {
  if (after.picture?.start !== before.picture?.start) forgetSolves();
  if (!after.story || after.story === before.story) return;
  if (frameOf(after).won) learnFromWin();
  solveStart();
}

function solveStart() {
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

// When a page that was left comes back as it was.
export function resumeSolving() {
  solveStart();
  if (state.asked) solveHere();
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
  const job = { position, question: { draft: gameOf(state).draft, moves }, key: null, silences: 0 };
  running.set(position, job);
  note(position, "starting", position === state.stopped ? { stopped: null } : {});
  try {
    while (isWanted(job)) await advance(job).catch((error) => recover(job, error));
  } catch (error) {
    if (!isWanted(job)) return;
    end(position, undefined); // so that the next move tries again
    complain(error.message);
  }
}

const isWanted = (job) => running.get(job.position) === job;
const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

// One request: it starts the solve, or else asks how that goes.
async function advance(job) {
  if (job.key) {
    const report = await ask(`solves/${job.key}/wait`, {});
    if (isWanted(job)) takeReport(job.position, report);
  } else {
    job.key = (await ask("solves", job.question)).key;
    if (!isWanted(job)) notify(`solves/${job.key}/cancel`);
  }
  job.silences = 0;
}

// Makes ready for another try, or throws the error again if that would be in vain.
async function recover(job, error) {
  if (error.status === NO_SUCH_SOLVE && job.key) {
    job.key = null; // it gave way to another while this page slept
  } else if (error.status === TOO_MANY_SOLVES) {
    await pause(); // other tabs keep the server's solvers busy
  } else if (error.status === null && job.silences < MOST_SILENCES) {
    if (!document.hidden) job.silences++;
    await pause();
  } else {
    throw error;
  }
}

function takeReport(position, { status, bound, best, why }) {
  const answers = learnt(state.answers, { position, bound, moves: [], positions: [], ...best });
  if (status === "running") return note(position, "running", { answers });
  running.delete(position);
  return note(position, why, { answers });
}
