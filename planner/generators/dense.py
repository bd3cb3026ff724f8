"""Square boards that are filled with enzymes at random. No level is picked or left out."""

from __future__ import annotations

from itertools import product
from math import isqrt
from random import Random

from planner.puzzle.board import MAX_CELLS, Board, Cell
from planner.puzzle.box import Shape, turned
from planner.puzzle.errors import InputError
from planner.puzzle.level import VIRUS, Level, Molecule

SIDES = range(4, isqrt(MAX_CELLS) + 1)
FILLS = range(91)  # percent; boards jam not far above that

_SHAPES: tuple[Shape, ...] = (
    ((0, 0), (1, 0)),
    ((0, 0), (1, 1)),
    ((0, 0), (1, 0), (2, 0)),
    ((0, 0), (1, 1), (2, 2)),
    ((0, 0), (1, 0), (1, 1)),
    ((0, 0), (1, 1), (2, 0)),
    ((0, 0), (1, 0), (2, 1)),
)
_TURNED_SHAPES = [turned(shape, quarters) for shape in _SHAPES for quarters in range(4)]


def dense_levels(sides: range, fills: range, count: int, seed: int) -> list[Level]:
    """Make levels, each with a side and a fill that are drawn from these."""
    for name, wanted, allowed in (("side", sides, SIDES), ("fill", fills, FILLS)):
        for end in (wanted[0], wanted[-1]):
            if end not in allowed:
                raise InputError(f"{name} is from {allowed[0]} to {allowed[-1]}, not {end}")
    random = Random(seed)
    return [
        dense_level(random.choice(sides), random.choice(fills), f"{seed} {number}")
        for number in range(1, count + 1)
    ]


def dense_level(side: int, fill: int, seed: str) -> Level:
    """Make a large, full level.

    The exit is beside the middle of the left edge, and the Virus lies against the right edge.

    Enzymes are dropped until `fill` percent of the square is covered, or none fits any more.
    """
    random = Random(seed)
    middle = side // 2
    square = set(product(range(side), range(side)))
    row = random.randrange(side)
    virus = Molecule(VIRUS, ((side - 2, row), (side - 1, row)))
    doorway = {(0, middle), (1, middle)}
    dead = random.sample(sorted(square - doorway - set(virus.cells)), side // 3)
    molecules = [virus]
    covered = len(virus.cells)
    free = square.difference(dead, virus.cells)
    while 100 * covered < fill * len(square) and (cells := _dropped(free, random)):
        molecules.append(Molecule(len(molecules), cells))
        covered += len(cells)
        free.difference_update(cells)
    return Level(tuple(molecules), frozenset(dead), Board(frozenset(square), (-1, middle)))


def _dropped(free: set[Cell], random: Random) -> Shape | None:
    """An enzyme on free cells, with every shape and place that fits equally likely."""
    tries = list(product(_TURNED_SHAPES, sorted(free)))
    random.shuffle(tries)
    for shape, corner in tries:
        cells = Molecule(1, shape).cells_at(corner)
        if free.issuperset(cells):
            return cells
    return None
