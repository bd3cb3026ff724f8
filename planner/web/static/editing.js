// Set up: the edits of a draft. The server draws it, and says what is wrong with it.

import {
  between, cellsOf, deadId, distance, EMPTY_DRAFT, freeId, holds, isDead, isEmpty, middle, moved,
  ownerOf, pieceIds, rotated, VIRUS, withCells,
} from "./drafts.js";
import { amended, edited } from "./history.js";
import { commit, gameOf, set, state } from "./state.js";
import { viewFor } from "./steps.js";

const EDITED = " (edited)";

const draftNow = () => gameOf(state).draft;
const isOnBoard = (cell) => holds(state.picture.cells, cell);

function record(step, toVersion, toState) {
  return commit(edited(state.level, step, toVersion), toState);
}

// The moves were played on another draft, so they go. Undo brings them back.
function versionWith(draft) {
  const { title } = gameOf(state);
  const needsMark = title && !title.endsWith(EDITED);
  return { draft, turns: [], played: 0, title: needsMark ? title + EDITED : title };
}

// A piece that does not fit is marked. One that could no longer be seen is refused.
async function put(id, cells) {
  if (String(cells) === String(cellsOf(draftNow(), id))) return;
  if (!cells.some(isOnBoard)) throw new Error("that would be off the board");
  if (isDead(id) && holds(draftNow().dead, cells[0])) throw new Error("that cell is dead already");
  await record("the edit", versionWith(withCells(draftNow(), id, cells)), { selected: id });
}

export function shiftBy(id, offset) {
  const cells = cellsOf(draftNow(), id);
  if (!cells.length) throw new Error("choose a piece or a dead cell first");
  return put(id, moved(cells, offset));
}

export async function rotate() {
  const cells = cellsOf(draftNow(), state.selected);
  if (cells.length) await put(state.selected, rotated(cells));
}

export async function takeOff(id = state.selected) {
  if (!cellsOf(draftNow(), id).length) return;
  await record("Take off", versionWith(withCells(draftNow(), id, [])), { selected: null });
}

const centredOn = (item, cell) => moved(item.cells, between(middle(item.cells), cell));

// From the box. There is only one Virus, but any number of the others.
export function place(item, cell) {
  let id = VIRUS;
  if (isDead(item.id)) id = deadId(draftNow().dead.length);
  else if (item.id !== VIRUS) id = freeId(draftNow(), Number(item.id));
  return put(id, centredOn(item, cell));
}

// For the keyboard, which points at no cell: as near the board's middle as it fits.
export function placeAnywhere(item) {
  const { cells } = state.picture;
  const centre = [0, 1].map((axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length);
  const isFree = (cell) => isOnBoard(cell) && !ownerOf(draftNow(), cell);
  const nearestFirst = cells.toSorted((a, b) => distance(a, centre) - distance(b, centre));
  return place(item, nearestFirst.find((cell) => centredOn(item, cell).every(isFree)) ?? nearestFirst[0]);
}

export function hold(item) {
  set({ held: state.held === item.id ? null : item.id, painting: null, message: null, isWelcome: false });
}

function startPainting(id) {
  set({ painting: id, selected: id, held: null, message: null, isWelcome: false });
}

export const paintNew = () => startPainting(freeId(draftNow(), 0));

export function togglePaint() {
  if (state.painting) set({ painting: null });
  else if (pieceIds(draftNow()).includes(state.selected)) startPainting(state.selected);
  else paintNew();
}

// Gives the piece these cells. A whole stroke is one step.
export function paint(id, cells, { continuesStroke = false } = {}) {
  const toVersion = versionWith(withCells(draftNow(), id, cells));
  if (continuesStroke) return commit(amended(state.level, toVersion), { painting: id });
  return record("painting", toVersion, { painting: id });
}

export async function takeAllOff() {
  if (isEmpty(draftNow())) return;
  await record("Take all off", { ...versionWith({ ...draftNow(), molecules: [], dead: [] }), title: "" });
}

export function clear() {
  const view = viewFor({ draft: EMPTY_DRAFT, view: "tray" });
  return record("Clear", { ...versionWith(EMPTY_DRAFT), title: "", view }, { selected: VIRUS, faultyLimit: null });
}

// The pieces stay, and so do the moves. What is no limit stays in the field, to be mended.
export async function limitTurns(typed) {
  const limit = typed.trim();
  if (!/^\d{0,18}$/.test(limit)) return set({ faultyLimit: limit, message: null });
  const { held, painting } = state;
  return record("the turn limit", { draft: { ...draftNow(), max_turns: limit } }, { faultyLimit: null, held, painting });
}
