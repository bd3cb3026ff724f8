"""Finding a level's answer, and writing the evidence for it."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.formats import records
from planner.formats.levels import as_file
from planner.formats.plans import format_plan
from planner.methods.contract import Answer, Progress, Route, Status
from planner.methods.explicit import search
from planner.methods.explicit.astar import (
    SMALL_LEVEL,
    Exploration,
    blockade,
    shortest_path,
)
from planner.proofs.trusted.claim import KINDS
from planner.proofs.writing import drat, layers, lrat
from planner.proofs.writing.solution import Solution
from planner.proofs.writing.wishes import AUTO, Wishes
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level
from planner.solving.table import resolve

WRITERS = {"layers": layers.write, "lrat": lrat.write, "drat": drat.write}

CHEAP_POSITIONS = 300_000  # beyond this, a list of them is no longer the cheap evidence
# If `sat` has answered by one of these, the positions are few enough after all.
_LISTING_ROUTES = (Route.FRONTIER, Route.BOUNDED_FRONTIER, Route.RELAXED)


def write_certificate(level: Level, wishes: Wishes, folder: Path, progress: Progress) -> Answer:
    """The answer's route is the kind of evidence. The level's turn limit plays no part."""
    name, text = as_file(level, "level")
    (folder / name).write_bytes(text.encode())
    solution = _solve(level.limited_to(None), wishes, progress)
    plan = solution.plan
    kind = wishes.kind
    (folder / "plan.txt").write_bytes(format_plan(plan or ()).encode())
    if kind == AUTO:
        kind = "layers" if solution.searched else "lrat"
    if plan is None and not KINDS[kind].shows_unsolvable:
        cause = f"a proof of kind {kind} cannot show 'unsolvable'; use --kind layers"
        raise InputError(f"no plan exists, and {cause}")
    is_won_already = plan == ()
    claim = solution.claim("none") if is_won_already else WRITERS[kind](solution, folder, progress)
    (folder / "claim.json").write_bytes(records.encode(claim).encode())
    return Answer(Status(claim.status), plan, claim.kind)


def _solve(level: Level, wishes: Wishes, progress: Progress) -> Solution:
    """By the explicit search, unless the level has too many positions to list them as evidence."""
    space = search.space_of(level, merge=True)
    report = search.reporter(level, progress)
    if wishes.kind == "layers":
        explored = shortest_path(space, report)
    elif is_large(level):  # a relaxed level would cost much there, and seldom help
        explored = shortest_path(space, report, relaxed_positions=0, max_positions=SMALL_LEVEL)
    else:
        explored = shortest_path(space, report, max_positions=CHEAP_POSITIONS)
    if explored is None:
        answer = resolve("sat").run(level, progress)
        if wishes.kind != AUTO or answer.route not in _LISTING_ROUTES:
            return Solution(level, answer.plan, None, wishes)
        if answer.route == Route.RELAXED and (locked_in := blockade(space, inf)):
            explored = Exploration(None, {}, locked_in)
        else:
            explored = shortest_path(space, report)
    assert explored
    plan = None if explored.path is None else search.plan_of(level, space, explored)
    return Solution(level, plan, explored, wishes)
