"""The default method: several SAT routes that share one lower bound.

Tight boards have few positions and long plans, which suits the frontier. Loose boards have many
positions and short plans, which suits the unrolled formula. The frontier goes first, and is cheap
to abandon once a layer grows wide. Then the routes take turns until one of them has the answer.
"""

import time
from collections.abc import Iterator
from typing import Annotated

from planner.methods.contract import Answer, Pausable, Progress, Status
from planner.methods.declaration import declare
from planner.methods.sat import options
from planner.methods.sat.backends import PACKAGES, require_backend
from planner.methods.sat.enumeration import Lister
from planner.methods.sat.frontier import Frontier
from planner.puzzle.level import Level

WIDE_LAYER = 600  # positions
PAUSE_AFTER = 500  # conflicts
TIME_SLICE = 0.02  # seconds
LEADER_DISCOUNT = 4  # the route that last raised the bound gets this many times its share
OVERTIME = 2.0  # seconds spent beyond the turn limit on showing that there is no plan at all

Route = Pausable[Answer | None]  # None if it ends without an answer


def _check(*, solver: str, **_: object) -> None:
    if solver != "auto":
        require_backend(solver, pausing=True)


@declare(packages=PACKAGES, check=_check)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = "auto",
    symmetry: options.Symmetry = True,
    bound: options.Bound = 5000,
    refresh: options.Refresh = True,
    warm: options.Warm = True,
    unroll: Annotated[bool, "let the unrolled formula compete on wide levels"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """Frontier, unrolling and relaxed levels together; reports the route that answered."""
    listing, prover = ("minisat22", "cadical195") if solver == "auto" else (solver, solver)
    lister = Lister(progress, listing, symmetry, refresh, warm, seed)

    def new_frontier() -> Frontier:
        return Frontier(lister.enumerator(level))

    def steps() -> Iterator[Answer | None]:
        narrow = new_frontier()
        enumeration = narrow.search(0)
        try:
            while narrow.widest_shelf <= WIDE_LAYER:
                yield next(enumeration)
        except StopIteration as end:
            yield end.value
        from planner.methods.sat.relaxation import refute

        shares: dict[Route, float] = {enumeration: 1}
        if bound:
            shares = {new_frontier().search(bound): 1, refute(level, lister): 0.1}
        if unroll:
            shares[_unrolled(level, prover, progress)] = 1
        yield from _take_turns(shares, progress)

    deadline = None
    for answer in steps():
        if answer:
            return answer
        if progress.exceeds(level):
            deadline = deadline or time.perf_counter() + OVERTIME
            if time.perf_counter() > deadline:
                break
    return Answer(Status.EXCEEDS_MAX_TURNS)


def _unrolled(level: Level, solver: str, progress: Progress) -> Route:
    from planner.encodings.placements import PlacementEncoding
    from planner.encodings.unrolled import Unrolled
    from planner.methods.deepening import deepen
    from planner.methods.sat.unrolled import Incremental

    planner = Incremental(Unrolled(PlacementEncoding(level)), solver, progress, PAUSE_AFTER)
    answer = yield from deepen(planner.plan_within, level, progress, route="unrolled", alone=False)
    return None if answer.status is Status.EXCEEDS_MAX_TURNS else answer


def _take_turns(shares: dict[Route, float], progress: Progress) -> Iterator[Answer | None]:
    """Give the next slice of time to the route that has had least for its share."""
    charged, leader = dict.fromkeys(shares, 0.0), None
    while charged:
        route = min(charged, key=charged.__getitem__)
        started, lower_bound = time.perf_counter(), progress.lower_bound
        try:
            while time.perf_counter() - started < TIME_SLICE:
                next(route)
        except StopIteration as end:
            del charged[route]
            yield end.value
            continue
        leader = route if progress.lower_bound > lower_bound else leader
        share = shares[route] * (LEADER_DISCOUNT if route is leader else 1)
        charged[route] += (time.perf_counter() - started) / share
        yield None
