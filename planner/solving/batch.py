"""Solving several levels side by side, and giving their results in order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from planner.methods.contract import LOGGER, Status
from planner.puzzle.level import Level
from planner.puzzle.rules import require_win
from planner.running.executor import Executor
from planner.running.local import sensible_jobs
from planner.running.tasks import Task, Watcher
from planner.solving.idle import idle_option_remarks
from planner.solving.judging import judge
from planner.solving.result import Result, cross_checked
from planner.solving.slides import with_few_slides
from planner.solving.table import Method
from planner.solving.umpire import Terms
from planner.wording.stops import Stop

REORDERED_PER_JOB = 4  # levels, at the end of the list


def results_in_order(
    named_levels: Sequence[tuple[str, Level]],
    method: Method,
    second_method: Method | None,
    terms: Terms,
    executor: Executor,
) -> Iterator[Result]:
    """A `second_method` runs beside the first, as a cross-check."""
    names = [name for name, _ in named_levels]
    levels = [level for _, level in named_levels]
    methods = [method, second_method] if second_method else [method]
    watcher = executor.watcher or Watcher()
    for text in idle_option_remarks(method, levels):
        watcher.remark(text)
    jobs = executor.jobs or sensible_jobs(executor.limits)
    runs = [(index, side) for index in _order_of_work(levels, jobs) for side in range(len(methods))]
    terms_of = [terms, terms._replace(plan=None)]  # the cross-check finds a plan of its own
    tasks = [
        Task(names[index], partial(methods[side].run, levels[index], terms=terms_of[side]))
        for index, side in runs
    ]
    ended: list[dict[int, Result]] = [{} for _ in levels]  # by the method's place in `methods`
    not_begun = Result(Status.UNKNOWN, method.label, stopped=Stop.INTERRUPTED.value)

    def result_of(index: int) -> Result:
        result = ended[index].get(0, not_begun)
        if terms.polish:
            result = _with_few_slides(levels[index], result)
        return cross_checked(result, ended[index].get(1, not_begun)) if second_method else result

    reported = 0
    try:
        for number, outcome in replace(executor, jobs=max(jobs, len(methods))).run(tasks):
            index, side = runs[number]
            log_route_times(names[index], outcome.progress.route_seconds, methods[side].label)
            result = judge(levels[index], methods[side].label, outcome, methods[side].programs)
            ended[index][side] = result
            for line in (result.traceback or "").splitlines():
                watcher.remark(line)
            while reported < len(levels) and len(ended[reported]) == len(methods):
                reported += 1
                yield result_of(reported - 1)
    except KeyboardInterrupt:
        last_begun = max((index for index, results in enumerate(ended) if results), default=-1)
        yield from map(result_of, range(reported, last_begun + 1))
        raise


def log_route_times(name: str, seconds: Mapping[str | None, float], whole: str) -> None:
    """What no route has taken goes by the name of the `whole`."""
    longest_first = sorted(seconds, key=seconds.__getitem__, reverse=True)
    times = [f"{route or whole} {seconds[route]:.2f} s" for route in longest_first]
    LOGGER.info("%s: time by route: %s", name, ", ".join(times))


def _order_of_work(levels: Sequence[Level], jobs: int) -> list[int]:
    """In order, but the last few with the most molecules first, so that no core ends up alone."""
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
