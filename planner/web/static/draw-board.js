// The part of `draw` that shows the board: its figure, where each piece is, and what lies on top.

import { drawArrow, drawMarks, element, moleculeGroups, shift } from "../board.js";
import { middle, plus, VIRUS } from "./drafts.js";
import { advisedMove } from "./help.js";
import { inFigure } from "./spots.js";
import { chosenOf, frameOf } from "./state.js";
import { nameOf } from "./words.js";

const CROWD = 20; // among more pieces, an arrow alone is hard to find

const things = () => [...document.querySelectorAll("#board [data-id]")];

export function drawBoard(state, before) {
  if (state.picture !== before.picture) drawFigure(state);
  const shifts = shiftsOf(state);
  const chosen = chosenOf(state);
  const advised = !state.drag && advisedMove(state);
  const standsOut = advised && !state.isPlaying && shifts.size > CROWD;
  for (const group of things()) {
    const { id } = group.dataset;
    const isDragged = state.drag?.ids?.includes(id) ?? false;
    const [x, y] = shifts.get(group) ?? [0, 0];
    const [dx, dy] = isDragged ? inFigure(state.picture, state.drag.offset) : [0, 0];
    const canBeChosen = !state.story || group.classList.contains("molecule");
    shift(group, [x + dx, y + dy]);
    group.classList.toggle("dragged", isDragged);
    group.classList.toggle("selected", id === chosen);
    group.classList.toggle("faded", Boolean(standsOut) && ![advised[0], chosen, VIRUS].includes(id));
    group.setAttribute("tabindex", canBeChosen ? 0 : -1);
  }
  drawArrow(advised, state.story && frameOf(state), state.picture.directions);
  drawMarks(state.message?.marks ?? state.picture.marks);
  drawGhost(state, before);
}

function drawFigure(state) {
  const hadFocus = element("board").contains(document.activeElement);
  element("board").innerHTML = state.picture.figure; // drawn by the server, from numbers alone
  for (const group of things()) {
    group.setAttribute("role", "button");
    group.setAttribute("aria-label", nameOf(group.dataset.id));
    group.setAttribute("tabindex", 0);
    if (hadFocus && group.dataset.id === state.selected) group.focus({ preventScroll: true });
  }
}

// By group. In Set up, everything lies where the figure has it.
function shiftsOf(state) {
  const shifts = state.story ? frameOf(state).shifts : [];
  return new Map(moleculeGroups().map((group, index) => [group, shifts[index]]));
}

// A piece on its way from the box is not in the figure yet. The pointer holds its middle cell.
function drawGhost(state, before) {
  const { item, x, y } = state.drag ?? {};
  if (item !== before.drag?.item) element("ghost").innerHTML = item?.figure ?? "";
  if (!item) return;
  const scale = document.querySelector("#board svg").getScreenCTM().a;
  const box = element("ghost").firstElementChild.viewBox.baseVal;
  const [heldX, heldY] = plus(state.picture.origin, inFigure(state.picture, middle(item.cells)));
  Object.assign(element("ghost").style, {
    left: `${x + (box.x - heldX) * scale}px`,
    top: `${y + (box.y - heldY) * scale}px`,
    width: `${box.width * scale}px`,
  });
}
