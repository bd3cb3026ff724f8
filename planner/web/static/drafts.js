// A draft is a level that need not be valid yet. Nothing here changes its arguments.
// What lies on the board has an id: a piece's number as text, or "dead-0", "dead-1" and so on.

export const VIRUS = "0";
export const EMPTY_DRAFT = { molecules: [], dead: [], board: null, max_turns: "" };

export const isDead = (id) => id.startsWith("dead");
export const deadId = (index) => "dead-" + index;
export const isSameCell = (a, b) => a[0] === b[0] && a[1] === b[1];
export const holds = (cells, cell) => cells.some((each) => isSameCell(each, cell));
export const between = (from, to) => [to[0] - from[0], to[1] - from[1]];
export const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const distance = (a, b) => Math.hypot(...between(a, b));
export const moved = (cells, offset) => cells.map((cell) => plus(cell, offset));
export const middle = (cells) => cells[Math.floor((cells.length - 1) / 2)];
export const isEmpty = (draft) => !draft.molecules.length && !draft.dead.length;
export const isSameBoard = (first, second) => JSON.stringify(first.board) === JSON.stringify(second.board);
export const pieceIds = (draft) => draft.molecules.map((piece) => piece.id);
export const lacksVirus = (draft) => !isEmpty(draft) && !pieceIds(draft).includes(VIRUS);

// None, if there is no such thing on the board.
export function cellsOf(draft, id) {
  if (id && isDead(id)) return draft.dead.filter((_, index) => deadId(index) === id);
  return draft.molecules.find((piece) => piece.id === id)?.cells ?? [];
}

// The id of what lies on top at a cell, or null.
export function ownerOf(draft, cell) {
  const piece = draft.molecules.findLast((each) => holds(each.cells, cell));
  const index = draft.dead.findIndex((each) => isSameCell(each, cell));
  return piece?.id ?? (index < 0 ? null : deadId(index));
}

// No cells take it off. A piece goes last, so that the server finds it at fault if it does not fit.
export function withCells(draft, id, cells) {
  if (isDead(id)) {
    const index = Number(id.replace("dead-", ""));
    return { ...draft, dead: draft.dead.toSpliced(index, 1, ...cells) };
  }
  const others = draft.molecules.filter((piece) => piece.id !== id);
  return { ...draft, molecules: cells.length ? [...others, { id, cells }] : others };
}

export function freeId(draft, from) {
  let number = from;
  while (pieceIds(draft).includes(String(number))) number++;
  return String(number);
}

// By a quarter, clockwise, around its middle cell.
export function rotated(cells) {
  const [middleX, middleY] = middle(cells);
  return cells.map(([x, y]) => [middleX - (y - middleY), middleY + (x - middleX)]);
}

// The distances between a shape's cells are the same however it lies.
export function isSameShape(first, second) {
  const distances = (cells) => cells.flatMap((a) => cells.map((b) => distance(a, b)));
  return first.length === second.length && String(distances(first).sort()) === String(distances(second).sort());
}
