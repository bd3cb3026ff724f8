"""A plan saved from a spreadsheet. A row without a move may have lost it, so it is refused."""

from __future__ import annotations

import re

from planner.formats.moves import mentions_move
from planner.formats.numbering import TypedSlide
from planner.formats.text import Lines, quoted
from planner.puzzle.errors import InputError

_EMPTY_CELLS = re.compile(r'""|["\s]*+[,;][,;"\s]*')
_FIRST_CELL = re.compile(r'"?[\d.]+"?(?P<separator>[,;\t])(?! )')
_COMMENT = re.compile(r"//|#(?![A-Za-z])")  # but #N/A is a cell


def require_move_in_each_row(lines: Lines, entries: list[TypedSlide]) -> None:
    """`lines` include the blank ones, since an empty row may be nothing but tabs."""
    with_moves = {entry.line for entry in entries}
    others = [(number, line) for number, line in lines if number not in with_moves]
    rows = [(number, line) for number, line in others if _EMPTY_CELLS.fullmatch(line)]
    if entries and (cell := _FIRST_CELL.match(entries[0].text)):
        rows += _below_the_headings(others, cell["separator"], entries[0].line)
    if rows:
        number, row = min(rows)
        raise InputError(f"the row {quoted(row)} holds no move: fill it in, or delete it", number)


def _below_the_headings(lines: Lines, separator: str, first_move: int) -> Lines:
    rows = [
        (number, line)
        for number, line in lines
        if re.search(f"{separator}(?! )", line) and not _COMMENT.match(line.lstrip())
    ]
    for index, (number, row) in enumerate(rows):
        if number > first_move or mentions_move(row.lower()):
            return rows[index:]
        if re.search(rf'{separator}"?\w', row):  # a title fills only its first cell
            return rows[index + 1 :]
    return []
