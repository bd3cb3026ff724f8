"""A plan saved from a spreadsheet. A row without a move may have lost it, so it is refused."""

from __future__ import annotations

import re

from planner.formats.plans.moves import mentions_move
from planner.formats.plans.numbering import TypedSlide
from planner.formats.text import Lines, quoted
from planner.puzzle.errors import InputError

_EMPTY_CELLS = re.compile(r'""|["\s]*+[,;][,;"\s]*')
_FIRST_CELL = re.compile(r'"?[\d.]+"?(?P<separator>[,;\t])(?! )')
_COMMENT = re.compile(r"//|#(?![A-Za-z])")  # but #N/A is a cell


def require_move_in_each_row(lines: Lines, entries: list[TypedSlide]) -> None:
    """Refuse a spreadsheet's row that holds no move.

    `lines` include the blank ones, since an empty row may be nothing but tabs.
    """
    with_moves = {entry.line for entry in entries}
    others = [(number, line) for number, line in lines if number not in with_moves]
    rows = [(number, line) for number, line in others if _EMPTY_CELLS.fullmatch(line)]
    if entries and (cell := _FIRST_CELL.match(entries[0].text)):
        rows = sorted(rows + _rows_among(others, cell["separator"]))
        rows = _below_the_headings(rows, cell["separator"], entries[0].line)
    if rows:
        number, row = rows[0]
        raise InputError(f"the row {quoted(row)} holds no move: fill it in, or delete it", number)


def _rows_among(lines: Lines, separator: str) -> Lines:
    return [
        (number, line)
        for number, line in lines
        if re.search(f"{separator}(?! )", line) and not _COMMENT.match(line.lstrip())
    ]


def _below_the_headings(rows: Lines, separator: str, first_move: int) -> Lines:
    """The rows below a table's headings, or all if it has none.

    A title fills only its first cell.
    """
    for index, (number, row) in enumerate(rows):
        if number > first_move or mentions_move(row.lower()):
            break
        if re.search(rf'{separator}"?\w', row):
            return rows[index + 1 :]
    return [(number, row) for number, row in rows if number > first_move or not _is_title(row)]


def _is_title(row: str) -> bool:
    return not (_EMPTY_CELLS.fullmatch(row) or row.isspace() or mentions_move(row.lower()))
