// The page's one state, and the only two ways to change it: `set` for what needs no server, and
// `commit` for what does. Watchers draw and store it. No part of it is ever changed in place.
//
// All input goes through `act`, and reads the state only when its turn has come. So quick input
// on a slow link has the same result as if the player had waited for each answer.

import { knownAt } from "./answers.js";
import { pieceIds, VIRUS } from "./drafts.js";
import { present, withAdvice } from "./history.js";
import { ask } from "./server.js";

// These last until the next commit.
const FLEETING = {
  message: null, // { text, isFault, marks }
  asked: null, // "hint" or "solution", until there is a way out to show
  hint: null, // { move, turns }: the first move of a way out, and that way's length
  isPlaying: false, // whether the solution plays by itself
  leftGame: null, // { turns, played }: the player's own game, after a jump away from it
  held: null, // the id of the piece of the box that waits for a cell
  painting: null, // the id of the piece that is being painted
  subject: "level", // what Save writes; see saving.js
  isWelcome: false,
};

export const NO_TEXT = { value: "", isTyped: false };

export let state = {
  // Stored, so that they survive a reload:
  level: null, // see history.js; null until the first has loaded
  earlier: [], // the other levels that this tab has shown, the latest first
  answers: [], // see answers.js
  solution: null, // { start, before, moves, positions, isOpen }: a way out, after the turns `before`
  stopped: null, // the start of the level whose solving the player has stopped

  // From the server, for the present game:
  picture: null,
  story: null, // only in Play
  solutionSlides: null, // only while the solution shows
  solves: {}, // by position: "starting", "running", or why it ended without an answer

  selected: VIRUS,
  drag: null, // { ids, offset } on the board, or { item, x, y } from the box
  dialog: null,
  text: NO_TEXT, // in the dialog for files
  faultyLimit: null, // what was typed as the turn limit and is none, until it is mended
  pending: 0, // actions that have not ended
  ...FLEETING,
};

// The level's present version, as far as it is played.
export function gameOf({ level }) {
  const { title, draft, view, turns, played } = present(level);
  const playedTurns = turns.slice(0, played);
  return { title, draft, view, turns: playedTurns, moves: playedTurns.map((turn) => turn.move) };
}

export const frameOf = ({ story }) => story.frames.at(-1);
export const positionOf = ({ story }) => story.positions.at(-1);
export const listOf = (state) => state.solutionSlides ?? state.story?.slides;
export const knownHere = (state) => knownAt(state.answers, positionOf(state));
export const knownAtStart = (state) => knownAt(state.answers, state.picture.start);
export const isSolving = (state, position) => ["starting", "running"].includes(state.solves[position]);
export const levelsOf = ({ level, earlier }) => (level ? [level, ...earlier] : earlier);
export const levelNamed = (state, name) => levelsOf(state).find((level) => level.name === name);

export function canBeHelped(state) {
  return !frameOf(state).won && !knownAtStart(state).isUnsolvable && !knownHere(state).isUnsolvable;
}

// Whether a shorter way out than the hint's has been found, which begins with another move.
export function hasBetterHint(state) {
  if (!state.hint) return false;
  const { upper, way } = knownHere(state);
  return upper < state.hint.turns && String(way.moves[0]) !== String(state.hint.move);
}

// What shows as chosen, and so what the arrows move. In Play, that is always a piece.
export function chosenOf(state) {
  return !state.story || pieceIds(gameOf(state).draft).includes(state.selected) ? state.selected : VIRUS;
}

// How many of the solution's moves lead to the present position; -1 if the player has left it.
export function turnOfSolution(state) {
  return state.solution?.positions.indexOf(positionOf(state)) ?? -1;
}

// The turns of the whole game, from the level's start, if the solution is followed to its end.
export function lengthOfSolution(state) {
  const { before, moves } = state.solution;
  const turn = turnOfSolution(state);
  return turn < 0 ? before.length + moves.length : gameOf(state).moves.length + moves.length - turn;
}

const watchers = [];

export function watch(watcher) {
  watchers.push(watcher);
}

export function set(changes) {
  const before = state;
  const after = (state = { ...state, ...changes });
  for (const watcher of watchers) watcher(after, before);
}

export function tell(text) {
  set({ message: { text } });
}

export function complain(text) {
  set({ message: { text, isFault: true } });
}

// The rules do not allow a game's last move.
class IllegalMove extends Error {
  constructor(answer) {
    super(answer.refusal ?? answer.slid_out);
    this.marks = answer.marks;
    this.isSlidingOut = Boolean(answer.slid_out);
  }
}

// Shows a level, or a change to it. The server is asked first, so that a failed request changes nothing.
export async function commit(level, changes = {}) {
  const { draft, view, moves } = gameOf({ level });
  const shown = state.level && gameOf(state);
  const isSamePicture = shown?.draft === draft && shown.view === view;
  const picture = isSamePicture ? state.picture : await ask("picture", { draft, view });
  const mode = picture.problem ? "setup" : level.mode;
  const story = mode === "play" ? await storyOf(draft, view, moves) : null;

  const solution = changes.solution ?? state.solution;
  let solutionSlides = null;
  if (story && solution?.isOpen && solution.start === picture.start) {
    const isSameList = isSamePicture && solution === state.solution && state.solutionSlides;
    solutionSlides = isSameList || (await ask("slides", { view, moves: solution.moves })).slides;
  }
  const advised = solutionSlides ? withAdvice(level, solution) : level;
  const earlier = levelsOf(state).filter((each) => each.name !== level.name);
  set({ ...FLEETING, drag: null, ...changes, level: { ...advised, mode }, earlier, picture, story, solutionSlides });
}

async function storyOf(draft, view, moves) {
  const answer = await ask("story", { draft, view, moves });
  if (!answer.story) throw new IllegalMove(answer);
  return answer.story;
}

let queue = Promise.resolve();

// Runs the action once all before it have ended. If it fails, the page says why.
export function enqueue(action) {
  set({ pending: state.pending + 1 });
  queue = queue
    .then(action)
    .catch((error) => {
      const message = { text: error.message, marks: error.marks, isFault: true };
      set({ message, drag: null, asked: null, isPlaying: false });
    })
    .finally(() => set({ pending: state.pending - 1 }));
  return queue;
}

// For input. If no level could be loaded, there is nothing to act on, and the page has said why.
export function act(action) {
  return enqueue(() => state.level && action());
}
