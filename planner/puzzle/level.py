"""Molecules, levels and moves: the data of the game, without its rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import NamedTuple, Self

from planner.puzzle.board import STANDARD_BOARD, Board, Cell, Direction
from planner.puzzle.errors import InputError

VIRUS = 0  # both its id and its index in `Level.molecules`

Position = tuple[Cell, ...]  # each molecule's least cell, in the order of `Level.molecules`


class Move(NamedTuple):
    molecule: int  # the user's id
    direction: Direction

    def __str__(self) -> str:
        return f"{self.molecule} {self.direction.name}"


Plan = tuple[Move, ...]


@dataclass(frozen=True)
class Molecule:
    id: int
    cells: tuple[Cell, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", tuple(sorted(self.cells)))
        if not self.cells:
            raise InputError(f"molecule {self.id} has no cells")

    @property
    def least_cell(self) -> Cell:
        """The least cell. Molecules are rigid, so it fixes all the others."""
        return self.cells[0]

    @property
    def shape(self) -> tuple[Cell, ...]:
        return self.cells_at((0, 0))

    def cells_at(self, least_cell: Cell) -> tuple[Cell, ...]:
        dx, dy = least_cell[0] - self.cells[0][0], least_cell[1] - self.cells[0][1]
        return tuple([(x + dx, y + dy) for x, y in self.cells])


@dataclass(frozen=True)
class Level:
    """A valid puzzle. Molecules are kept in order of id, so the Virus comes first."""

    molecules: tuple[Molecule, ...]
    dead: frozenset[Cell] = frozenset()
    board: Board = STANDARD_BOARD
    max_turns: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "molecules", tuple(sorted(self.molecules, key=lambda m: m.id)))
        object.__setattr__(self, "dead", frozenset(self.dead))
        owned = [(molecule.id, cell) for molecule in self.molecules for cell in molecule.cells]
        dead = [(None, cell) for cell in self.dead]
        if fault := next(misplaced(self.board, [*dead, *owned]), None):
            _, cause = fault
            raise InputError(cause)
        if VIRUS not in self.ids:
            raise InputError("there is no Virus (molecule 0)")
        if len(set(self.ids)) < len(self.ids):
            raise InputError("two molecules have the same id")
        if self.max_turns is not None and self.max_turns < 0:
            raise InputError(f"the turn limit is negative ({self.max_turns})")

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(molecule.id for molecule in self.molecules)

    @property
    def start(self) -> Position:
        return tuple(molecule.least_cell for molecule in self.molecules)

    @property
    def open_cells(self) -> frozenset[Cell]:
        return self.board.cells - self.dead

    def starting_at(self, position: Position) -> Self:
        moved = zip(self.molecules, position, strict=True)
        return replace(self, molecules=tuple(Molecule(m.id, m.cells_at(at)) for m, at in moved))

    def keeping(self, indices: Iterable[int]) -> Self:
        """This level without the other enzymes."""
        return replace(self, molecules=tuple(self.molecules[index] for index in indices))

    def limited_to(self, max_turns: int | None) -> Self:
        return replace(self, max_turns=max_turns)

    def _repr_svg_(self) -> str:
        """How a notebook draws it. The puzzle itself depends on no view, hence the late lookup."""
        return str(import_module("planner.views.svg").figure(self))


def misplaced(
    board: Board, entries: Iterable[tuple[int | None, Cell]]
) -> Iterator[tuple[int, str]]:
    """The index and the cause of each bad entry: a molecule id, or None for dead, and a cell."""
    owners: dict[Cell, int | None] = {}
    for index, (owner, cell) in enumerate(entries):
        subject = f"dead cell {cell}" if owner is None else f"cell {cell} of molecule {owner}"
        if owner is not None and owner < 0:
            yield index, f"molecule id {owner} is negative"
        elif cell not in board.cells:
            yield index, f"{subject} is off the board"
        elif cell not in owners:
            owners[cell] = owner
        elif owners[cell] == owner:
            yield index, f"{subject} is listed twice"
        elif owners[cell] is None:
            yield index, f"{subject} is on a dead cell"
        else:
            yield index, f"{subject} overlaps molecule {owners[cell]}"
