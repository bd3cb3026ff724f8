"""What every picture shares: where a cell goes, which cells are joined, and the colours."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from planner.formats.drawings import tray_place
from planner.puzzle.board import Cell
from planner.puzzle.level import VIRUS

_VIRUS_COLOUR = "#d7263d"
_ENZYME_COLOURS = (
    *("#56b4e9", "#e69f00", "#3cb88f", "#f0e442", "#cc79a7"),
    *("#8f9cf0", "#a6d854", "#c9a27e", "#7fdbda"),
)


def place(cell: Cell, view: str) -> Cell:
    return tray_place(cell) if view == "tray" else cell


def colour(molecule_id: int) -> str:
    if molecule_id == VIRUS:
        return _VIRUS_COLOUR
    return _ENZYME_COLOURS[(molecule_id - 1) % len(_ENZYME_COLOURS)]


def bonds(cells: tuple[Cell, ...]) -> Iterator[tuple[Cell, Cell]]:
    """The fewest, shortest links that join all of a molecule's cells."""
    part = {cell: cell for cell in cells}
    for first, second in sorted(combinations(cells, 2), key=_squared_length):
        joining, joined = part[first], part[second]
        if joining != joined:
            part = {cell: joined if label == joining else label for cell, label in part.items()}
            yield first, second


def _squared_length(pair: tuple[Cell, Cell]) -> int:
    (x, y), (u, v) = pair
    return (x - u) ** 2 + (y - v) ** 2
