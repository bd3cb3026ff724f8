"""Where a molecule fits. Nothing here knows that molecules push each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist, inf

from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.level import VIRUS, Level, Molecule

Placements = dict[Cell, tuple[Cell, ...]]  # least cell -> the cells covered

# Molecules squared, times cells. The board game's levels stay below 2,200.
LARGE_ABOVE = 5000


def distances(
    level: Level,
    molecule: Molecule,
    reach: float = inf,
    admits: Callable[[Cell], bool] = lambda least_cell: True,
) -> dict[Cell, int]:
    """The steps to each placement, up to `reach`, if the molecule were alone on the board."""
    open_cells = level.open_cells
    shape = molecule.shape
    found = {molecule.least_cell: 0}
    pending = [molecule.least_cell]
    for least_cell in pending:
        if found[least_cell] >= reach:
            break
        for direction in DIRECTIONS:
            neighbour = direction.ahead(least_cell)
            if neighbour in found or not admits(neighbour):
                continue
            x, y = neighbour
            if all((x + dx, y + dy) in open_cells for dx, dy in shape):
                found[neighbour] = found[least_cell] + 1
                pending.append(neighbour)
    return dict(sorted(found.items()))


def placements(level: Level, molecule: Molecule) -> Placements:
    """Every place that the molecule could slide to if it were alone on the board."""
    return {least_cell: molecule.cells_at(least_cell) for least_cell in distances(level, molecule)}


def steps_to_exit(level: Level) -> int | None:
    """The steps that the Virus would need alone, so that no plan is shorter.

    None if it cannot get to the exit at all.
    """
    virus = level.molecules[VIRUS]
    exit_cell = level.board.exit
    found = distances(level, virus).items()
    return min((steps for at, steps in found if exit_cell in virus.cells_at(at)), default=None)


def links(shape: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
    """Pairs of cells that join a whole shape: each with the nearest before it."""
    return [
        (min(shape[:index], key=lambda other: dist(cell, other)), cell)
        for index, cell in enumerate(shape)
        if index
    ]


def can_interlock(shape: Sequence[Cell]) -> bool:
    """Whether molecules of this shape could push each other in a cycle.

    Shapes that are joined by their sides, with no gap in a row or a column, cannot: in any
    direction they can be put in an order in which none is right behind an earlier one.
    """
    return not _is_joined_by_sides(shape) or _has_gap(shape)


def _is_joined_by_sides(shape: Sequence[Cell]) -> bool:
    joined = [shape[0]]
    for cell in joined:  # grows as neighbours are found
        neighbours = [direction.ahead(cell) for direction in DIRECTIONS]
        joined += [other for other in neighbours if other in shape and other not in joined]
    return len(joined) == len(shape)


def _has_gap(shape: Sequence[Cell]) -> bool:
    """Whether some row or column is more than a single run of cells."""
    runs_across = sum((x - 1, y) not in shape for x, y in shape)
    runs_down = sum((x, y - 1) not in shape for x, y in shape)
    return runs_across > len({y for _, y in shape}) or runs_down > len({x for x, _ in shape})


def interchangeable(fits: list[Placements]) -> list[list[int]]:
    """Group molecules, by index, that can cover the same cells. The Virus stays alone, first."""
    groups: dict[object, list[int]] = {}
    for index, places in enumerate(fits):
        kind = None if index == VIRUS else tuple(places.values())
        groups.setdefault(kind, []).append(index)
    return list(groups.values())


def is_large(level: Level) -> bool:
    """Whether clauses about pairs of molecules would outnumber those about single ones."""
    return len(level.molecules) ** 2 * len(level.open_cells) > LARGE_ABOVE
