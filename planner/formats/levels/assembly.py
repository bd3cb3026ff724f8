"""Building a level from cells that remember where they were written."""

from __future__ import annotations

from typing import NamedTuple

from planner.puzzle.board import STANDARD_BOARD, Board, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import VIRUS, Level, Molecule, misplaced


class Entry(NamedTuple):
    owner: int | None  # a molecule id, or None for a dead cell
    cell: Cell
    line: int | None = None


class Reading(NamedTuple):
    """A level, and the first and the last line that it takes up."""

    level: Level
    first: int
    last: int


class SecondLevel(InputError):
    """A whole level has been read, and there is more."""


def assemble(
    entries: list[Entry], max_turns: int | None = None, board: Board = STANDARD_BOARD
) -> Level:
    if fault := next(misplaced(board, [(entry.owner, entry.cell) for entry in entries]), None):
        index, cause = fault
        raise InputError(cause, entries[index].line).at(entries[index].cell, board)
    cells: dict[int | None, list[Cell]] = {}
    for entry in entries:
        cells.setdefault(entry.owner, []).append(entry.cell)
    if VIRUS not in cells:
        first_line = next((entry.line for entry in entries if entry.owner is not None), None)
        raise InputError("there is no Virus (molecule 0) among the cells", first_line)
    molecules = [Molecule(id_, tuple(own)) for id_, own in cells.items() if id_ is not None]
    return Level(tuple(molecules), frozenset(cells.get(None, ())), board, max_turns)


def require_standard_board(level: Level, format_name: str) -> None:
    if level.board != STANDARD_BOARD:
        raise InputError(f"the {format_name} format holds only the standard board; use json")
