"""A set of pieces as the tables that `kernel.py` takes and describes."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from planner.censuses.kernel import WORDS, Array
from planner.censuses.pieces import Pieces, dead_choices, fitting
from planner.puzzle.board import DIRECTIONS, Board
from planner.puzzle.box import Shape

CHOICES = 64 * WORDS  # of dead cells in one search
_BLOCKED = -(1 << 40)  # stays negative under any offset


class Tables(NamedTuple):
    first: Array
    twin: Array
    meets: Array
    ahead: Array
    weight: Array


def tables_of(pieces: Pieces) -> Tables:
    shapes, board = pieces
    sizes = [len(fitting(shape, board)) for shape in shapes]
    first = np.array([0, *accumulate(sizes)])
    twin = np.array([m > 1 and shapes[m] == shapes[m - 1] for m in range(len(shapes))])
    meets = np.block([[_meetings(one, other, board) for other in shapes] for one in shapes])
    ahead = np.vstack([_steps(shape, board) + first[m] for m, shape in enumerate(shapes)])
    return Tables(first, twin, meets, ahead, _weights(sizes, twin))


def _weights(sizes: list[int], twin: Array) -> Array:
    """Each placement's weight. A position's key is the sum of its placements' weights.

    Each group of twins is one digit of a mixed-radix number. That digit is the rank of their
    placements among all combinations, to which the nth twin at placement p adds comb(p, n).
    """
    weights = []
    unit = 1
    nth = 0
    for m, size in enumerate(sizes):
        if m and not twin[m]:
            unit = unit * comb(sizes[m - 1], nth)
            nth = 0
        nth += 1
        weights += [unit * comb(place, nth) % (1 << 63) for place in range(size)]
    return np.array(weights, np.int64)


@cache
def _meetings(shape: Shape, other: Shape, board: Board) -> Array:
    """How two placements meet.

    Bit d: the first bumps the second by a step in direction d. Bit 4: they overlap.
    """
    index = {cell: number for number, cell in enumerate(board.cells)}

    def covers(which: Shape, dx: int = 0, dy: int = 0) -> Array:
        rows = np.zeros((len(fitting(which, board)), len(index) + 1), np.float32)
        for row, cells in zip(rows, fitting(which, board), strict=True):
            row[[index.get((x + dx, y + dy), -1) for x, y in cells]] = 1
        return rows

    shifts = [*[direction.value for direction in DIRECTIONS], (0, 0)]
    planes = [(covers(shape, *by) @ covers(other).T > 0) << bit for bit, by in enumerate(shifts)]
    return np.array(sum(planes), np.uint8)


@cache
def _steps(shape: Shape, board: Board) -> Array:
    index = {cells[0]: number for number, cells in enumerate(fitting(shape, board))}
    return np.array([[index.get(d.ahead(at), _BLOCKED) for d in DIRECTIONS] for at in index])


@lru_cache(64)
def clear_of(shape: Shape, board: Board, offset: int) -> Array:
    """A bit for each choice of dead cells that a placement does not cover, for each placement."""
    choices = dead_choices(board)[offset : offset + CHOICES]
    clear = np.zeros((len(fitting(shape, board)), CHOICES), bool)
    for row, cells in zip(clear, fitting(shape, board), strict=True):
        row[: len(choices)] = list(map(set(cells).isdisjoint, choices))
    return np.packbits(clear, axis=1, bitorder="little").view("<i8")
