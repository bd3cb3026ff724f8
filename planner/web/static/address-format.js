// A level's present game as the part of an address from its "#" on, and back.

import { EMPTY_DRAFT } from "./drafts.js";
import { present } from "./history.js";

const VERSION = 1;

export class FaultyAddress extends Error {}

export function encoded(level) {
  const { draft, title, view, turns, played } = present(level);
  const moves = turns.map((turn) => turn.move);
  const helped = [...turns.keys()].filter((index) => turns[index].isHelped);
  const fields = { version: VERSION, draft, title, mode: level.mode, view, moves, turn: played, helped };
  return "#" + encodeURIComponent(JSON.stringify(fields));
}

// The fields for `newLevel`. The server checks the draft and the moves.
export function decoded(address) {
  // An address without a version is of version 1.
  const { version = 1, draft, title = "", mode, view = "tray", moves = [], turn, helped } = fieldsOf(address);
  if (version !== VERSION) throw new FaultyAddress(`its version is ${version}, and this release reads version ${VERSION}`);
  if (!(draft instanceof Object) || !Array.isArray(moves)) throw new FaultyAddress("it needs a draft and a list of moves");
  return {
    title: String(title).split(/[\\/]/).at(-1), // 0.2.0 wrote a file's whole path
    draft: { ...EMPTY_DRAFT, ...draft },
    mode: mode === "setup" ? "setup" : "play",
    view,
    turns: moves.map((move, index) => ({ move, isHelped: Array.isArray(helped) && helped.includes(index) })),
    played: Math.min(Math.max(0, Math.trunc(turn) || 0), moves.length),
  };
}

function fieldsOf(address) {
  try {
    return { ...JSON.parse(decodeURIComponent(address.slice(1))) };
  } catch {
    throw new FaultyAddress("it has been cut short or changed");
  }
}
