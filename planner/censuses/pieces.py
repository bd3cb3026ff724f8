"""The box's pieces, and the sets of oriented pieces that can be chosen from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product, zip_longest
from math import comb, factorial, prod
from random import Random
from typing import NamedTuple, TypeVar

from planner.puzzle.board import STANDARD_BOARD, Board, Cell
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE, Shape, normal, orientations
from planner.puzzle.level import Level

T = TypeVar("T")


class Pieces(NamedTuple):
    """A board with some turned molecules.

    With a choice of dead cells, that is a *family* of levels.
    """

    shapes: tuple[Shape, ...]  # the Virus's, then the enzymes' in order, so that twins are adjacent
    board: Board = STANDARD_BOARD

    @classmethod
    def of(cls, level: Level) -> Pieces:
        virus, *enzymes = [molecule.shape for molecule in level.molecules]
        return cls((virus, *sorted(enzymes)), level.board)

    def mirrored(self) -> Pieces:
        """The pieces with top and bottom swapped, which maps the box onto itself."""
        virus, *enzymes = [normal([(x, -y) for x, y in shape]) for shape in self.shapes]
        return Pieces((virus, *sorted(enzymes)), self.board)

    def estimated_positions(self, samples: int = 200) -> float:
        """Knuth's estimate: put them down at random, and multiply the numbers of ways."""
        random = Random(0)
        total = 0
        for _ in range(samples):
            taken: set[Cell] = set()
            ways = 1
            for shape in sorted(self.shapes, key=len, reverse=True):
                free = [cells for cells in fitting(shape, self.board) if taken.isdisjoint(cells)]
                ways *= len(free)
                if not free:
                    break
                taken.update(random.choice(free))
            total += ways
        twins = prod(factorial(self.shapes[1:].count(shape)) for shape in set(self.shapes[1:]))
        return min(total // twins // samples, 10**300)  # so that it fits a float

    def arrangements(self) -> int:
        """The number of ways to put them down, with overlaps allowed."""
        virus, *enzymes = self.shapes
        ways = [comb(len(fitting(s, self.board)), enzymes.count(s)) for s in set(enzymes)]
        return len(fitting(virus, self.board)) * prod(ways)


@cache
def from_the_box(enzymes: int) -> list[Pieces]:
    found = {
        tuple(sorted(turned))
        for chosen in combinations(GAME_ENZYMES, enzymes)
        for turned in product(*map(orientations, chosen))
    }
    return [Pieces((VIRUS_SHAPE, *shapes)) for shapes in sorted(found)]


@cache
def fitting(shape: Shape, board: Board) -> list[Shape]:
    places = [tuple((x + dx, y + dy) for dx, dy in shape) for x, y in sorted(board.cells)]
    return [cells for cells in places if board.cells.issuperset(cells)]


@cache
def dead_choices(board: Board) -> list[tuple[Cell, ...]]:
    cells = sorted(board.cells - {board.exit})
    return [choice for count in range(3) for choice in combinations(cells, count)]


def in_rotation(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [item for round_ in zip_longest(*groups) for item in round_ if item is not None]
