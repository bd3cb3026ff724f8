// Play: moves by a button, a key or a drag. The server judges each.

import { between, isDead } from "./drafts.js";
import { advisedMove } from "./help.js";
import { firstTurns, MOVE } from "./history.js";
import { follow, idAt, pointOf } from "./pointer.js";
import { aim, chosenOf, frameOf, gameOf, set, state, tell } from "./state.js";
import { record } from "./steps.js";

const SNAP = 0.6; // of a cell. Above a half, so that a piece does not jitter between two cells
const WIDEST_ANGLE = 0.5; // a cosine: a piece gives way up to 60° aside from where it is pulled

export async function move(id, direction) {
  const { moves, helped } = gameOf(state);
  const isAdvised = String(advisedMove(state)) === String([id, direction]);
  const toGame = { moves: [...moves, [id, direction]], helped: isAdvised ? [...helped, moves.length] : helped };
  try {
    await record(MOVE, toGame, { selected: id });
  } catch (error) {
    if (!error.isSlidingOut) throw error;
    tell(error.message);
  }
}

export const moveChosen = (direction) => move(chosenOf(state), direction);

export function rewind(turn) {
  return record(turn ? `going back to turn ${turn}` : "Restart", firstTurns(gameOf(state), turn));
}

// The directions in which an offset pulls, the strongest first, each with how many cells far.
function pulls([x, y]) {
  const all = Object.entries(state.story.directions).map(([name, { step }]) => {
    const pitch = Math.hypot(...step);
    const length = (x * step[0] + y * step[1]) / pitch;
    return { name, step, cells: length / pitch, cosine: length / Math.hypot(x, y) };
  });
  return all.filter((pull) => pull.cosine > WIDEST_ANGLE).sort((a, b) => b.cells - a.cells);
}

// The piece follows the pointer wherever it is free to, with all that it pushes, and snaps from
// cell to cell. Each snap is a move.
export function pressInPlay(press) {
  const id = idAt(press);
  if (!id || isDead(id)) return;
  const actHere = aim();
  let game = gameOf(state); // as this drag has left it
  let anchor = pointOf(press); // where the pointer would be if the piece lay still
  let pointer = anchor;
  let isHeld = true;
  let isWaiting = false;
  let refused = null; // the direction that the server has last refused

  function catchUp() {
    if (isWaiting || gameOf(state) !== game || frameOf(state).won) return;
    const legal = state.story.legal[id];
    const all = pulls(between(anchor, pointer));
    const free = all.find((pull) => pull.name in legal);
    const pull = free ?? all[0];
    if (pull?.cells >= SNAP && pull.name !== refused) return snap(pull);
    if (!free || !isHeld) return set({ drag: null });
    const shift = free.step.map((part) => part * Math.min(free.cells, 1));
    return set({ drag: { ids: [id, ...legal[free.name]], shift } });
  }

  async function snap({ name, step }) {
    isWaiting = true;
    refused = name;
    await actHere(async () => {
      await move(id, name);
      game = gameOf(state);
      refused = null;
      anchor = [anchor[0] + step[0], anchor[1] + step[1]];
    });
    isWaiting = false;
    catchUp();
  }

  function letGo() {
    isHeld = false;
    catchUp();
  }

  set({ selected: id, isPlaying: false });
  follow(press, {
    drag(event) {
      pointer = pointOf(event);
      catchUp();
    },
    drop: letGo,
    cancel() {
      pointer = anchor; // so that it pulls no further
      letGo();
    },
  });
}
