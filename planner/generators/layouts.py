"""Putting molecules and dead cells on a board at random. None stands for "it does not fit"."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from random import Random

from planner.generators.request import Request
from planner.puzzle.board import Board, Cell
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE, Shape, turned
from planner.puzzle.level import VIRUS, Level, Molecule


def varied(level: Level, request: Request, random: Random) -> Level | None:
    """Move one dead cell, or put one enzyme down again: turned, or in a new random shape."""
    index = random.randrange(len(level.molecules))
    if index == VIRUS:
        free = sorted(_free_cells(level) - {level.board.exit})
        if not level.dead or not free:
            return None
        revived = random.choice(sorted(level.dead))
        return replace(level, dead=(level.dead - {revived}) | {random.choice(free)})
    shape = _turned(level.molecules[index].shape, random)
    if request.shapes == "random":
        shape = _random_shape(random.choice(request.size), random)
    return scatter(level.keeping(i for i in range(len(level.ids)) if i != index), [shape], random)


def new_layout(request: Request, random: Random) -> Level | None:
    board = Board.diamond(request.radius)
    enzymes = random.choice(request.molecules) - 1
    if request.shapes == "game":
        shapes = [_turned(shape, random) for shape in random.sample(GAME_ENZYMES, enzymes)]
    else:
        shapes = [_random_shape(random.choice(request.size), random) for _ in range(enzymes)]
    inner = sorted(board.cells - {board.exit})
    dead = frozenset(random.sample(inner, random.choice(request.dead)))
    virus = _somewhere(VIRUS_SHAPE, set(inner) - dead, random)
    if virus is None:
        return None
    return scatter(Level((Molecule(0, virus),), dead, board), shapes, random)


def scatter(level: Level, shapes: list[Shape], random: Random) -> Level | None:
    molecules = list(level.molecules)
    free = _free_cells(level)
    ids = (id_ for id_ in count() if id_ not in level.ids)
    for shape in sorted(shapes, key=len, reverse=True):
        cells = _somewhere(shape, free, random)
        if cells is None:
            return None
        molecules.append(Molecule(next(ids), cells))
        free.difference_update(cells)
    return replace(level, molecules=tuple(molecules))


def _free_cells(level: Level) -> set[Cell]:
    return set(level.open_cells).difference(*[molecule.cells for molecule in level.molecules])


def _somewhere(shape: Shape, free: set[Cell], random: Random) -> Shape | None:
    places = [tuple((x + dx, y + dy) for dx, dy in shape) for x, y in sorted(free)]
    fitting = [cells for cells in places if free.issuperset(cells)]
    return random.choice(fitting) if fitting else None


def _turned(shape: Shape, random: Random) -> Shape:
    return turned(shape, random.randrange(4))


def _random_shape(size: int, random: Random) -> Shape:
    """A random shape. Each cell touches an earlier one, perhaps only at a corner."""
    cells = [(0, 0)]
    while len(cells) < size:
        x, y = random.choice(cells)
        cell = x + random.randint(-1, 1), y + random.randint(-1, 1)
        if cell not in cells:
            cells.append(cell)
    return tuple(cells)
