"""Reading the picture that `show` prints: lines join the molecules, and the exit is in brackets."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from planner.formats.levels.assembly import Entry, Reading, assemble
from planner.formats.levels.drawings import DIAMOND, TRAY
from planner.formats.text import Lines
from planner.puzzle.board import STANDARD_BOARD, Board, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

LEGEND = "0 the Virus   [ ] the exit   # a dead cell"

_EXIT = r"\[(?:[ .#]|[0-9]{1,18})\]"
_OWN_BOARD = re.compile(r"own board, (diamond|tray) view, exit at \((-?\d{1,3}), (-?\d{1,3})\)")


class _Mark(NamedTuple):
    line: int
    column: int  # of its middle
    text: str


def legend(level: Level, view: str) -> str:
    """The line below a picture, with all that the picture itself cannot say."""
    parts = [LEGEND]
    if level.board != STANDARD_BOARD:
        parts.append(f"own board, {view} view, exit at {level.board.exit}")
    if level.max_turns is not None:
        parts.append(f"turn limit {level.max_turns}")
    return "   ".join(parts)


def pitch(ids: list[int]) -> int:
    """The columns from one cell to the next: an even number, with room for a link between ids."""
    widest = max(len(str(id_)) for id_ in ids)
    return 2 * (widest // 2) + 4


def read(lines: Lines) -> Reading | None:
    """Read a picture from lines that keep their indentation. None if they are no picture."""
    ending = next((n for n, text in lines if "The Virus is out after" in text), 0)  # of `--steps`
    lines = list(takewhile(lambda line: not re.match(r"\s*Turn 1 of \d+:", line[1]), lines))
    notes = next((text for _, text in lines if "the Virus" in text and "the exit" in text), "")
    drawn = [line for line in lines if re.fullmatch(r"[-\s.#0-9|/\\X+\[\]]+", line[1])]
    rows = [
        [_Mark(number, m.start() + len(m[0]) // 2, m[0]) for m in found]
        for number, text in drawn
        if (found := list(re.finditer(_EXIT + r"|[0-9]{1,18}|[.#]", text)))
    ]
    marks = [mark for row in rows for mark in row]
    exits = [mark for mark in marks if mark.text.startswith("[")]
    if len(exits) != 1 or not (notes or sum(mark.text == "." for mark in marks) >= 3):
        return None
    if own := _OWN_BOARD.search(notes):
        cells = _placed(marks, exits[0], own[1], (int(own[2]), int(own[3])))
    else:
        cells = _on_the_standard_board(rows)
    board = Board(frozenset(cells), cells[marks.index(exits[0])])
    if not own and board != STANDARD_BOARD:
        raise InputError("the brackets are not on the standard board's exit", exits[0].line)
    contents = [mark.text.strip("[ .]") for mark in marks]
    entries = [
        Entry(None if content == "#" else int(content), cell, mark.line)
        for mark, content, cell in zip(marks, contents, cells, strict=True)
        if content
    ]
    limit = re.search(r"turn limit (\d{1,18})", notes)
    level = assemble(entries, int(limit[1]) if limit else None, board)
    return Reading(level, marks[0].line, max(marks[-1].line, ending))


def _on_the_standard_board(rows: list[list[_Mark]]) -> list[Cell]:
    """The cell of each mark on the standard board.

    The lengths of the rows say it all, so spacing that a paste has spoilt does no harm.
    """
    drawing = TRAY if rows[0][0].text.startswith("[") else DIAMOND
    for row, cells in zip(rows, drawing.rows, strict=False):
        if len(row) != len(cells):
            cause = f"this row of the {drawing.name} needs {len(cells)} cells but has {len(row)}"
            raise InputError(f"{cause}; another board needs the legend below it", row[0].line)
    if len(rows) != len(drawing.rows):
        cause = f"the {drawing.name} has {len(drawing.rows)} rows, not {len(rows)}"
        raise InputError(cause, rows[-1][0].line)
    return [cell for cells in drawing.rows for cell in cells]


def _placed(marks: list[_Mark], out: _Mark, view: str, exit_cell: Cell) -> list[Cell]:
    """The cell of each mark, from how far it stands from the exit's mark `out`."""
    contents = [mark.text.strip("[]") for mark in marks]
    width = pitch([int(text) for text in contents if text.isdigit()] or [0])
    cells = []
    for mark in marks:
        column, slack = divmod(mark.column - out.column + 1, width)  # it may be one column off
        row, between = divmod(mark.line - out.line, 2)
        if slack > 2 or between or (view == "tray" and (column + row) % 2):
            raise InputError(
                "the cells are out of line, and another board is known by its spacing", mark.line
            )
        dx, dy = ((column + row) // 2, (row - column) // 2) if view == "tray" else (column, row)
        cells.append((exit_cell[0] + dx, exit_cell[1] + dy))
    return cells
