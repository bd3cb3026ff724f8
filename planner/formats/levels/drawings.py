"""The two drawings: the diamond, as on CodinGame, and the tray, as the plastic game lies."""

from __future__ import annotations

import re

from planner.formats.levels.assembly import (
    Entry,
    Reading,
    SecondLevel,
    assemble,
    require_standard_board,
)
from planner.formats.text import Lines, quoted
from planner.puzzle.board import STANDARD_BOARD, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level


def tray_place(cell: Cell) -> Cell:
    """A cell's column and row once the board is turned by 45°."""
    x, y = cell
    return x - y + 3, x + y - 3


class Drawing:
    def __init__(self, name: str, places: dict[Cell, Cell]) -> None:
        self.name = name
        self.places = places  # cell -> (column, row)
        cells = sorted(places, key=places.__getitem__)
        numbers = sorted({row for _, row in places.values()})
        self.rows = [[cell for cell in cells if places[cell][1] == row] for row in numbers]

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


_MOST_LINES = 1000  # that are searched for a drawing in other marks
_EMPTY = "-._·"
# `#` is also a dead cell, so it begins a comment only if a word follows before the next one.
_COMMENT = re.compile(r"//|(?<!\S)#++(?=[a-z]{3}|[A-Z][a-z]{2}|\s[^#]*?[^\W\d_]{2})")

DIAMOND = Drawing("diamond", {cell: cell for cell in STANDARD_BOARD.cells})
TRAY = Drawing("tray", {cell: tray_place(cell) for cell in STANDARD_BOARD.cells})


def without_comments(lines: Lines) -> Lines:
    return [(number, _COMMENT.split(text, maxsplit=1)[0]) for number, text in lines]


def in_plain_marks(lines: Lines) -> Lines:
    """Rewrite a drawing that has other marks for empty cells, or letters for molecules."""
    rows = _marks(lines[:_MOST_LINES])
    if len(rows) < len(DIAMOND.rows) or not any(set(row) - set("0123456789.#") for _, row in rows):
        return lines
    # The drawing is the run of lines whose lengths fit one of the two best.
    windows = [(d, rows[n : n + len(d.rows)]) for n in range(len(rows)) for d in (DIAMOND, TRAY)]
    drawing, window = max(windows, key=lambda each: _likeness(*each), default=(DIAMOND, []))
    marks = "".join(row for _, row in window)
    if not re.fullmatch(f"[{_EMPTY}#0-9A-Za-z]+", marks):
        return lines
    # With empty cells in three rows it is surely a drawing, even if two rows are mistyped.
    rows_with_gaps = sum(bool(set(row) & set(_EMPTY)) for _, row in window)
    misfits = len(drawing.rows) - _likeness(drawing, window)
    is_evident = rows_with_gaps >= 3 and misfits <= 2
    is_exact = misfits == 0 and "v" in marks.lower()
    if not (is_evident or is_exact):
        return lines
    plain = str.maketrans(dict.fromkeys(_EMPTY, ".") | _ids_of_letters(window))
    rewritten = {number: row.translate(plain) for number, row in window}
    return [(number, rewritten.get(number, text)) for number, text in lines]


def _ids_of_letters(rows: Lines) -> dict[str, str]:
    """The id of each letter.

    V is the Virus, and the others are numbered from 1 in alphabetical order.
    """
    line_of = {mark: number for number, row in reversed(rows) for mark in row}
    enzymes = sorted(mark for mark in line_of if mark.isalpha() and mark not in "vV")
    for count, letter in enumerate(enzymes, 1):
        doubts = {
            "it could as well be a dead cell": letter in "xX",
            "it could as well be the Virus or an empty cell": letter in "oO",
            "the other enzymes are digits": not set("123456789").isdisjoint(line_of),
            "it is there in both cases": letter.swapcase() in line_of,
            "a drawing holds nine enzymes besides the Virus": count > 9,
        }
        if doubt := next((words for words, applies in doubts.items() if applies), None):
            cause = (
                f"{quoted(letter)} is none of '.', '#' or a digit, and no enzyme's letter: {doubt}"
            )
            raise InputError(cause, line_of[letter])
    viruses = [mark for mark in "0vV" if mark in line_of]
    if len(viruses) > 1 or (enzymes and not viruses):
        raise InputError("write the Virus as V or as 0, and nothing else so", rows[0][0])
    return {"v": "0", "V": "0"} | {letter: str(id_) for id_, letter in enumerate(enzymes, 1)}


def is_drawing(lines: Lines) -> bool:
    rows = [marks for _, marks in _marks(lines) if _is_row(marks)]
    if sum("." in marks and len(marks) <= 9 for marks in rows) >= 3:
        return True
    lengths = list(map(len, rows))
    return any(lengths == list(map(len, drawing.rows)) for drawing in (DIAMOND, TRAY))


def read(lines: Lines) -> Reading:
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
            cause = f"the {drawing.name} has {height} rows, and this is one more"
            raise SecondLevel(f"{cause}; a file holds one level", line)
    return Reading(assemble(entries), rows[0][0], rows[height - 1][0])


def _marks(lines: Lines) -> Lines:
    bare = [(number, re.sub(r"""[\s,;"']""", "", text)) for number, text in lines]
    return [(number, marks) for number, marks in bare if marks]


def _is_row(marks: str) -> bool:
    return re.fullmatch(r"[.#0-9]+", marks) is not None


def _likeness(drawing: Drawing, rows: Lines) -> int:
    """How many of the rows have the right length."""
    pairs = zip(rows, drawing.rows, strict=False)
    return sum(len(marks) == len(cells) for (_, marks), cells in pairs)
