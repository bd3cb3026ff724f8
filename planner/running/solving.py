"""Solving levels: the one path that the API and the command line share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from planner.methods.contract import Status
from planner.methods.table import Method, resolve
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.child import Child
from planner.running.result import Result, cross_checked, judge
from planner.running.supervisor import DEFAULT_MEMORY_MIB, Limits, Watcher, supervise


def solve(
    level: Level,
    method: str = "sat",
    *,
    solver: str | None = None,
    max_turns: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    cross_check: bool = False,
) -> Result:
    """Find a shortest plan, or show that there is none.

    `method` may carry options, as in "sat-unrolled:encoding=cells". `max_turns` overrides the
    level's own limit. A limit reached gives Status.UNKNOWN; bad arguments raise InputError.
    """
    if not isinstance(level, Level):
        raise InputError("solve takes a Level: read one with load_level or parse_level")
    limits = checked_limits(timeout, memory_mib)
    if max_turns is not None:
        level = level.limited_to(max_turns)
    (result,) = solve_all([level], resolve(method, solver), limits, cross_check=cross_check)
    return result


def checked_limits(timeout: float | None, memory_mib: int | None) -> Limits:
    if any(limit is not None and not limit > 0 for limit in (timeout, memory_mib)):
        raise InputError("the time and memory limits must be above 0, or None")
    return Limits(timeout, memory_mib)


def solve_all(
    levels: Sequence[Level],
    method: Method,
    limits: Limits,
    *,
    jobs: int = 1,
    cross_check: bool = False,
    watch: Watcher | None = None,
) -> Iterator[Result]:
    """One result a level, in order. Ctrl-C yields up to the last that has begun, then goes on."""
    methods = [method, resolve("bfs")] if cross_check else [method]
    runs = [(index, side) for index in _schedule(levels, jobs) for side in range(len(methods))]
    tasks = [partial(methods[side].run, levels[index]) for index, side in runs]
    ended: dict[tuple[int, int], Result] = {}
    not_begun = Result(Status.UNKNOWN, method.label, stopped="interrupted")

    def result_of(index: int) -> Result:
        first, second = (ended.get((index, side), not_begun) for side in (0, 1))
        return cross_checked(first, second) if cross_check else first

    def watch_by_level(running: dict[int, Child]) -> None:
        if watch:
            watch({runs[n][0]: child for n, child in reversed(running.items())})

    reported, jobs = 0, max(jobs, len(methods))
    try:
        for number, outcome in supervise(tasks, limits, jobs, watch_by_level, reuse=True):
            index, side = runs[number]
            ended[index, side] = judge(levels[index], methods[side].label, outcome)
            while all((reported, side) in ended for side in range(len(methods))):
                reported += 1
                yield result_of(reported - 1)
    except KeyboardInterrupt:
        yield from map(result_of, range(reported, max(ended, default=(-1, 0))[0] + 1))
        raise


def _schedule(levels: Sequence[Level], jobs: int) -> list[int]:
    """In order, but the last few with the most molecules first, so that no core ends up alone."""
    tail = max(0, len(levels) - 4 * jobs) if jobs > 1 else len(levels)
    largest_first = sorted(range(tail, len(levels)), key=lambda index: -len(levels[index].ids))
    return [*range(tail), *largest_first]
