"""Sending tasks to a Dask cluster in batches. Everything that a task needs travels with it."""

from __future__ import annotations

import uuid
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import NamedTuple

import cloudpickle

from planner.methods.contract import Progress
from planner.methods.plugins import sources_of
from planner.running.connection import Connection, connected_to
from planner.running.station import Batch, installation, perform
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.wording.stops import Stop

BATCH_SECONDS = 0.5  # of expected work: enough to hide Dask's latency, and little to lose
LARGEST_BATCH = 16
BATCHES_PER_THREAD = 2  # one at work, and one that is ready to follow


class Cluster(NamedTuple):
    address: str  # of its scheduler
    jobs: int | None  # batches at a time; by default, enough for all its threads
    files: Sequence[str]  # users' .py files that travel with the tasks
    packages: tuple[str, ...]  # whose versions its machines report


def run_on_cluster(
    cluster: Cluster, tasks: Sequence[Task], limits: Limits, watcher: Watcher
) -> Iterator[tuple[int, Outcome]]:
    waiting = deque(range(len(tasks)))
    sizer = _BatchSizer()
    with pool_on(cluster, limits, watcher) as pool:
        while waiting or pool.batches:
            batches_at_once = BATCHES_PER_THREAD * pool.threads
            while waiting and len(pool.batches) < (cluster.jobs or batches_at_once):
                size = sizer.size(fair_share=len(waiting) // batches_at_once)
                numbers = [waiting.popleft() for _ in range(size)]
                pool.start_batch({number: tasks[number] for number in numbers})
            if ended := pool.ended(within=1):
                sizer.note([outcome for _, outcome in ended])
                yield from ended


@contextmanager
def pool_on(cluster: Cluster, limits: Limits, watcher: Watcher) -> Iterator[ClusterPool]:
    with connected_to(cluster.address, watcher) as connection:
        yield ClusterPool(connection, cluster, limits)


class ClusterPool:
    """The batches that are on their way."""

    def __init__(self, connection: Connection, cluster: Cluster, limits: Limits) -> None:
        self.batches: dict[Future[list[Outcome]], list[int]] = {}  # with the numbers of their tasks
        self._connection = connection
        self._cluster = cluster
        files = [(name, sources_of(name)) for name in cluster.files]
        packages = cluster.packages
        self._empty = Batch(installation(packages), uuid.uuid4().hex, files, packages, limits, [])
        self._ended: SimpleQueue[Future[list[Outcome]]] = SimpleQueue()

    @property
    def threads(self) -> int:
        """At least one, so that a batch is waiting when a worker comes."""
        return self._connection.threads or 1

    @property
    def places(self) -> int:
        return self._cluster.jobs or self.threads

    @property
    def has_room(self) -> bool:
        return len(self.batches) < self.places

    def start(self, number: int, task: Task) -> None:
        self.start_batch({number: task})

    def start_batch(self, tasks: Mapping[int, Task]) -> None:
        pickled = [cloudpickle.dumps(task) for task in tasks.values()]
        batch = cloudpickle.dumps(self._empty._replace(tasks=pickled))
        future = self._connection.submit(perform, batch)
        future.add_done_callback(self._ended.put)
        self.batches[future] = list(tasks)

    def ended(self, within: float = 0) -> list[tuple[int, Outcome]]:
        """The tasks of one batch, if one ends within so many seconds."""
        self._connection.keep_up()
        try:
            future = self._ended.get(timeout=within)
        except Empty:
            return []
        if future not in self.batches:  # it has been stopped
            return []
        with self._connection.faults():
            outcomes = future.result()
        return list(zip(self.batches.pop(future), outcomes, strict=True))

    def stop(self, number: int, why: Stop) -> Outcome:
        """For a task that was started on its own."""
        for future in [each for each, numbers in self.batches.items() if numbers == [number]]:
            del self.batches[future]
            future.cancel()
        return Outcome(Progress(), stopped=why)


class _BatchSizer:
    """Quick tasks travel together, but never so many that a thread is left without work."""

    def __init__(self) -> None:
        self._task_seconds = 0.0  # of the slowest recent task; 0 until one has ended

    def note(self, outcomes: list[Outcome]) -> None:
        slowest = max(outcome.seconds for outcome in outcomes)
        self._task_seconds = max(0.001, slowest, self._task_seconds / 2)

    def size(self, fair_share: int) -> int:
        by_time = int(BATCH_SECONDS / self._task_seconds) if self._task_seconds else 1
        return max(1, min(by_time, fair_share, LARGEST_BATCH))
