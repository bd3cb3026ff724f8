"""The three sources of levels. Each gives its levels with their fewest turns, if it knows them."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from random import Random

from planner.formats.ranges import Span, as_range
from planner.generators.climbing import TURN_LIMIT, make_level
from planner.generators.dense import dense_levels
from planner.generators.request import Request
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, LimitReached, Limits, Task, Watcher

SOURCES = ("random", "census", "dense")
DENSE_SIDE = 12
DENSE_FILL = 55


def census_set(request: Request, count: int, seed: int) -> list[tuple[Level, int]]:
    from planner.censuses.results import Sample

    if request != Request(request.turns):
        raise InputError("census levels are chosen by --turns, --count and --seed alone")
    drawn = Sample.shipped().draw(request.turns, count, Random(seed))
    return [(level.limited_to(max(TURN_LIMIT, fewest)), fewest) for level, fewest in drawn]


def dense_set(
    request: Request, count: int, seed: int, side: Span | None, fill: Span | None
) -> list[tuple[Level, None]]:
    if request != Request(range(10, 101)):
        raise InputError("dense levels are made from --side, --fill, --count and --seed alone")
    sides = as_range(DENSE_SIDE if side is None else side, least=0)
    fills = as_range(DENSE_FILL if fill is None else fill, least=0)
    return [(level, None) for level in dense_levels(sides, fills, count, seed)]


def random_set(
    request: Request, count: int, seed: int, timeout: float, watcher: Watcher | None
) -> Iterator[tuple[Level, int]]:
    deadline = time.perf_counter() + timeout
    taken: set[Level] = set()
    for number in range(1, count + 1):
        work = partial(make_level, request, f"{seed} {number}", taken)
        seconds_left = max(deadline - time.perf_counter(), 0.001)
        executor = Executor(Limits(seconds_left, DEFAULT_MEMORY_MIB), watcher)
        outcome = executor.run_one(Task(f"level {number} of {count}", work))
        try:
            level, turns = outcome.required(f"level {number} of {count}")
        except LimitReached as limit:
            advice = "widen --turns, change the molecules, or raise --timeout"
            raise LimitReached(f"{limit}; made {len(taken)} of {count} levels; {advice}") from None
        taken.add(level)
        yield level, turns
