"""Solving levels."""

from __future__ import annotations

from dataclasses import dataclass
from sys import maxsize
from typing import TYPE_CHECKING

from planner.formats.levels import LevelLike, as_level, label_of
from planner.methods.contract import Status
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.running.tasks import DEFAULT_MEMORY_MIB, Watcher
from planner.solving.given_plans import PlanLike, winning_plan
from planner.solving.result import Result
from planner.solving.runner import Gap, MethodRunner
from planner.solving.table import MethodLike, resolve, with_options

if TYPE_CHECKING:
    from planner.methods.sat.options import EncodingLike


def solve(
    level: LevelLike,
    method: MethodLike = "sat",
    *,
    solver: str | None = None,
    encoding: EncodingLike | None = None,
    max_turns: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    cross_check: bool = False,
    gap: Gap = None,
    plan: PlanLike | None = None,
    polish: bool = True,
    watcher: Watcher | None = None,
) -> Result:
    """Find a shortest plan, or show that there is none.

    `method` may carry options, as in "sat-unrolled:encoding=cells"; `solver` and `encoding` are
    short for those two. A limit reached gives Status.UNKNOWN.
    With a `gap`, it stops at a `best_plan` that is at most so many turns above the lower bound.
    A `plan` to start from is replayed first.
    A bound from your own method, encoding or solver is checked with the default method.
    """
    loaded = as_level(level, max_turns)
    name = "solving" if isinstance(level, Level) else label_of(level)
    chosen = resolve(method, solver)
    if encoding is not None:
        chosen = with_options(chosen, encoding=encoding)
    runner = MethodRunner(chosen, jobs=1, timeout=timeout, memory_mib=memory_mib, watcher=watcher)
    first_plan = winning_plan(loaded, plan)
    (result,) = runner.solve_all(
        [(name, loaded)], cross_check=cross_check, gap=gap, plan=first_plan, polish=polish
    )
    return result


@dataclass(frozen=True)
class ShortestPlans:
    plans: list[Plan]  # none unless the result is optimal
    complete: bool | None  # whether those are all; None if a limit came first
    result: Result  # of finding the first


def shortest_plans(
    level: LevelLike,
    most: int | None = None,
    *,
    method: MethodLike = "sat",
    solver: str | None = None,
    max_turns: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> ShortestPlans:
    """List all the shortest plans, or up to `most`. The limits hold for solving and for listing."""
    if most is not None and most < 1:
        raise InputError(f"most is 1 or more, or None for all, not {most!r}")
    loaded = as_level(level, max_turns)
    result = solve(
        loaded, method, solver=solver, timeout=timeout, memory_mib=memory_mib, watcher=watcher
    )
    if result.plan is None:
        return ShortestPlans([], None if result.status is Status.UNKNOWN else True, result)
    runner = MethodRunner(timeout=timeout, memory_mib=memory_mib, watcher=watcher)
    plans, complete = runner.plans_as_short(loaded, result.plan, most or maxsize)
    return ShortestPlans(plans, complete, result)
