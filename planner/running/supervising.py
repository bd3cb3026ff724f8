"""Seeing a list of tasks through, on this machine and on a cluster."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing

from planner.running.local import TICK, LocalPool, uninterrupted
from planner.running.tasks import Outcome, Pool, Task
from planner.wording.stops import Stop


def supervise(
    tasks: Sequence[Task],
    here: LocalPool,
    cluster: Pool | None = None,
    cancelled: Collection[int] = (),
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome as it ends.

    When the caller is given an outcome, it may append tasks, which go first, or add the number of
    one to `cancelled`. On Ctrl-C, the tasks that run here are killed and reported before
    KeyboardInterrupt goes on.
    """
    pools: dict[int, Pool] = {}  # of the tasks that have not ended
    known = 0
    with closing(here):
        try:
            while pools or known < len(tasks):
                for number in reversed(range(known, len(tasks))):
                    pools[number] = cluster if cluster and tasks[number].travels else here
                    pools[number].add(number, tasks[number])
                known = len(tasks)
                if needless := pools.keys() & cancelled:
                    number = min(needless)
                    yield number, pools.pop(number).stop(number, Stop.GAVE_UP)
                    continue
                for number, outcome in _ended_within_a_tick(here, cluster):
                    del pools[number]
                    yield number, outcome
        except KeyboardInterrupt:
            with uninterrupted():
                ended = [(n, here.stop(n, Stop.INTERRUPTED)) for n in sorted(here.running)]
            yield from ended
            raise


def _ended_within_a_tick(here: LocalPool, cluster: Pool | None) -> Iterator[tuple[int, Outcome]]:
    is_busy_here = bool(here.running or here.waiting)
    if is_busy_here:
        yield from here.ended(within=TICK)
    if cluster:
        yield from cluster.ended(within=0 if is_busy_here else TICK)
