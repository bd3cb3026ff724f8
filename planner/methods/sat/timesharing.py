"""Several routes on one core. They take turns by their counted work, never by the clock."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from planner.methods.contract import Answer, Pausable, Progress
from planner.methods.sat import tuning
from planner.methods.sat.backends.work import work_in


@dataclass
class Contender:
    """A route, or a team of them, with its account of work."""

    name: str | None
    steps: Pausable[Answer | None]  # None if it ends without an answer
    share: Callable[[], float] = lambda: 1  # it may change as the run goes on
    charged: float = 0  # its work so far, divided by its share; below 0, a head start


def take_turns(
    routes: list[Contender], progress: Progress, *, leader_discount: float = 1
) -> Pausable[Answer | None]:
    """The next slice goes to the route that has had least for its share, until one answers.

    The *leader*, which has last raised the bound, gets `leader_discount` times its share.
    """
    leader = None
    while routes:
        route = min(routes, key=lambda route: route.charged)
        before = work_in(progress.counts)
        lower_bound = progress.lower_bound
        progress.route = route.name
        try:
            while work_in(progress.counts) - before < tuning.ROUTE_SLICE:
                next(route.steps)
        except StopIteration as end:
            answer: Answer | None = end.value
            if answer:
                return answer
            routes.remove(route)
            continue
        route.name = progress.route  # a route of several parts names the one at work
        if progress.lower_bound > lower_bound:
            leader = route
        share = route.share()
        if route is leader and route.charged > 0:  # a head start is advantage enough
            share *= leader_discount
        route.charged += (work_in(progress.counts) - before) / share
        yield
    return None
