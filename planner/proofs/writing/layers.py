"""Writing `layers` evidence, from the positions that the explicit search has seen."""

from __future__ import annotations

import time
from collections.abc import Iterable
from math import inf
from pathlib import Path
from typing import NamedTuple

from planner.methods.explicit import search
from planner.methods.explicit.astar import Exploration, shortest_path, unsolvable_relaxation
from planner.methods.explicit.bitboard import Space
from planner.methods.progress import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.checking import checked
from planner.puzzle.level import Level

CHEAP_POSITIONS = 300_000  # beyond this, a list of them is no longer the cheap evidence


class ListingLimits(NamedTuple):
    """The search stops at the first bound above `certified` after so many `seconds`."""

    certified: float
    seconds: float
    most_positions: float


class _FarEnough(Exception):
    """Ends the search, with a bound and the exploration that shows it."""


def write(
    level: Level, limits: ListingLimits, is_locked_in: bool, draft: Path, progress: Progress
) -> Claim | None:
    """Write and check the evidence, or return None if the positions are too many.

    `is_locked_in` says that a relaxed level has no plan.
    """
    progress.route = "listing"
    space = search.space_of(level, merge=True)
    count = search.reporter(level, progress)
    deadline = time.perf_counter() + limits.seconds

    def report(lower_bound: int, so_far: Exploration) -> None:
        count(lower_bound, so_far)
        if lower_bound > limits.certified and time.perf_counter() > deadline:
            raise _FarEnough(lower_bound, so_far)

    bound: int | None = None
    explored: Exploration | None
    try:
        if is_locked_in and (database := unsolvable_relaxation(space, inf)):
            explored = Exploration(None, {}, database)
        else:
            explored = shortest_path(space, report, max_positions=limits.most_positions)
    except _FarEnough as reached:
        bound, explored = reached.args
    if explored and explored.path:
        bound = len(progress.found(search.plan_of(level, space, explored)))
    if not explored or bound == 0:
        return None
    kept = _write_evidence(level, space, explored, bound or inf, draft)
    return checked(Claim.of_bound(bound, "layers", kept=kept), draft, progress)


def _write_evidence(
    level: Level, space: Space, explored: Exploration, turns: float, folder: Path
) -> tuple[int, ...]:
    """Write the lists which show that no plan has fewer turns.

    Returns the ids in the relaxed level.
    """
    database = explored.database
    if database.kept:
        _write(level, space, database.kept, database.turns.items(), folder / "relaxed.txt")
    if not database.is_unsolvable:
        expanded = [
            (position, depth)
            for position, depth in explored.depths.items()
            if depth + database.turns[position & database.mask] < turns
        ]
        _write(level, space, list(range(len(level.ids))), expanded, folder / "layers.txt")
    return tuple(level.ids[index] for index in database.kept)


def _write(
    level: Level, space: Space, indices: list[int], labelled: Iterable[tuple[int, int]], path: Path
) -> None:
    ids = " ".join(str(level.ids[index]) for index in indices)
    least_cells = space.position_reader(indices)
    spelled = {(x, y): f"{x},{y}" for x, y in level.open_cells}
    with path.open("w", encoding="ascii", newline="") as file:
        file.write(f"# a label, then the least cell of the molecules {ids}\n")
        for position, label in sorted(labelled, key=lambda entry: entry[1]):
            cells = " ".join(map(spelled.__getitem__, least_cells(position)))
            file.write(f"{label} {cells}\n")
