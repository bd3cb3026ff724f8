"""The shapes of the board game's pieces."""

from __future__ import annotations

from collections.abc import Iterable

from planner.puzzle.board import Cell

Shape = tuple[Cell, ...]

VIRUS_SHAPE: Shape = ((0, 0), (1, 0))
GAME_ENZYMES: tuple[Shape, ...] = (
    ((0, 0), (1, 0)),
    ((0, 0), (1, 0), (1, 1)),
    ((0, 0), (1, 1)),
    ((0, 0), (1, 1)),
    ((0, 0), (1, 1), (2, 2)),
    ((0, 0), (1, 1), (2, 0)),
    ((0, 0), (1, 0), (2, 1)),
    ((0, 0), (1, 0), (2, -1)),
)


def normal(cells: Iterable[Cell]) -> Shape:
    """The cells in order, with the least cell at the origin."""
    ordered = sorted(cells)
    x0, y0 = ordered[0]
    return tuple((x - x0, y - y0) for x, y in ordered)


def turned(cells: Iterable[Cell], quarters: int = 1) -> Shape:
    """The cells turned about the origin, clockwise on the screen. A piece is never flipped."""
    for _ in range(quarters):
        cells = [(-y, x) for x, y in cells]
    return tuple(cells)


def orientations(shape: Shape) -> list[Shape]:
    return sorted({normal(turned(shape, quarters)) for quarters in range(4)})
