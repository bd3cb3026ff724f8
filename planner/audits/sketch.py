"""Building a level piece by piece, and then turning and numbering it at random."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from random import Random

from planner.puzzle.board import DIRECTIONS, Board, Cell
from planner.puzzle.box import Shape, turned
from planner.puzzle.level import VIRUS, Level, Molecule

LARGEST_SHAPE = 6  # cells


class Sketch:
    """A level in the making, in which things are built to be pushed to the right."""

    def __init__(self, random: Random, cells: Iterable[Cell]) -> None:
        self.random = random
        self.cells = set(cells)
        self.pieces: list[Shape] = []
        self.free = set(self.cells)

    def put(self, cells: Iterable[Cell]) -> bool:
        """Whether it fits."""
        piece = tuple(cells)
        if fits := self.free.issuperset(piece):
            self.pieces.append(piece)
            self.free.difference_update(piece)
        return fits

    def put_on(self, shape: Shape, cell: Cell) -> bool:
        """Put a shape down so that it covers the cell."""
        handles = self.random.sample(shape, len(shape))
        return any(self.put(moved(shape, cell[0] - x, cell[1] - y)) for x, y in handles)

    def scatter(self, shapes: Iterable[Shape], *, touching: bool = False) -> None:
        """Put shapes down anywhere, or against the pieces so far.

        One that does not fit is left out.
        """
        for shape in shapes:
            beside = {d.ahead(c) for piece in self.pieces for c in piece for d in DIRECTIONS}
            allowed = (self.free & beside) if touching and beside else self.free
            places = sorted(allowed)
            self.random.shuffle(places)
            for cell in places:
                if self.put_on(shape, cell):
                    break

    def shapes(self, count: int, largest: int = LARGEST_SHAPE) -> list[Shape]:
        """Random shapes. Small ones are likelier. Half the time, all are joined by their sides."""
        steps = [d.value for d in DIRECTIONS]
        if self.random.random() < 0.5:
            steps += product((-1, 1), (-1, 1))
        sizes = [min(self.random.choices(range(1, largest + 1), k=2)) for _ in range(count - 1)]
        return [self._shape(size, steps) for size in [largest, *sizes]]

    def level(self, exit_for_the_first: Cell | None = None) -> Level:
        """The sketch as a level, with dead cells and an exit that is often near the Virus.

        The Virus is any piece, unless an exit is given for the first.
        """
        random = self.random
        quarters = random.randrange(4)
        pieces = random.sample(self.pieces, len(self.pieces))
        dead = random.sample(sorted(self.free), min(len(self.free), random.randrange(4)))
        near = {d.ahead(cell) for cell in pieces[VIRUS] for d in DIRECTIONS} - {*pieces[VIRUS]}
        rim = {d.ahead(cell) for cell in self.cells for d in DIRECTIONS} - self.cells
        exits = near.difference(dead) if random.random() < 0.3 else set()
        if exit_for_the_first:
            pieces = self.pieces
            dead = []
            exits = {exit_for_the_first}
        (exit_cell,) = turned([random.choice(sorted(exits or rim))], quarters)
        ids = [VIRUS, *sorted(random.sample(range(1, len(pieces) + 3), len(pieces) - 1))]
        molecules = map(Molecule, ids, [turned(piece, quarters) for piece in pieces])
        board = Board(frozenset(turned(self.cells, quarters)), exit_cell)
        return _in_the_corner(Level(tuple(molecules), frozenset(turned(dead, quarters)), board))

    def _shape(self, size: int, steps: list[Cell]) -> Shape:
        cells = [(0, 0)]
        while len(cells) < size:
            x, y = self.random.choice(cells)
            dx, dy = self.random.choice(steps)
            if (x + dx, y + dy) not in cells:
                cells.append((x + dx, y + dy))
        return tuple(cells)


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Shape:
    return tuple((x + dx, y + dy) for x, y in cells)


def _in_the_corner(level: Level) -> Level:
    """The level with coordinates from 0, as people write them."""
    dx, dy = (-min(axis) for axis in zip(*level.board.cells, strict=True))
    molecules = tuple(Molecule(each.id, moved(each.cells, dx, dy)) for each in level.molecules)
    (exit_cell,) = moved([level.board.exit], dx, dy)
    board = Board(frozenset(moved(level.board.cells, dx, dy)), exit_cell)
    return Level(molecules, frozenset(moved(level.dead, dx, dy)), board)
