"""Running a method on levels, under limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING, Literal

from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import require_win
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Task, Watcher
from planner.solving.batch import LevelBatch
from planner.solving.monitor import RunOptions
from planner.solving.result import Result
from planner.solving.table import MethodLike, resolve
from planner.wording.stops import OUT_OF_RESOURCES

if TYPE_CHECKING:
    pass

Gap = int | Literal["any"] | None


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
        """Solve the levels, and yield their results in order.

        Ctrl-C yields those that have begun, and then goes on.

        With `confirm`, the default method checks a bound that rests on the user's code.
        """
        is_timed = self._executor.limits.seconds is not None
        run_options = RunOptions(turns_in(gap), polish, is_timed, plan)
        second_method = resolve("bfs") if cross_check else None
        batch = LevelBatch(levels, self.method, second_method, run_options, confirm=confirm)
        return batch.results_in_order(self._executor)

    def plans_as_short(
        self, level: Level, known: Plan, most: int
    ) -> tuple[list[Plan], bool | None]:
        """List up to `most` shortest plans, the known one first.

        It also says whether those are all, which is None at a limit.
        """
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


def turns_in(gap: Gap) -> float | None:
    if gap == "any":
        return inf
    if gap is not None and (isinstance(gap, bool) or not isinstance(gap, Integral) or gap < 0):
        raise InputError(f"gap is a whole number, 0 or more, or 'any', not {gap!r}")
    return gap
