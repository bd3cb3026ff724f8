"""Solving levels: the one path that the API and the command line share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from planner.methods.table import Method, resolve
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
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
    """One result a level, in order. Ctrl-C yields those that have begun, then goes on."""
    methods = [method, resolve("bfs")] if cross_check else [method]
    runs = [(level, each) for level in levels for each in methods]
    tasks = [partial(each.run, level) for level, each in runs]
    ended: dict[int, Result] = {}
    first = 0
    for number, outcome in supervise(tasks, limits, max(jobs, len(methods)), watch, reuse=True):
        level, each = runs[number]
        ended[number] = judge(level, each.label, outcome)
        while all(first + offset in ended for offset in range(len(methods))):
            yield cross_checked(ended[first], ended[first + 1]) if cross_check else ended[first]
            first += len(methods)
