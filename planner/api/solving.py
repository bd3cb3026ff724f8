"""Solving levels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from numbers import Integral
from sys import maxsize
from typing import TYPE_CHECKING, Literal

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.plans import PlanLike, winning_plan
from planner.formats.levels import LevelLike, as_level, label_of
from planner.methods.contract import Status
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import require_win
from planner.running.executor import Executor
from planner.running.tasks import Limits, Task, Watcher
from planner.solving.batch import LevelBatch
from planner.solving.result import Result
from planner.solving.table import MethodLike, resolve, with_options
from planner.solving.umpire import Terms
from planner.wording.stops import OUT_OF_RESOURCES

if TYPE_CHECKING:
    from planner.methods.sat.options import EncodingLike

Gap = int | Literal["any"] | None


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


class MethodRunner:
    """A method with its limits, which are checked before any level is read."""

    def __init__(
        self,
        method: MethodLike = "sat",
        *,
        solver: str | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        timeout_with_plan: float | None = None,
        memory_mib: int | None = DEFAULT_MEMORY_MIB,
        watcher: Watcher | None = None,
    ) -> None:
        self.method = resolve(method, solver)
        self._executor = Executor(Limits(timeout, memory_mib, timeout_with_plan), watcher, jobs)

    def solve_all(
        self,
        levels: Sequence[tuple[str, Level]],
        *,
        cross_check: bool = False,
        gap: Gap = None,
        plan: Plan | None = None,
        polish: bool = True,
        confirm: bool = True,
    ) -> Iterator[Result]:
        """One result a level, in order. Ctrl-C yields those that have begun, and then goes on.

        With `confirm`, the default method checks a bound that rests on the user's code.
        """
        is_timed = self._executor.limits.seconds is not None
        terms = Terms(turns_in(gap), polish, is_timed, plan)
        second_method = resolve("bfs") if cross_check else None
        batch = LevelBatch(levels, self.method, second_method, terms, confirm=confirm)
        return batch.results_in_order(self._executor)

    def plans_as_short(
        self, level: Level, known: Plan, most: int
    ) -> tuple[list[Plan], bool | None]:
        """Up to `most`, the known one first, and whether those are all: None at a limit."""
        from planner.methods.sat.unrolling.all_plans import (
            other_plans,  # few commands need its encodings
        )

        task = Task("listing plans", partial(other_plans, level, known, most))
        outcome = self._executor.run_one(task)
        if outcome.stopped in OUT_OF_RESOURCES:
            return [known], None
        plans = [known, *outcome.required(task.name)]
        for plan in plans:
            require_win(level, plan)
        return plans[:most], len(plans) <= most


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


def turns_in(gap: Gap) -> float | None:
    if gap == "any":
        return inf
    if gap is not None and (isinstance(gap, bool) or not isinstance(gap, Integral) or gap < 0):
        raise InputError(f"gap is a whole number, 0 or more, or 'any', not {gap!r}")
    return gap
