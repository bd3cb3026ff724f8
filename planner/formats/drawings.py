"""The two drawings: the diamond, as on CodinGame, and the tray, as the plastic game lies."""

from __future__ import annotations

import re
from typing import NamedTuple

from planner.formats.assembly import Entry, assemble, require_standard_board
from planner.formats.text import Lines, quoted
from planner.puzzle.board import STANDARD_BOARD, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level


def tray_place(cell: Cell) -> Cell:
    """A cell's column and row once the board is turned by 45°."""
    x, y = cell
    return x - y + 3, x + y - 3


class Drawing(NamedTuple):
    name: str
    places: dict[Cell, Cell]  # cell -> (column, row)

    @property
    def rows(self) -> list[list[Cell]]:
        cells = sorted(self.places, key=self.places.__getitem__)
        numbers = sorted({row for _, row in self.places.values()})
        return [[cell for cell in cells if self.places[cell][1] == row] for row in numbers]

    def write(self, level: Level) -> str:
        require_standard_board(level, self.name)
        if max(level.ids) > 9:
            raise InputError(f"a drawing holds ids up to 9, and this level has {max(level.ids)}")
        marks = {cell: str(m.id) for m in level.molecules for cell in m.cells}
        marks |= dict.fromkeys(level.dead, "#")
        text = ""
        for row in self.rows:
            line = ""
            for cell in row:
                line = line.ljust(2 * (self.places[cell][0] + 1)) + marks.get(cell, ".")
            text += line + "\n"
        return text


DIAMOND = Drawing("diamond", {cell: cell for cell in STANDARD_BOARD.cells})
TRAY = Drawing("tray", {cell: tray_place(cell) for cell in STANDARD_BOARD.cells})


def is_drawing(lines: Lines) -> bool:
    rows = [marks for _, marks in _marks(lines) if _is_row(marks)]
    if sum("." in marks and len(marks) <= 9 for marks in rows) >= 3:
        return True
    return any([len(m) for m in rows] == [len(r) for r in d.rows] for d in (DIAMOND, TRAY))


def read(lines: Lines) -> Level:
    rows = _marks(lines)
    # Whatever stands above the first lone cell is a title; below the last row, a caption.
    first = next((i for i, (_, m) in enumerate(rows) if len(m) == 1 and _is_row(m)), None)
    if first is None:
        line = next(number for number, marks in rows if _is_row(marks))
        raise InputError("a drawing starts with a row of one cell", line)
    while first + 1 < len(rows) and len(rows[first + 1][1]) == 1:
        first += 1
    rows = rows[first:]
    drawing = max(DIAMOND, TRAY, key=lambda drawing: _likeness(drawing, rows))
    entries = []
    for (line, marks), cells in zip(rows, drawing.rows, strict=False):
        if stray := re.search(r"[^.#0-9]", marks):
            raise InputError(f"{quoted(stray[0])} is none of '.', '#' or a digit", line)
        if len(marks) != len(cells):
            cause = f"this row of the {drawing.name} needs {len(cells)} cells but has {len(marks)}"
            raise InputError(cause, line)
        for mark, cell in zip(marks, cells, strict=True):
            if mark != ".":
                entries.append(Entry(None if mark == "#" else int(mark), cell, line))
    height = len(drawing.rows)
    if len(rows) < height:
        raise InputError(f"the {drawing.name} ends after {len(rows)} of {height} rows", rows[-1][0])
    for line, marks in rows[height:]:
        if _is_row(marks):
            raise InputError(f"the {drawing.name} has {height} rows, and this is one more", line)
    return assemble(entries)


def _marks(lines: Lines) -> Lines:
    bare = [(number, re.sub(r"""[\s,;"']""", "", text)) for number, text in lines]
    return [(number, marks) for number, marks in bare if marks]


def _is_row(marks: str) -> bool:
    return re.fullmatch(r"[.#0-9]+", marks) is not None


def _likeness(drawing: Drawing, rows: Lines) -> int:
    pairs = zip(rows, drawing.rows, strict=False)
    return sum(len(marks) == len(cells) for (_, marks), cells in pairs)
