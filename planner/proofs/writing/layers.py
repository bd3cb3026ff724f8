"""Writing `layers` evidence from what the explicit search has seen."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from pathlib import Path

from planner.methods.contract import Progress
from planner.methods.explicit.bitboard import Space
from planner.methods.explicit.search import space_of
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.solution import Solution
from planner.puzzle.level import Level


def write(solution: Solution, folder: Path, progress: Progress) -> Claim:
    level = solution.level
    explored = solution.searched
    space = space_of(level, merge=True)
    assert explored
    database = explored.database
    if database.kept:
        _write(level, space, database.kept, database.turns.items(), folder / "relaxed.txt")
    if not database.hopeless:
        turns = inf if explored.path is None else len(explored.path) - 1
        expanded = [
            (position, depth)
            for position, depth in explored.depths.items()
            if depth + database.turns[position & database.mask] < turns
        ]
        _write(level, space, list(range(len(level.ids))), expanded, folder / "layers.txt")
    return solution.claim("layers", kept=tuple(level.ids[index] for index in database.kept))


def _write(
    level: Level, space: Space, indices: list[int], labelled: Iterable[tuple[int, int]], path: Path
) -> None:
    ids = " ".join(str(level.ids[index]) for index in indices)
    with path.open("w", encoding="ascii", newline="") as file:
        file.write(f"# a label, then the least cell of the molecules {ids}\n")
        for position, label in sorted(labelled, key=lambda entry: entry[1]):
            cells = " ".join([f"{x},{y}" for x, y in space.anchors(position, indices)])
            file.write(f"{label} {cells}\n")
