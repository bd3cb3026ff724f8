"""Listing the shortest plans: the models of the formula for the fewest turns, one by one."""

from __future__ import annotations

from planner.methods.pausing import finish
from planner.methods.progress import Progress
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.puzzle.level import Level, Plan


def other_plans(level: Level, known: Plan, most: int, progress: Progress) -> list[Plan]:
    """List up to `most` other plans as short as a shortest one.

    Twins stay unsorted, to keep their ids.
    """
    if not known:
        return []
    probing = ProbingPlanner(level, progress, ProbingOptions(twins=False))
    probing.reach(len(known))
    for horizon in range(1, len(known)):  # the lemmas come cheaper on the way up
        finish(probing.plan_within(horizon))
    probing.forbid(known)
    found: list[Plan] = []
    while len(found) < most and (plan := finish(probing.plan_within(len(known)))):
        found.append(plan)
        probing.forbid(plan)
    return found
