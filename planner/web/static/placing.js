// Set up: what a pointer does on the board and in the box.

import { between, cellsOf, holds, isSameCell, isTaken } from "./drafts.js";
import { hold, paint, place, shiftBy, takeOff } from "./editing.js";
import { cellAt, cellsAlong, follow, idAt, nearestOf, pointOf } from "./pointer.js";
import { act, aim, gameOf, set, state } from "./state.js";

const endDrag = () => set({ drag: null });

export function pressInBox(press, item) {
  follow(press, {
    tap: () => act(() => hold(item)),
    drag: (event) => set({ drag: { item, x: event.clientX, y: event.clientY }, held: null, painting: null, isWelcome: false }),
    drop(event) {
      const cell = cellAt(event);
      const actHere = aim();
      actHere(() => (cell ? place(item, cell) : endDrag()));
    },
    cancel: endDrag,
  });
}

export function pressInSetup(press) {
  const actHere = aim();
  const id = idAt(press);
  const cell = cellAt(press);
  const item = state.picture.box.find((each) => each.id === state.held);
  const isPainting = state.painting && cell && (!id || id === state.painting);
  const ifDragged = id ? dragging(press, id, actHere) : {};
  const choose = () => set({ selected: id, painting: null, message: null });
  if (isPainting) follow(press, painting(press, state.painting, actHere));
  else if (item && cell) follow(press, { tap: () => actHere(() => place(item, cell)), ...ifDragged });
  else if (id) follow(press, { tap: () => actHere(choose), ...ifDragged });
}

// Whatever is dragged is moved and never reshaped, so a drag ends the painting.
function dragging(press, id, actHere) {
  const start = pointOf(press);
  const grabbed = nearestOf(cellsOf(gameOf(state).draft, id), press);
  return {
    drag(event) {
      set({ drag: { ids: [id], shift: between(start, pointOf(event)) }, selected: id, painting: null, held: null });
    },
    drop(event) {
      const target = cellAt(event);
      if (target) actHere(() => shiftBy(id, between(grabbed, target)));
      else if (event.pointerType === "mouse") actHere(() => takeOff(id));
      // A finger that leaves the board more likely meant to scroll.
      else set({ drag: null, message: { text: "it stays on the board unless you press Take off" } });
    },
    cancel: endDrag,
  };
}

// A stroke adds the free cells that it crosses. A tap on a cell of the piece takes that away.
function painting(press, id, actHere) {
  const pressed = cellAt(press);
  const ownCells = () => cellsOf(gameOf(state).draft, id);
  let reached = pointOf(press);
  let continuesStroke = false;

  async function add(cells) {
    const free = cells.filter((cell) => !isTaken(gameOf(state).draft, cell));
    if (!free.length) return;
    await paint(id, [...ownCells(), ...free], { continuesStroke });
    continuesStroke = true;
  }

  function toggle() {
    if (!holds(ownCells(), pressed)) return add([pressed]);
    return paint(id, ownCells().filter((cell) => !isSameCell(cell, pressed)));
  }

  function drag(event) {
    const crossed = cellsAlong(reached, pointOf(event)).filter((cell) => !isSameCell(cell, pressed));
    reached = pointOf(event);
    actHere(() => add([pressed, ...crossed]));
  }

  return { tap: () => actHere(toggle), drag, drop: drag };
}
