"""Several routes on one core. They take turns by their counted work, never by the clock."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from planner.methods.contract import Answer
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.methods.sat import tuning
from planner.methods.sat.backends.work import work_in


@dataclass(repr=False, eq=False)
class RunningRoute:
    """A route, with the work that it has been charged."""

    name: str | None
    steps: Pausable[Answer | None]  # None if it ends without an answer
    share: Callable[[], float]  # it may change as the run goes on
    charged: float  # its work so far, divided by its share, and any delay before it begins


def take_turns(routes: list[RunningRoute], progress: Progress) -> Pausable[Answer | None]:
    """Run the routes until one answers.

    The next slice goes to the route that has had least for its share.

    A route may add another to the list.
    """
    while routes:
        route = min(routes, key=lambda route: route.charged)
        before = work_in(progress.counts)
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
        route.charged += (work_in(progress.counts) - before) / route.share()
        yield
    return None


def until(is_time: Callable[[], bool], work: Pausable[Answer | None]) -> Pausable[Answer | None]:
    """The work's answer, or None if that time comes first. The work can then be taken up again."""
    try:
        while not is_time():
            yield next(work)
    except StopIteration as end:
        answer: Answer | None = end.value
        return answer
    return None
