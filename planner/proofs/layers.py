"""Writing `layers` evidence from what the explicit search has seen."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from pathlib import Path

from planner.methods.explicit.astar import Outcome
from planner.methods.explicit.bitboard import Space
from planner.puzzle.board import Cell
from planner.puzzle.level import Level


def write_layers(level: Level, space: Space, outcome: Outcome, folder: Path) -> tuple[int, ...]:
    """Write the evidence, and return the ids that its relaxed level keeps."""
    bound = outcome.bound
    if bound.kept:
        _write(level, space, bound.kept, bound.turns.items(), folder / "relaxed.txt")
    if not bound.hopeless:
        turns = inf if outcome.path is None else len(outcome.path) - 1
        expanded = [
            (position, depth)
            for position, depth in outcome.depths.items()
            if depth + bound.turns[position & bound.mask] < turns
        ]
        _write(level, space, list(range(len(level.ids))), expanded, folder / "layers.txt")
    return tuple(level.ids[index] for index in bound.kept)


class Anchors:
    """Turns a position of the search back into one anchor for each of some molecules."""

    def __init__(self, space: Space, indices: list[int]) -> None:
        self._anchor = {bit: min(cells) for bit, cells in space.cells.items()}
        # Bits come kind by kind, so the n-th lowest stands for the n-th molecule in that order.
        order = [index for members in space.kinds for index in members if index in indices]
        self._ranks = [order.index(index) for index in indices]

    def of(self, position: int) -> tuple[Cell, ...]:
        anchors = []
        while position:
            anchors.append(self._anchor[position & -position])
            position &= position - 1
        return tuple([anchors[rank] for rank in self._ranks])


def _write(
    level: Level, space: Space, indices: list[int], labelled: Iterable[tuple[int, int]], path: Path
) -> None:
    anchors = Anchors(space, indices)
    ids = " ".join(str(level.ids[index]) for index in indices)
    with path.open("w", encoding="ascii") as file:
        file.write(f"# a label, then the least cell of the molecules {ids}\n")
        for position, label in sorted(labelled, key=lambda entry: entry[1]):
            file.write(f"{label} {' '.join([f'{x},{y}' for x, y in anchors.of(position)])}\n")
