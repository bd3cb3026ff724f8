"""The default method: several SAT routes that share one lower bound.

Tight boards have few positions and long plans, which suits the frontier. Loose boards have many
positions and short plans, which suits the unrolled formula. The frontier goes first, and is cheap
to abandon once a layer grows wide. Then the routes take turns until one of them has the answer.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass

from planner.encodings.frontier import FrontierEncoding
from planner.methods import relaxation, sat_unrolled
from planner.methods.backends import require_pausable
from planner.methods.contract import Answer, Pausable, Progress, Status
from planner.methods.enumeration import Enumerator
from planner.methods.sat_frontier import Frontier
from planner.puzzle.level import Level

WIDE_LAYER = 600  # positions
PAUSE_AFTER = 500  # conflicts
TIME_SLICE = 0.02  # seconds
OVERTIME = 2.0  # seconds spent beyond the turn limit on showing that there is no plan at all


@dataclass
class _Route:
    work: Pausable[Answer | None]
    share: float  # of the time, relative to the others
    charged: float = 0.0


def run(
    level: Level,
    progress: Progress,
    *,
    solver: str = "auto",
    symmetry: bool = True,
    bound: int = 5000,
    refresh: bool = True,
    unroll: bool = True,
) -> Answer:
    """Frontier, unrolling and relaxed levels together; reports the route that answered."""
    lister, prover = ("minisat22", "cadical195") if solver == "auto" else (solver, solver)
    encoding = FrontierEncoding(level, symmetry=symmetry)

    def frontier() -> Frontier:
        return Frontier(Enumerator(encoding, lister, progress, refresh=refresh))

    def steps() -> Iterator[Answer | None]:
        narrow = frontier()
        enumeration = narrow.search(0, lister)
        for answer in _steps_of(enumeration):
            yield answer
            if narrow.widest_shelf > WIDE_LAYER:
                break
        routes = [_Route(frontier().search(bound, lister) if bound else enumeration, 1)]
        if unroll:
            routes.append(_Route(_unrolled(level, prover, progress), 1))
        if bound:
            routes.append(_Route(relaxation.refute(level, lister, progress), 0.1))
        yield from _take_turns(routes, progress)

    deadline = None
    for answer in steps():
        if answer:
            return answer
        if progress.exceeds(level):
            deadline = deadline or time.process_time() + OVERTIME
            if time.process_time() > deadline:
                break
    return Answer(Status.EXCEEDS_MAX_TURNS)


def check(*, solver: str, **_: object) -> None:
    if solver != "auto":
        require_pausable(solver)


def _unrolled(level: Level, solver: str, progress: Progress) -> Pausable[Answer | None]:
    formula = yield from sat_unrolled.unroll(level, progress, pruning=PRUNE)
    assert formula is not None  # only a relaxed bound can make it so
    planner = sat_unrolled.Incremental(formula, solver, progress, PAUSE_AFTER)
    answer = yield from sat_unrolled.deepen(planner)
    return None if answer.status is Status.EXCEEDS_MAX_TURNS else answer

PRUNE=False

def _steps_of(work: Pausable[Answer]) -> Iterator[Answer | None]:
    while True:
        try:
            next(work)
        except StopIteration as end:
            yield end.value
            return
        yield None


def _take_turns(routes: list[_Route], progress: Progress) -> Iterator[Answer | None]:
    """Give time to the route that has had least. Whoever last raised the bound pays a quarter."""
    leader = None
    while routes:
        route = min(routes, key=lambda route: route.charged)
        started, lower_bound = time.perf_counter(), progress.lower_bound
        try:
            while time.perf_counter() - started < TIME_SLICE:
                next(route.work)
        except StopIteration as end:
            routes.remove(route)
            yield end.value
        if progress.lower_bound > lower_bound:
            leader = route
        route.charged += (time.perf_counter() - started) / route.share / (4 if route is leader else 1)
        yield None
