"""Solving several levels side by side, and giving their results in order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from planner.methods.contract import Route, Status
from planner.methods.log import log
from planner.methods.progress import Progress
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import require_win
from planner.running.executor import Executor
from planner.running.tasks import Outcome, Task, Watcher
from planner.solving import confirming
from planner.solving.idle import idle_option_remarks
from planner.solving.judging import judge
from planner.solving.monitor import RunOptions
from planner.solving.result import Result, cross_checked
from planner.solving.slides import with_few_slides
from planner.solving.table import Method, resolve
from planner.wording.stops import Stop

REORDERED_PER_JOB = 4  # levels, at the end of the list


class _Role(Enum):
    """What a run is for."""

    ANSWER = auto()
    CROSS_CHECK = auto()
    CONFIRMATION = auto()  # of a bound that rests on the user's code


class _LevelRun(NamedTuple):
    number: int  # of its level in the batch
    role: _Role
    method: Method
    level: Level  # as the method gets it


class LevelBatch:
    """The runs on several levels. A `second_method` runs beside the first, as a cross-check."""

    def __init__(
        self,
        named_levels: Sequence[tuple[str, Level]],
        method: Method,
        second_method: Method | None,
        run_options: RunOptions,
        *,
        confirm: bool,
    ) -> None:
        self._names = [name for name, _ in named_levels]
        self._levels = [level for _, level in named_levels]
        self._method = method
        self._second_method = second_method
        self._run_options = run_options
        self._confirm = confirm
        self._tasks: list[Task] = []
        self._runs: list[_LevelRun] = []  # one for each task
        self._due = [0 for _ in named_levels]  # runs that have not ended
        self._ended: list[dict[_Role, Result]] = [{} for _ in named_levels]

    def results_in_order(self, executor: Executor) -> Iterator[Result]:
        watcher = executor.watcher or Watcher()
        for text in idle_option_remarks(self._method, self._levels):
            watcher.remark(text)
        jobs = executor.local_capacity
        for index in _order_of_work(self._levels, jobs):
            self._add_first_runs(index)
        executor = replace(executor, jobs=max(jobs, 2 if self._second_method else 1))
        reported = 0
        try:
            for number, outcome in executor.run(self._tasks):
                result = self._note_end(self._runs[number], outcome)
                for line in (result.traceback or "").splitlines():
                    watcher.remark(line)
                while reported < len(self._levels) and not self._due[reported]:
                    reported += 1
                    yield self._result_of(reported - 1)
        except KeyboardInterrupt:
            begun = [index for index, results in enumerate(self._ended) if results]
            yield from map(self._result_of, range(reported, max(begun, default=-1) + 1))
            raise

    def _add_first_runs(self, index: int) -> None:
        name = self._names[index]
        level = self._levels[index]
        self._add(name, _LevelRun(index, _Role.ANSWER, self._method, level), self._run_options)
        if self._second_method:  # it finds a plan of its own
            run = _LevelRun(index, _Role.CROSS_CHECK, self._second_method, level)
            self._add(name, run, self._run_options._replace(plan=None))

    def _add_confirmation(self, index: int, result: Result) -> None:
        name = f"{self._names[index]}: checking the bound"
        level = confirming.below_the_bound(self._levels[index], result)
        run = _LevelRun(index, _Role.CONFIRMATION, resolve(confirming.METHOD), level)
        seconds = max(confirming.LEAST_SECONDS, result.seconds)
        self._add(name, run, RunOptions(timed=True), seconds)

    def _add(
        self, name: str, run: _LevelRun, run_options: RunOptions, seconds: float | None = None
    ) -> None:
        self._tasks.append(
            Task(name, partial(run.method.run, run.level, run_options=run_options), seconds)
        )
        self._runs.append(run)
        self._due[run.number] += 1

    def _note_end(self, run: _LevelRun, outcome: Outcome) -> Result:
        index, role, method, level = run
        if role is _Role.ANSWER:
            _keep_given_plan(outcome.progress, self._run_options.plan)
        log_route_times(self._names[index], outcome.progress.route_seconds, method.label)
        result = judge(level, method.label, outcome, method.programs)
        if role is _Role.ANSWER:
            result = confirming.unconfirmed(result, method)
            if result.rests_on and self._confirm and not result.error:
                self._add_confirmation(index, result)
        self._ended[index][role] = result
        self._due[index] -= 1
        return result

    def _result_of(self, index: int) -> Result:
        level = self._levels[index]
        ended = self._ended[index]
        not_begun = Result(Status.UNKNOWN, self._method.label, stopped=Stop.INTERRUPTED.value)
        result = ended.get(_Role.ANSWER, not_begun)
        if self._run_options.polish:
            result = _with_few_slides(level, result)
        if self._second_method:
            result = cross_checked(result, ended.get(_Role.CROSS_CHECK, not_begun))
        if check := ended.get(_Role.CONFIRMATION):
            result = confirming.confirmed(level, result, check)
        return result


def _keep_given_plan(progress: Progress, plan: Plan | None) -> None:
    """Make the given plan the best one, if a limit came before the method looked at it."""
    if plan is not None and progress.best_plan is None:
        progress.best_plan = plan
        progress.upper_bound_from = Route.GIVEN


def log_route_times(name: str, seconds: Mapping[str | None, float], whole: str) -> None:
    """Log the time of each route. What no route has taken goes by the name of the `whole`."""
    longest_first = sorted(seconds, key=seconds.__getitem__, reverse=True)
    times = [f"{route or whole} {seconds[route]:.2f} s" for route in longest_first]
    log(name, f"time by route: {', '.join(times)}")


def _order_of_work(levels: Sequence[Level], jobs: int) -> list[int]:
    """The order in which to begin the levels.

    Among the last few, those with the most molecules go first, so that no core ends up alone.
    """
    if jobs == 1:
        return list(range(len(levels)))
    in_order = max(0, len(levels) - REORDERED_PER_JOB * jobs)
    largest_first = sorted(range(in_order, len(levels)), key=lambda index: -len(levels[index].ids))
    return [*range(in_order), *largest_first]


def _with_few_slides(level: Level, result: Result) -> Result:
    if not result.best_plan:
        return result
    plan = with_few_slides(level, result.best_plan)
    require_win(level, plan)
    return replace(result, best_plan=plan, plan=plan if result.plan else None)
