// A mouse, a pen or a finger on the board.

import { between } from "./drafts.js";
import { state } from "./state.js";

const SLIP_PX = 8; // how far a tap may slip before it is a drag
const REACH = 42; // how far from a cell's centre the pointer still means that cell; they are 56 apart
const BRUSH = 25; // how close a stroke must pass; a diagonal one misses the cells beside it

// In the figure's coordinates.
export function pointOf(event) {
  const toFigure = document.querySelector("#board svg").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toFigure);
  return [x, y];
}

// Where the figure has a cell, which need not be one of the board's.
export function centreOf({ origin, directions }, [x, y]) {
  return origin.map((start, axis) => start + x * directions.RIGHT.step[axis] + y * directions.DOWN.step[axis]);
}

const distance = (event, cell) => Math.hypot(...between(pointOf(event), centreOf(state.picture, cell)));

export function nearestOf(cells, event) {
  const distances = cells.map((cell) => distance(event, cell));
  return cells[distances.indexOf(Math.min(...distances))];
}

// The board's nearest cell, or null beside the board.
export function cellAt(event) {
  const nearest = nearestOf(state.picture.cells, event);
  return distance(event, nearest) < REACH ? nearest : null;
}

// The cells that a straight stroke crosses. A quick one brings only a few points, far apart.
export function cellsAlong(from, to) {
  const [dx, dy] = between(from, to);
  return state.picture.cells.filter((cell) => {
    const [x, y] = between(from, centreOf(state.picture, cell));
    const share = (x * dx + y * dy) / (dx * dx + dy * dy || 1);
    const nearest = Math.min(Math.max(share, 0), 1);
    return Math.hypot(x - nearest * dx, y - nearest * dy) < BRUSH;
  });
}

export const idAt = (event) => event.target.closest("[data-id]")?.dataset.id ?? null;

// Follows the pointer of a press until it is lifted: that is a `tap`, or `drag`s and a `drop`.
// `cancel` comes instead if a second finger comes down, or the browser takes the first to scroll.
export function follow(press, { drag, drop, tap, cancel }) {
  const ended = new AbortController();
  let isDrag = false;

  function on(type, handle) {
    const ours = (event) => event.pointerId === press.pointerId && handle(event);
    document.addEventListener(type, ours, { signal: ended.signal });
  }

  on("pointermove", (event) => {
    isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLIP_PX;
    if (isDrag) drag?.(event);
  });
  on("pointerup", (event) => {
    ended.abort();
    (isDrag ? drop : tap)?.(event);
  });

  function giveUp() {
    ended.abort();
    cancel?.();
  }

  on("pointercancel", giveUp);
  document.addEventListener("pointerdown", (event) => event !== press && giveUp(), { signal: ended.signal });
}
