"""A level as the page holds it while it is being set up, when it need not be valid."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct

from planner.formats.levels.assembly import Entry, assemble
from planner.formats.levels.level_json import MAX_COORDINATE
from planner.puzzle.board import MAX_CELLS, STANDARD_BOARD, Board
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Molecule, misplaced
from planner.views.svg import point
from planner.web.artwork import board_figure
from planner.web.positions import position_names
from planner.web.words import in_page_words

Coordinate = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Cells = Annotated[list[tuple[Coordinate, Coordinate]], Meta(max_length=MAX_CELLS + 1)]
Id = Annotated[str, Meta(pattern=r"^(0|[1-9][0-9]{0,17})\Z")]  # JavaScript rounds large numbers


class Piece(Struct):
    id: Id
    cells: Cells


class OwnBoard(Struct):
    cells: Cells
    exit: tuple[Coordinate, Coordinate]


class Draft(Struct):
    molecules: list[Piece] = []
    dead: Cells = []
    board: OwnBoard | None = None
    max_turns: Annotated[str, Meta(pattern=r"^[0-9]{0,18}\Z")] = ""

    def __post_init__(self) -> None:
        if sum(max(1, len(piece.cells)) for piece in self.molecules) > 2 * MAX_CELLS:
            raise ValueError("these are more cells than any board holds")
        if len({piece.id for piece in self.molecules}) < len(self.molecules):
            raise ValueError("two pieces have the same id")

    @classmethod
    def of(cls, level: Level) -> Draft:
        board = OwnBoard(sorted(level.board.cells), level.board.exit)
        return cls(
            [Piece(str(molecule.id), list(molecule.cells)) for molecule in level.molecules],
            sorted(level.dead),
            None if level.board == STANDARD_BOARD else board,
            "" if level.max_turns is None else str(level.max_turns),
        )

    def level(self) -> Level:
        return assemble(
            self._entries(), int(self.max_turns) if self.max_turns else None, self._board()
        )

    def picture(self, view: str) -> dict[str, Any]:
        """The draft's figure, and what is wrong with it, with the points to mark."""
        board = self._board()
        entries = self._entries()
        problem = start = None
        try:
            (start,) = position_names(self.level())
        except InputError as fault:
            problem = in_page_words(fault, view)
        wrong = [entries[i] for i, _ in misplaced(board, [entry[:2] for entry in entries])]
        lifted = {entry.owner for entry in wrong if entry.owner is not None}
        molecules = [Molecule(int(piece.id), tuple(piece.cells)) for piece in self.molecules]
        return {
            "figure": board_figure(board, self.dead, molecules, lifted, view),
            "cells": sorted(board.cells),
            "origin": point((0, 0), view),
            "problem": problem,
            "marks": [point(entry.cell, view) for entry in wrong],
            "start": start,
        }

    def _board(self) -> Board:
        return Board(frozenset(self.board.cells), self.board.exit) if self.board else STANDARD_BOARD

    def _entries(self) -> list[Entry]:
        owned = [Entry(int(piece.id), cell) for piece in self.molecules for cell in piece.cells]
        return [*[Entry(None, cell) for cell in self.dead], *owned]
