"""The seeded levels of an audit. Long chains, wide fans and cycles are too rare to wait for, so
each kind of scene builds one, and is then turned and numbered at random."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from random import Random

from planner.audits.sketch import LARGEST_SHAPE, Sketch, moved
from planner.puzzle.board import STANDARD_BOARD, Board, Cell
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE, Shape, turned
from planner.puzzle.level import Level, Molecule

LONGEST_CHAIN = 16  # molecules
LONGEST_CYCLE = 9

_SINGLE: Shape = ((0, 0),)
_SMALL_SHAPES: tuple[Shape, ...] = (_SINGLE, _SINGLE, ((0, 0), (1, 1)), ((0, 0), (2, 0)))
_KNOTS: tuple[list[Shape], ...] = (  # molecules that push each other in a cycle
    [((0, 0), (1, 1)), ((1, 0), (0, 1))],
    [((0, 0), (1, 2)), ((1, 0), (0, 1)), ((1, 1), (0, 2))],
    [((0, 0), (2, 0)), ((1, 0),)],
    [((0, 0), (0, 1), (1, 1), (2, 1), (2, 0)), ((1, 0),)],
)


def small(random: Random) -> Level:
    """A scene of up to eight molecules, as in the board game, on the game's own board."""
    board = random.choice([STANDARD_BOARD, Board.diamond(2), Board(_rectangle(5, 4), (-1, 1))])
    sketch = Sketch(random, board.cells)
    virus = random.choice([VIRUS_SHAPE, _SINGLE])
    places = sorted(board.cells)
    if random.random() < 0.4:
        places = places[:4]  # by the exit
    while not sketch.put_on(virus, random.choice(places)):
        pass
    if random.random() < 0.4:
        _put_knot(sketch)
    enzymes = random.choices([*_SMALL_SHAPES, *GAME_ENZYMES], k=random.randrange(5))
    sketch.scatter(turned(shape, random.randrange(4)) for shape in enzymes)
    dead = random.sample(sorted(sketch.free), min(len(sketch.free), random.randrange(3)))
    molecules = [Molecule(id_, piece) for id_, piece in enumerate(sketch.pieces)]
    return Level(tuple(molecules), frozenset(dead), board)


def chain(random: Random) -> Level:
    """A scene in which each molecule lies right before the last, with little room at the end."""
    length = random.randint(5, LONGEST_CHAIN)
    sketch = Sketch(random, _rectangle(3 * length, 3))
    ahead = (0, 1)
    for shape in sketch.shapes(length, largest=random.choice([1, 2, 2])):
        if not sketch.put_on(shape, ahead):
            sketch.put([ahead])
        x, y = max(sketch.pieces[-1])
        ahead = x + 1, y
    sketch.cells &= _rectangle(ahead[0] + random.randint(1, 2), 3)
    sketch.free &= sketch.cells
    return sketch.level()


def fan(random: Random) -> Level:
    """A bar with a molecule before each of its cells, and more before some of those."""
    width = random.randint(3, LARGEST_SHAPE)
    sketch = Sketch(random, _rectangle(random.randint(5, 6), width + 1))
    sketch.put((1, y) for y in range(width))
    for y in range(width):
        for x in range(2, random.randint(3, 4)):
            sketch.put([(x, y)])
    sketch.put([(0, random.randrange(width + 1))])
    return sketch.level()


def cycle(random: Random) -> Level:
    """A ring in which each molecule pushes the next, and bystanders that could be chosen."""
    length = random.randint(2, LONGEST_CYCLE)
    sketch = Sketch(random, _rectangle(5, length + 2))
    for y in range(length):
        sketch.put([(1, y), (2, (y + 1) % length)])
    sketch.put([(0, length + 1)])
    sketch.scatter(sketch.shapes(random.randint(1, 5), largest=2))
    return sketch.level()


def crowd(random: Random) -> Level:
    """A dozen molecules or more, with little room."""
    side = random.randint(6, 8)
    sketch = Sketch(random, _rectangle(side, side))
    _put_knot(sketch)
    largest = random.choice([2, 3, LARGEST_SHAPE])
    for shape in sketch.shapes(side * side, largest):
        if len(sketch.free) > 2 * side:
            sketch.scatter([shape])
    return sketch.level()


def spacious(random: Random) -> Level:
    """A scene on a board up to the largest, with molecules that start against each other."""
    side = random.choice([10, 11, 12, 14, 16, 20])
    sketch = Sketch(random, _rectangle(side, side))
    _put_knot(sketch)
    # Clauses about pairs grow with the square of the molecules, so larger boards get fewer.
    sketch.scatter(sketch.shapes(130 // side), touching=True)
    return sketch.level()


def tight(random: Random) -> Level:
    """A scene with so few positions that all can be listed."""
    sketch = Sketch(random, _rectangle(random.randint(3, 5), random.randint(3, 4)))
    sketch.scatter(sketch.shapes(random.randint(3, 5), largest=random.choice([2, 3])))
    return sketch.level()


def gate(random: Random) -> Level:
    """A scene in which molecules bar a corridor.

    One push of a bar clears them all away, but takes their place.
    """
    width = random.randint(2, 4)
    sketch = Sketch(random, {*_rectangle(3, width), (1, -1), (1, width)})
    sketch.put([(1, width)])
    sketch.put((0, y) for y in range(width))
    for y in range(width):
        sketch.put([(1, y)])
    return sketch.level(exit_for_the_first=(1, -1) if random.random() < 0.3 else None)


Scene = Callable[[Random], Level]

# In turn. Small levels are quick, and show most faults.
SCENES: tuple[Scene, ...] = (
    *(small, small, chain, small, small, cycle, small, small, fan, small, small, crowd),
    *(small, small, chain, small, small, cycle, small, small, fan, small, small, small, spacious),
)
LAYOUTS: tuple[Scene, ...] = (small, tight, small, tight, gate)  # whose positions are listed


def _put_knot(sketch: Sketch) -> None:
    knot = sketch.random.choice(_KNOTS)
    quarters = sketch.random.randrange(4)
    for x, y in sketch.random.sample(sorted(sketch.cells), len(sketch.cells)):
        pieces = [moved(turned(shape, quarters), x, y) for shape in knot]
        if all(map(sketch.free.issuperset, pieces)):
            for piece in pieces:
                sketch.put(piece)
            return


def _rectangle(width: int, height: int) -> frozenset[Cell]:
    return frozenset(product(range(width), range(height)))
