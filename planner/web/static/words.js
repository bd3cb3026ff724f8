// What the page says about a state.

import { isDead, isEmpty, lacksVirus, VIRUS } from "./drafts.js";
import {
  frameOf, gameOf, hasBetterHint, isSolving, knownAtStart, knownHere, lengthOfSolution, positionOf, turnOfSolution,
} from "./state.js";

const RULES = "Slide the red Virus to the exit. Pieces push each other, and dead cells (✕) block them";

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function nameOf(id) {
  if (isDead(id)) return "a dead cell";
  return id === VIRUS ? "the Virus" : "piece " + id;
}

export const titleOf = (level) => gameOf({ level }).title || "your own level";

// What tells a level from others of the same title.
export function summaryOf(level) {
  const { draft, moves } = gameOf({ level });
  return `${counted(draft.molecules.length, "piece")}, ${counted(moves.length, "turn")} played`;
}

export const limitFault = (state) => `the turn limit is a whole number, or empty, and not "${state.faultyLimit}"`;

// A file's name at the beginning keeps its case.
export function sentence(text) {
  const beginsWithWord = /^[a-z]+[ ,]/.test(text);
  const capitalised = beginsWithWord ? text[0].toUpperCase() + text.slice(1) : text;
  return !text || /[.!?…]$/.test(text) ? capitalised : capitalised + ".";
}

export function optimumOf(state) {
  const { lower, upper, isSettled, isUnsolvable } = knownAtStart(state);
  if (isUnsolvable) return "no way out";
  if (isSettled) return String(upper);
  if (upper < Infinity) return `${lower} to ${upper}`;
  if (lower) return `at least ${lower}`;
  return isSolving(state, state.picture.start) ? "…" : "unknown";
}

export function captionOf(state) {
  if (state.message?.text && !state.dialog) return state.message;
  return state.story ? captionInPlay(state) : captionInSetup(state);
}

function captionInSetup(state) {
  const { draft, moves } = gameOf(state);
  if (state.faultyLimit) return { text: limitFault(state), isFault: true };
  if (state.painting) return { text: `Choose cells to paint ${nameOf(state.painting)}, and press Paint when it is done` };
  if (state.held) return { text: `Choose a cell for ${nameOf(state.held)}` };
  if (isEmpty(draft)) return { text: "Drag the red Virus and other pieces from the box onto the board" };
  if (lacksVirus(draft) && !state.picture.marks.length) {
    return { text: "The red Virus is missing. Drag it from the box onto the board", isFault: true };
  }
  if (state.picture.problem) return { text: state.picture.problem, isFault: true };
  if (moves.length) return { text: "This is the level's start. An edit begins the game anew, and Undo brings it back" };
  return { text: "Ready to play" };
}

function captionInPlay(state) {
  const turns = gameOf(state).moves.length;
  if (frameOf(state).won) return { text: "The Virus is out after " + rankOf(state) };
  if (knownAtStart(state).isUnsolvable) return { text: "Unsolvable: this level has no way out", isFault: true };
  if (knownHere(state).isUnsolvable) return { text: "There is no way out from here. Undo or restart", isFault: true };
  if (state.asked) return captionOfWaiting(state);
  if (state.hint) return { text: captionOfHint(state) };
  if (state.solutionSlides) return { text: captionOfSolution(state) };
  if (isOutOfTime(state)) return { text: captionOfLimit(state), isFault: true };
  return { text: turns ? `Turn ${turns}: ${frameOf(state).caption}` : RULES };
}

function captionOfLimit(state) {
  const limit = `its limit of ${counted(limitOf(state), "turn")}`;
  const { lower, isSettled } = knownAtStart(state);
  if (lower <= limitOf(state)) return `This game can no longer be won within ${limit}. Undo or restart`;
  return `This level cannot be won within ${limit}: it takes ${isSettled ? "" : "at least "}${lower}`;
}

function captionOfWaiting(state) {
  const { lower } = knownHere(state);
  const bound = lower ? `. It takes at least ${counted(lower, "turn")}` : "";
  if (isSolving(state, positionOf(state))) return { text: "Looking for a way out" + (bound || "…") };
  return { text: `No way out was found: ${state.solves[positionOf(state)] ?? "solving failed"}${bound}`, isFault: true };
}

// The move stays as it was given, and the numbers are the latest.
function captionOfHint(state) {
  const { lower, upper } = knownHere(state);
  const hint = `Hint: move ${moveWords(state, state.hint.move)}`;
  if (hasBetterHint(state)) return `${hint}, to win in ${state.hint.turns} turns. A way of ${upper} has been found since`;
  const turns = lower === upper ? counted(upper, "turn") : `${lower} to ${upper} turns`;
  const warning = isOutOfTime(state) ? ", too many for the limit" : "";
  return `${hint}. ${turns} ${upper === 1 ? "is" : "are"} left${warning}`;
}

function captionOfSolution(state) {
  const { moves } = state.solution;
  const turn = turnOfSolution(state);
  if (turn < 0) return "You have left the solution. Choose a line to return to it";
  const isShortest = knownHere(state).lower === moves.length - turn;
  const next = `Turn ${gameOf(state).moves.length + 1} of ${lengthOfSolution(state)}: move ${moveWords(state, moves[turn])}`;
  return isShortest ? next : next + ". This solution is not proved shortest";
}

function moveWords(state, [id, direction]) {
  return `${nameOf(id)} ${state.story.directions[direction].words}`;
}

function limitOf(state) {
  const { draft } = gameOf(state);
  return draft.max_turns === "" ? Infinity : Number(draft.max_turns);
}

// Whether it is proved that this game cannot be won within its turn limit, or was not.
export function isOutOfTime(state) {
  const left = frameOf(state).won ? 0 : Math.max(1, knownHere(state).lower);
  return Math.max(knownAtStart(state).lower, gameOf(state).moves.length + left) > limitOf(state);
}

const helpedTurns = (state) => gameOf(state).turns.filter((turn) => turn.isHelped).length;

// A won game's turns, beside the optimum and the limit.
export function rankOf(state) {
  const { moves } = gameOf(state);
  const helped = helpedTurns(state);
  const { lower, upper, isSettled } = knownAtStart(state);
  const parts = [counted(moves.length, "turn")];
  if (moves.length === lower) parts.push("the fewest possible");
  else if (isSettled) parts.push(`${moves.length - upper} more than the optimum`);
  else parts.push(`and the optimum is ${optimumOf(state)}`);
  if (helped) parts.push(`with help on ${helped < moves.length ? helped : "all"} of them`);
  if (isOutOfTime(state)) parts.push(`but over the limit of ${limitOf(state)}`);
  return parts.join(", ");
}

// Three for the fewest turns known, and two for at most half as many again. Help costs one, and
// help on half of the turns costs all.
export function starsOf(state) {
  const { moves } = gameOf(state);
  const helped = helpedTurns(state);
  if (isOutOfTime(state) || 2 * helped >= moves.length) return "";
  const { upper } = knownAtStart(state);
  const marksReached = [upper, 1.5 * upper, Infinity].filter((mark) => moves.length <= mark).length;
  const stars = marksReached - (helped ? 1 : 0);
  return stars ? "★".repeat(stars).padEnd(3, "☆") : "";
}
