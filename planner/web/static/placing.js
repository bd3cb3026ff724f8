// Set up: what a pointer does on the board and in the box. Each function gives a gesture for `follow`.

import { between, cellsOf, holds, isSameCell, ownerOf } from "./drafts.js";
import { hold, paint, place, shiftBy, takeOff } from "./editing.js";
import { cellAt, cellsAlong, grabbedAt, nearestOf, thingAt } from "./spots.js";
import { gameOf, set, state, tell } from "./state.js";

export function gestureInBox(item) {
  return {
    tap: () => hold(item),
    drag({ event }) {
      set({ drag: { item, x: event.clientX, y: event.clientY }, held: null, painting: null, isWelcome: false });
    },
    async drop(spot) {
      const cell = cellAt(spot);
      if (cell) await place(item, cell);
    },
  };
}

export function gestureInSetup(press) {
  const id = thingAt(press);
  const cell = cellAt(press);
  const item = state.picture.box.find((each) => each.id === state.held);
  if (state.painting && cell && (!id || id === state.painting)) return painting(press, state.painting);

  function tap() {
    if (item && cell) return place(item, cell);
    return id && set({ selected: id, painting: null, message: null });
  }

  return { tap, ...dragging(press) };
}

// Whatever is dragged is moved and never reshaped, so a drag ends the painting.
function dragging(press) {
  const id = grabbedAt(press);
  if (!id) return {};
  const grabbed = nearestOf(cellsOf(gameOf(state).draft, id), press);
  return {
    drag({ point }) {
      set({ drag: { ids: [id], offset: between(press.point, point) }, selected: id, painting: null, held: null });
    },
    drop(spot) {
      const target = cellAt(spot);
      if (target) return shiftBy(id, between(grabbed, target));
      if (spot.event.pointerType === "mouse") return takeOff(id);
      // A finger that leaves the board more likely meant to scroll.
      return tell("it stays on the board unless you press Take off");
    },
  };
}

// A stroke adds the free cells that it crosses. A tap on a cell of the piece takes that away.
function painting(press, id) {
  const pressed = cellAt(press);
  const draftNow = () => gameOf(state).draft;
  const ownCells = () => cellsOf(draftNow(), id);
  let reached = press.point;
  let painted = null; // the draft as this stroke has left it

  async function add(cells) {
    const free = cells.filter((cell) => !ownerOf(draftNow(), cell));
    if (!free.length) return;
    await paint(id, [...ownCells(), ...free], { continuesStroke: painted === draftNow() });
    painted = draftNow();
  }

  function tap() {
    if (!holds(ownCells(), pressed)) return add([pressed]);
    return paint(id, ownCells().filter((cell) => !isSameCell(cell, pressed)));
  }

  function drag({ point }) {
    const crossed = cellsAlong(reached, point).filter((cell) => !isSameCell(cell, pressed));
    reached = point;
    return add([pressed, ...crossed]);
  }

  return { tap, drag, drop: drag };
}
