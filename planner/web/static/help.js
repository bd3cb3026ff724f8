// Hints and the solution. Each is a copy of what was known when it was given, so that it stays as
// it is while somebody reads it.

import { amended, FOLLOWING } from "./history.js";
import { solveHere } from "./solving.js";
import { act, canBeHelped, commit, gameOf, knownHere, positionOf, set, state, turnOfSolution } from "./state.js";
import { record } from "./steps.js";

const MS_PER_TURN = 700;

export function askFor(help) {
  if (!canBeHelped(state)) return;
  solveHere();
  set({ asked: help, hint: null, message: null, isPlaying: false });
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

// The move that the arrow on the board shows, if any.
export function advisedMove(state) {
  return state.hint?.move ?? (state.solutionSlides && state.solution.moves[turnOfSolution(state)]);
}

// The button closes the list, or opens the solution that is kept if the game is still on it.
export function toggleSolution() {
  const isOpen = Boolean(state.solutionSlides);
  if (!isOpen && turnOfSolution(state) < 0) return askFor("solution");
  return commit({ solution: { ...state.solution, isOpen: !isOpen } });
}

// A watcher: what was asked for shows as soon as there is a way out.
export function meetRequests() {
  const advice = state.asked && adviceOf(state);
  if (!advice) return;
  if (state.asked === "hint") giveHint(advice);
  else openSolution(advice);
}

function giveHint({ moves: [move] }) {
  const { lower, upper } = knownHere(state);
  set({ asked: null, hint: { move, lower, upper }, selected: move[0] });
}

function openSolution(advice) {
  const game = gameOf(state);
  const solution = { ...advice, start: state.picture.start, before: game.moves, helped: game.helped, isOpen: true };
  set({ asked: null });
  act(() => gameOf(state) === game && commit({ solution, selected: advice.moves[0][0] }));
}

// However far the solution is followed, that is one step: Undo returns to the player's own game.
export function goToTurn(turn, toState = {}) {
  const { before, moves, helped = [] } = state.solution;
  const followed = moves.slice(0, turn);
  const toGame = { moves: [...before, ...followed], helped: [...helped, ...followed.map((_, index) => before.length + index)] };
  const changes = { selected: moves[Math.min(turn, moves.length - 1)][0], ...toState };
  if (gameOf(state).step !== FOLLOWING) return record(FOLLOWING, toGame, changes);
  return commit({ history: amended(state.history, toGame), ...changes });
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
