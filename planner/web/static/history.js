// A level, and all that Undo can bring back of it. Nothing here changes its arguments.
//
// There are three histories, and each has one job. The browser's lists the levels (address.js).
// A level lists its versions, one for each edit. A version lists the turns of its game.
//
//   level     name       that no other has
//             replaced   the name of the level that showed before this one was opened
//             mode       "play" or "setup"
//             versions   of which the one at the index `at` is the present one
//             advised    the moves that a hint or a solution has shown; see `adviceName`
//   version   step       the edit that made it, such as "Clear"
//             title, draft, view
//             turns      each { move, isHelped }. `played` of them are played, and Redo has the others

import { isSameBoard } from "./drafts.js";

// Not `crypto.randomUUID`, which a browser withholds from a page that comes over the local network.
export const newLevelName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const present = (level) => level.versions[level.at];

export function newLevel({ name, replaced, mode, advised = [], title = "", draft, view, turns = [], played = 0 }) {
  return { name, replaced, mode, advised, versions: [{ step: null, title, draft, view, turns, played }], at: 0 };
}

// A change to the present version that is no edit of its own.
export function amended(level, changes) {
  return { ...level, versions: level.versions.with(level.at, { ...present(level), ...changes }) };
}

export function edited(level, step, changes) {
  const version = { ...present(level), ...changes, step };
  const contentOf = ({ title, draft }) => JSON.stringify([title, draft]);
  // An edit that changes nothing would cost an Undo, and all that could be redone.
  if (contentOf(version) === contentOf(present(level))) return level;
  return { ...level, versions: [...level.versions.slice(0, level.at + 1), version], at: level.at + 1 };
}

// Whether the first list of turns is the second, or a beginning of it.
export function leadsTo(turns, others) {
  return turns.every(({ move }, index) => String(move) === String(others[index]?.move));
}

// With these turns played. As long as they keep to the known ones, Redo keeps the rest of those.
export function withTurns(level, turns) {
  const known = present(level).turns;
  return amended(level, { turns: leadsTo(turns, known) ? known : turns, played: turns.length });
}

// Undo in Play takes back a move, and in Set up an edit. Null if there is none.
export const undone = (level) => stepped(level, -1);
export const redone = (level) => stepped(level, 1);

function stepped(level, by) {
  return level.mode === "play" ? atTurn(level, present(level).played + by) : atVersion(level, level.at + by);
}

function atTurn(level, played) {
  return played >= 0 && played <= present(level).turns.length ? amended(level, { played }) : null;
}

// The view is the player's choice, and stays as long as the board does.
function atVersion(level, at) {
  const from = present(level);
  const to = level.versions[at];
  if (!to) return null;
  return amended({ ...level, at }, { view: isSameBoard(from.draft, to.draft) ? from.view : to.view });
}

// Advice belongs to a position, so that no Undo or Restart makes it the player's own idea.
export const adviceName = (position, move) => `${position} ${move}`;

// `positions` has the one before each move.
export function withAdvice(level, { moves, positions }) {
  const names = moves.map((move, index) => adviceName(positions[index], move));
  return { ...level, advised: [...new Set([...level.advised, ...names])] };
}
