// The page's one state, and the only two ways to change it: `set` for what needs no server, and
// `commit` for what does. Watchers draw and store it. No part of it is ever changed in place.

import { knownAt } from "./answers.js";
import { pieceIds, VIRUS } from "./drafts.js";
import { present } from "./history.js";
import { ask } from "./server.js";

// These last until the game next changes.
const FLEETING = {
  message: null, // { text, isFault, marks }
  asked: null, // "hint" or "solution", until there is a way out to show
  hint: null, // { move, lower, upper }, as they were known when it was given
  isPlaying: false, // whether the solution plays by itself
  held: null, // the id of the piece of the box that waits for a cell
  painting: null, // the id of the piece that is being painted
  isWelcome: false,
};

export const NO_TEXT = { value: "", isTyped: false };

export let state = {
  // Stored, so that they survive a reload:
  history: null, // see history.js; null until the first level has loaded
  answers: [], // see answers.js
  solution: null, // { start, before, helped, moves, positions, isOpen }: a way out, after the moves `before`
  stopped: null, // the start of the level whose solving the player has stopped

  // From the server, for the present game:
  picture: null,
  story: null, // only in Play
  solutionSlides: null, // only while the solution shows
  solves: {}, // by position: "starting", "running", or why it ended without an answer

  selected: VIRUS,
  drag: null, // { ids, shift } on the board, or { item, x, y } from the box
  dialog: null,
  text: NO_TEXT, // in the dialog for files
  pending: 0, // actions that have not ended
  ...FLEETING,
};

export const gameOf = ({ history }) => present(history);
export const frameOf = ({ story }) => story.frames.at(-1);
export const positionOf = ({ story }) => story.positions.at(-1);
export const listOf = (state) => state.solutionSlides ?? state.story?.slides;
export const knownHere = (state) => knownAt(state.answers, positionOf(state));
export const knownAtStart = (state) => knownAt(state.answers, state.picture.start);
export const isSolving = (state, position) => ["starting", "running"].includes(state.solves[position]);

export function canBeHelped(state) {
  return !frameOf(state).won && !knownAtStart(state).isUnsolvable && !knownHere(state).isUnsolvable;
}

// What shows as chosen, and so what the arrows move. In Play, that is always a piece.
export function chosenOf(state) {
  return !state.story || pieceIds(gameOf(state).draft).includes(state.selected) ? state.selected : VIRUS;
}

// How many of the solution's moves lead to the present position; -1 if the player has left it.
export function turnOfSolution(state) {
  return state.solution?.positions.indexOf(positionOf(state)) ?? -1;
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

// Changes the game. The server is asked first, so that a failed request changes nothing.
export async function commit(changes) {
  const next = { ...state, ...changes };
  const { draft, view, moves, mode } = gameOf(next);
  const shown = state.history && gameOf(state);
  const isSamePicture = shown?.draft === draft && shown.view === view;
  const picture = isSamePicture ? state.picture : await ask("picture", { draft, view });
  const story = mode === "play" && !picture.problem ? await storyOf(draft, view, moves) : null;

  let solutionSlides = null;
  if (story && next.solution?.isOpen && next.solution.start === picture.start) {
    const isSameList = isSamePicture && next.solution === state.solution && state.solutionSlides;
    solutionSlides = isSameList || (await ask("slides", { view, moves: next.solution.moves })).slides;
  }
  set({ ...FLEETING, drag: null, ...changes, picture, story, solutionSlides });
}

async function storyOf(draft, view, moves) {
  const answer = await ask("story", { draft, view, moves });
  if (!answer.story) throw new IllegalMove(answer);
  return answer.story;
}

let queue = Promise.resolve();

// One action at a time, so that quick moves are judged in order.
export function act(action) {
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

// For input that means the board as it shows now. It returns an `act` whose actions are left out if
// something else, such as a slow answer, has changed the scene before their turn comes.
export function aim(sceneOf = gameOf) {
  let seen = sceneOf(state);
  return (action) =>
    act(async () => {
      if (sceneOf(state) !== seen) return set({ drag: null, message: { text: "the board has just changed, so that was left out" } });
      await action();
      seen = sceneOf(state);
    });
}
