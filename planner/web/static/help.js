// Hints and the solution. Each is a copy of what was known when it was given, so that it stays as
// it is while somebody reads it.

import { withAdvice } from "./history.js";
import { jumpTo } from "./playing.js";
import { solveHere } from "./solving.js";
import { act, canBeHelped, commit, gameOf, knownHere, positionOf, set, state, turnOfSolution } from "./state.js";

const MS_PER_TURN = 700;

export async function askFor(help) {
  if (!canBeHelped(state)) return;
  solveHere();
  set({ asked: help, hint: null, message: null, isPlaying: false });
  await meetRequest();
}

// A watcher: what was asked for shows as soon as there is a way out.
export function awaitAdvice(after, before) {
  if (after.asked && after.solves !== before.solves) act(meetRequest);
}

async function meetRequest() {
  const advice = state.asked && adviceOf(state);
  if (!advice) return;
  if (state.asked === "hint") giveHint(advice);
  else await openSolution(advice);
}

// The way out to advise, or null while a solve has not had its first say.
function adviceOf(state) {
  const { way } = knownHere(state);
  const turn = turnOfSolution(state);
  if (!way || state.solves[positionOf(state)] === "starting") return null;
  const isSolutionAsGood = turn >= 0 && state.solution.moves.length - turn === way.moves.length;
  if (!isSolutionAsGood) return way;
  return { moves: state.solution.moves.slice(turn), positions: state.solution.positions.slice(turn) };
}

function giveHint({ moves, positions }) {
  const [move] = moves;
  const level = withAdvice(state.level, { moves: [move], positions });
  set({ level, asked: null, hint: { move, turns: moves.length }, selected: move[0] });
}

function openSolution(advice) {
  const solution = { ...advice, start: state.picture.start, before: gameOf(state).turns, isOpen: true };
  return commit(state.level, { solution, selected: advice.moves[0][0] });
}

// The move that the arrow on the board shows, if any.
export function advisedMove(state) {
  return state.hint?.move ?? (state.solutionSlides && state.solution.moves[turnOfSolution(state)]);
}

// The button closes the list, or opens the solution that is kept if the game is still on it.
export function toggleSolution() {
  const isOpen = Boolean(state.solutionSlides);
  if (!isOpen && turnOfSolution(state) < 0) return askFor("solution");
  return commit(state.level, { solution: { ...state.solution, isOpen: !isOpen } });
}

// To the position after so many of the solution's moves.
export function goToTurn(turn, toState = {}) {
  const { moves } = state.solution;
  const { own, joinsAt } = wayOntoSolution(turn);
  const followed = moves.slice(joinsAt, turn).map((move) => ({ move, isHelped: true }));
  return jumpTo([...own, ...followed], { selected: moves[Math.min(turn, moves.length - 1)][0], ...toState });
}

// The most of the player's own turns that lead onto the solution no later than its turn `latest`.
function wayOntoSolution(latest) {
  const positions = state.solution.positions.slice(0, latest + 1);
  const kept = state.story.positions.findLastIndex((position) => positions.includes(position));
  if (kept < 0) return { own: state.solution.before, joinsAt: 0 };
  return { own: gameOf(state).turns.slice(0, kept), joinsAt: positions.lastIndexOf(state.story.positions[kept]) };
}

export async function stepSolution(turns) {
  const turn = turnOfSolution(state);
  const isPossible = turn >= 0 && turn + turns >= 0 && turn + turns <= state.solution.moves.length;
  if (isPossible) await goToTurn(turn + turns);
}

export function playOrPause() {
  if (state.isPlaying) return set({ isPlaying: false });
  const turn = turnOfSolution(state);
  const isUnderWay = turn >= 0 && turn < state.solution.moves.length;
  return playTurn(isUnderWay ? turn + 1 : 0);
}

let timer = null;

async function playTurn(turn) {
  await goToTurn(turn, { isPlaying: turn < state.solution.moves.length });
  clearTimeout(timer);
  timer = setTimeout(() => act(() => state.isPlaying && playTurn(turn + 1)), MS_PER_TURN);
}
