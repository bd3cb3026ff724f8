// The undo history: a list of games, and the place of the present one in it. Nothing here changes
// its arguments. A game is all that one Undo brings back:
//
//   level   a name that changes with each new level, but not with an edit
//   title, draft, moves, mode, view
//   helped  the turns, counted from 0, that were played on advice
//   step    what led to this game, such as MOVE or "New challenge"
//
// A stage is a run of games that differ only in their moves. Play travels within a stage, and
// Set up from one stage to another, so that neither takes back what only the other shows.

import { isSameBoard } from "./drafts.js";

export const MOVE = "the move";
export const FOLLOWING = "following the solution";

export const present = (history) => history.games[history.at];

const isSameLevel = (game, other) => game.level === other?.level;
const isSameStage = (game, other) => isSameLevel(game, other) && game.draft === other.draft;
const contentOf = ({ title, draft, moves }) => JSON.stringify([title, draft, moves]);

export function recorded(history, ...games) {
  const all = [...(history ? history.games.slice(0, history.at + 1) : []), ...games];
  return { games: all, at: all.length - 1 };
}

// The game at its start and after each of its moves, so that Undo can take those back one by one.
export function turnByTurn(game) {
  const later = game.moves.map((_, index) => ({ ...game, ...firstTurns(game, index + 1), step: MOVE }));
  return [{ ...game, ...firstTurns(game, 0) }, ...later];
}

export function firstTurns({ moves, helped }, turns) {
  return { moves: moves.slice(0, turns), helped: helped.filter((turn) => turn < turns) };
}

// A step that changes nothing would cost an Undo, and all that could be redone.
export function withStep(history, game) {
  const isNews = contentOf(game) !== contentOf(present(history));
  return isNews ? recorded(history, game) : amended(history, { mode: game.mode });
}

// The place that Undo leads to, or -1.
export function placeBefore({ games, at }) {
  const game = games[at];
  if (game.mode === "setup") return games.findLastIndex((each, place) => place < at && !isSameStage(game, each));
  if (isSameStage(game, games[at - 1])) return at - 1;
  // Turn 0 is where Undo stops, unless the level has only just been opened, perhaps by mistake.
  const isUntouched = !isSameLevel(game, games[at - 1]) && !isSameLevel(game, games[at + 1]);
  return isUntouched ? at - 1 : -1;
}

// The place that Redo leads to, or -1.
export function placeAfter({ games, at }) {
  const game = games[at];
  if (game.mode === "play" && isSameStage(game, games[at + 1])) return at + 1;
  const first = games.findIndex((each, place) => place > at && !isSameStage(game, each));
  if (first < 0 || (game.mode === "play" && isSameLevel(game, games[first]))) return -1;
  const beyond = games.findIndex((each, place) => place > first && !isSameStage(games[first], each));
  return (beyond < 0 ? games.length : beyond) - 1;
}

// The step that lies between two places. From one stage to another, it is the one that began the later.
export function stepBetween({ games }, earlier, later) {
  return games.slice(earlier + 1, later + 1).find((each) => !isSameStage(games[earlier], each))?.step ?? games[later].step;
}

// A change to the present game that is no step of its own.
export function amended(history, changes) {
  return { ...history, games: history.games.with(history.at, { ...present(history), ...changes }) };
}

// The view and the mode are the player's choice. One stays with the board, and one with the level.
export function travelled(history, at) {
  const from = present(history);
  const to = history.games[at];
  const view = isSameBoard(from.draft, to.draft) ? from.view : to.view;
  const mode = isSameLevel(from, to) ? from.mode : to.mode;
  return amended({ ...history, at }, { view, mode });
}

// A browser stores only a few megabytes, so each game is written as its changes to the one before.
export function packed({ games, at }) {
  const changes = games.map(({ moves, ...fields }, index) => {
    const before = games[index - 1] ?? { moves: [] };
    const changed = Object.entries(fields).filter(([name, value]) => value !== before[name]);
    const firstNew = moves.findIndex((move, turn) => move !== before.moves[turn]);
    const kept = firstNew < 0 ? moves.length : firstNew;
    return { ...Object.fromEntries(changed), kept, added: moves.slice(kept) };
  });
  return { changes, at };
}

export function unpacked({ changes, at }) {
  let game = { moves: [], helped: [] };
  const games = changes.map(({ kept, added, ...changed }) => {
    game = { ...game, ...changed, moves: [...game.moves.slice(0, kept), ...added] };
    return game;
  });
  return { games, at };
}
