// Where on the board a pointer is, and what lies there. Lengths are in cells, and so hold in either view.

import { between, distance, dot, ownerOf, pieceIds } from "./drafts.js";
import { gameOf, state } from "./state.js";

const REACH = 0.75; // how far from a cell's centre the pointer still means that cell
const BRUSH = 0.45; // how close a stroke must pass; a diagonal one misses the cells beside it

export const idAt = (event) => event.target.closest?.("[data-id]")?.dataset.id ?? null;

// How far an offset on the board leads in the figure.
export function inFigure({ directions }, [x, y]) {
  return [0, 1].map((axis) => x * directions.RIGHT.step[axis] + y * directions.DOWN.step[axis]);
}

// Where an event has happened, on the board as the player saw it.
export function spotOf(event) {
  const { picture, story } = state;
  const toFigure = document.querySelector("#board svg").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toFigure);
  const fromOrigin = between(picture.origin, [x, y]);
  const axes = [picture.directions.RIGHT.step, picture.directions.DOWN.step];
  const point = axes.map((step) => dot(fromOrigin, step) / dot(step, step));
  return { point, event, seen: { picture, story, id: idAt(event) } };
}

export function nearestOf(cells, { point }) {
  const distances = cells.map((cell) => distance(point, cell));
  return cells[distances.indexOf(Math.min(...distances))];
}

// The board's nearest cell, or null beside the board.
export function cellAt(spot) {
  const nearest = nearestOf(state.picture.cells, spot);
  return distance(spot.point, nearest) < REACH ? nearest : null;
}

// The id of what lies at a spot, or null. If the board has changed since, that is what lies there now.
export function thingAt(spot) {
  const { picture, story, id } = spot.seen;
  if (picture === state.picture && story === state.story) return id;
  const { draft } = gameOf(state);
  return ownerOf({ ...draft, molecules: state.story?.molecules ?? draft.molecules }, spot.point.map(Math.round));
}

// Where nothing lies now, a drag means the piece that the player saw there.
export function grabbedAt(spot) {
  const { id } = spot.seen;
  return thingAt(spot) ?? (pieceIds(gameOf(state).draft).includes(id) ? id : null);
}

// The cells that a straight stroke crosses. A quick one brings only a few points, far apart.
export function cellsAlong(from, to) {
  const stroke = between(from, to);
  return state.picture.cells.filter((cell) => {
    const offset = between(from, cell);
    const share = dot(offset, stroke) / (dot(stroke, stroke) || 1);
    const nearest = Math.min(Math.max(share, 0), 1);
    return distance(offset, stroke.map((part) => part * nearest)) < BRUSH;
  });
}
