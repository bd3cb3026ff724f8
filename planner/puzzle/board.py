"""Cells, directions and the board."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Self

from planner.puzzle.errors import InputError

Cell = tuple[int, int]

MAX_CELLS = 400


class Direction(Enum):
    LEFT = (-1, 0)
    UP = (0, -1)
    RIGHT = (1, 0)
    DOWN = (0, 1)

    def __init__(self, dx: int, dy: int) -> None:
        self.dx, self.dy = dx, dy

    __hash__ = object.__hash__  # Enum's own is written in Python, and encodings look these up a lot

    @property
    def opposite(self) -> Self:
        return next(each for each in type(self) if each.value == (-self.dx, -self.dy))

    def ahead(self, cell: Cell) -> Cell:
        return cell[0] + self.dx, cell[1] + self.dy

    def behind(self, cell: Cell) -> Cell:
        return cell[0] - self.dx, cell[1] - self.dy


DIRECTIONS = tuple(Direction)


@dataclass(frozen=True)
class Board:
    """The cells that exist. The exit is one of them."""

    cells: frozenset[Cell]
    exit: Cell

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", frozenset(self.cells) | {self.exit})
        if len(self.cells - {self.exit}) > MAX_CELLS:
            raise InputError(
                f"the board has {len(self.cells) - 1} cells besides the exit; "
                f"the most is {MAX_CELLS}"
            )

    @classmethod
    def diamond(cls, radius: int) -> Self:
        """The game's board shape at any size, with the exit beyond its left corner."""
        span = range(2 * radius + 1)
        cells = {(x, y) for x in span for y in span if abs(x - radius) + abs(y - radius) <= radius}
        return cls(frozenset(cells), (-1, radius))


STANDARD_BOARD = Board.diamond(3)
