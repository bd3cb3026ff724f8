// Play: moves by a button, a key or a drag, and jumps to another turn. The server judges each.

import { between, dot, isDead, plus } from "./drafts.js";
import { adviceName, amended, leadsTo, present, withTurns } from "./history.js";
import { grabbedAt } from "./spots.js";
import { chosenOf, commit, frameOf, gameOf, positionOf, set, state, tell } from "./state.js";

const SNAP = 0.6; // of a cell. Above a half, so that a piece does not jitter between two cells
const WIDEST_ANGLE = 0.5; // a cosine: a piece gives way up to 60° aside from where it is pulled

async function play(id, direction) {
  const move = [id, direction];
  const isHelped = state.level.advised.includes(adviceName(positionOf(state), move));
  try {
    await commit(withTurns(state.level, [...gameOf(state).turns, { move, isHelped }]), { selected: id });
  } catch (error) {
    if (!error.isSlidingOut) throw error;
    tell(error.message);
  }
}

export const moveChosen = (direction) => play(chosenOf(state), direction);

// Undo only takes moves back, so it is the caption that offers the way back from a jump.
export function jumpTo(turns, toState = {}) {
  const left = state.leftGame ?? present(state.level);
  const isKept = leadsTo(left.turns.slice(0, left.played), turns);
  const leftGame = isKept ? null : { turns: left.turns, played: left.played };
  return commit(withTurns(state.level, turns), { leftGame, ...toState });
}

export const rewind = (turn) => jumpTo(present(state.level).turns.slice(0, turn));
export const returnToLeftGame = () => commit(amended(state.level, state.leftGame));

// The directions in which an offset pulls, the strongest first, each with how many cells far.
function pulls(offset) {
  const directions = Object.entries(state.story.directions);
  const all = directions.map(([name, { cell: step }]) => ({ name, step, cells: dot(offset, step) }));
  const near = all.filter((pull) => pull.cells > WIDEST_ANGLE * Math.hypot(...offset));
  return near.sort((a, b) => b.cells - a.cells);
}

// The piece follows the pointer wherever it is free to, with all that it pushes, and snaps from
// cell to cell. Each snap is a move.
export function gestureInPlay(press) {
  const id = grabbedAt(press);
  if (!id || isDead(id)) return {};
  let rest = press.point; // where the pointer would be if the piece lay still
  let refused = null; // the direction that the server has last refused

  async function drag(spot) {
    if (frameOf(state).won) return;
    const legal = state.story.legal[id];
    const all = pulls(between(rest, spot.point));
    const free = all.find((pull) => pull.name in legal);
    const pull = free ?? all[0];
    if (pull?.cells >= SNAP && pull.name !== refused) {
      await snap(pull);
      await drag(spot);
    } else if (free) {
      const offset = free.step.map((part) => part * Math.min(free.cells, 1));
      set({ drag: { ids: [id, ...legal[free.name]], offset } });
    } else {
      set({ drag: null });
    }
  }

  async function snap({ name, step }) {
    refused = name; // which it stays if the move fails
    await play(id, name);
    refused = null;
    rest = plus(rest, step);
  }

  set({ selected: id, isPlaying: false });
  return { drag, drop: drag };
}
