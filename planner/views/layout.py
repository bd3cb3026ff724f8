"""What every picture shares: where a cell goes, which cells are joined, and the colours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product
from math import inf

from planner.formats.levels.drawings import tray_place
from planner.puzzle.board import Cell
from planner.puzzle.level import VIRUS, Molecule

_VIRUS_COLOUR = "#d7263d"
_ENZYME_COLOURS = (
    *("#56b4e9", "#e69f00", "#3cb88f", "#f0e442", "#cc79a7"),
    *("#8f9cf0", "#a6d854", "#c9a27e", "#7fdbda"),
)
_SPARE_COLOURS = ("#f2f2f2", "#c58af9", "#ffb3a1")  # for a board with more enzymes than that


def place(cell: Cell, view: str) -> Cell:
    return tray_place(cell) if view == "tray" else cell


def colour(molecule_id: int) -> str:
    if molecule_id == VIRUS:
        return _VIRUS_COLOUR
    return _ENZYME_COLOURS[(molecule_id - 1) % len(_ENZYME_COLOURS)]


def colours(molecules: Sequence[Molecule]) -> dict[int, str]:
    """The colour of each id.

    The first ids keep their own, and each other takes the one that is farthest away.

    Molecules that merely differ from their neighbours would meet their like after a move or two.
    """
    chosen: dict[int, str] = {}
    cells_in: dict[str, list[Cell]] = {each: [] for each in (*_ENZYME_COLOURS, *_SPARE_COLOURS)}

    def distance(molecule: Molecule, shade: str) -> float:
        return min(map(_squared_length, product(molecule.cells, cells_in[shade])), default=inf)

    for molecule in sorted(molecules, key=lambda molecule: molecule.id):
        if molecule.id <= len(_ENZYME_COLOURS):
            shade = colour(molecule.id)
        else:
            shade = max(cells_in, key=partial(distance, molecule))
        chosen[molecule.id] = shade
        if molecule.id != VIRUS:
            cells_in[shade] += molecule.cells
    return chosen


def bonds(cells: tuple[Cell, ...]) -> Iterator[tuple[Cell, Cell]]:
    """The fewest, shortest links that join all of a molecule's cells."""
    part = {cell: cell for cell in cells}
    for first, second in sorted(combinations(cells, 2), key=_squared_length):
        joining = part[first]
        joined = part[second]
        if joining != joined:
            part = {cell: joined if label == joining else label for cell, label in part.items()}
            yield first, second


def _squared_length(pair: tuple[Cell, Cell]) -> int:
    (x, y), (u, v) = pair
    return (x - u) ** 2 + (y - v) ** 2
