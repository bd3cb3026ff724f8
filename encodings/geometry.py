"""Where a molecule fits. Nothing here knows that molecules push each other."""

from __future__ import annotations

from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.level import VIRUS, Level, Molecule

Placements = dict[Cell, tuple[Cell, ...]]  # anchor -> the cells covered


def placements(level: Level, molecule: Molecule) -> Placements:
    """Every place that the molecule could slide to if it were alone on the board."""
    open_cells = level.open_cells
    found = {molecule.anchor: molecule.cells}
    pending = [molecule.anchor]
    for anchor in pending:
        for direction in DIRECTIONS:
            neighbour = direction.ahead(anchor)
            if neighbour not in found and open_cells.issuperset(molecule.cells_at(neighbour)):
                found[neighbour] = molecule.cells_at(neighbour)
                pending.append(neighbour)
    return dict(sorted(found.items()))


def interchangeable(fits: list[Placements]) -> list[list[int]]:
    """Group molecules, by index, that can cover the same cells. The Virus stays alone, first."""
    groups: dict[object, list[int]] = {}
    for index, places in enumerate(fits):
        groups.setdefault(None if index == VIRUS else tuple(places.values()), []).append(index)
    return list(groups.values())
