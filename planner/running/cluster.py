"""Sending tasks to a Dask cluster in batches. Everything that a task needs travels with it."""

from __future__ import annotations

import time
import uuid
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from math import inf
from queue import Empty, SimpleQueue
from typing import NamedTuple

import cloudpickle

from planner.methods.progress import Progress
from planner.running.connection import Connection
from planner.running.remote import Batch, WorkerFault, installation, perform
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.wording.stops import Stop

BATCH_SECONDS = 0.5  # of expected work: enough to hide Dask's latency, and little to lose
LARGEST_BATCH = 16
BATCHES_PER_THREAD = 2  # one at work, and one that is ready to follow

_Future = Future[list[Outcome] | WorkerFault]


class Cluster(NamedTuple):
    jobs: int | None  # batches at a time; by default, enough for all its threads
    packages: tuple[str, ...]  # whose versions its machines report


class ClusterPool:
    """The tasks that wait, and the batches that are on their way."""

    def __init__(
        self, connection: Connection, cluster: Cluster, limits: Limits, watcher: Watcher
    ) -> None:
        self._connection = connection
        self._jobs = cluster.jobs
        self._watcher = watcher
        packages = cluster.packages
        self._empty = Batch(installation(packages), uuid.uuid4().hex, packages, limits, [])
        self._tasks: dict[int, Task] = {}  # that have not ended
        self._added_at: dict[int, float] = {}
        self._waiting: deque[int] = deque()
        self._batches: dict[_Future, list[int]] = {}  # with the numbers of their tasks
        self._ended: SimpleQueue[_Future] = SimpleQueue()
        self._faulty: set[str] = set()  # workers, which get no more tasks
        self._sizer = _BatchSizer()

    def add(self, number: int, task: Task) -> None:
        self._tasks[number] = task
        self._added_at[number] = time.perf_counter()
        self._waiting.appendleft(number)

    def ended(self, within: float) -> Iterator[tuple[int, Outcome]]:
        self._connection.keep_up()
        self._send_batches()
        for number, outcome in self._next_batch(within):
            if self._tasks.pop(number, None):  # or it has been stopped
                yield number, outcome
        under_way = [n for numbers in self._batches.values() for n in numbers if n in self._tasks]
        if under_way:
            oldest = under_way[0]
            self._watcher.running(self._tasks[oldest].name, self._seconds(oldest), Progress())
        for number in under_way:  # a silent cluster would never report it
            if self._seconds(number) > (self._tasks[number].seconds or inf):
                yield number, self.stop(number, Stop.TIMEOUT)

    def stop(self, number: int, why: Stop) -> Outcome:
        del self._tasks[number]
        if number in self._waiting:
            self._waiting.remove(number)
        for future, numbers in list(self._batches.items()):
            if self._tasks.keys().isdisjoint(numbers):
                del self._batches[future]
                future.cancel()
        return Outcome(Progress(), stopped=why)

    def _seconds(self, number: int) -> float:
        return time.perf_counter() - self._added_at[number]

    def _sound_workers(self) -> list[str]:
        return [worker for worker in self._connection.workers if worker not in self._faulty]

    def _send_batches(self) -> None:
        workers = self._sound_workers()
        # At least one, so that a batch is waiting when a worker comes.
        threads = sum(self._connection.workers[worker] for worker in workers) or 1
        batches_at_once = BATCHES_PER_THREAD * threads
        while self._waiting and len(self._batches) < (self._jobs or batches_at_once):
            size = self._sizer.size(fair_share=len(self._waiting) // batches_at_once)
            numbers = [self._waiting.popleft() for _ in range(size)]
            pickled = [cloudpickle.dumps(self._tasks[number]) for number in numbers]
            batch = cloudpickle.dumps(self._empty._replace(tasks=pickled))
            future = self._connection.submit(perform, batch, workers if self._faulty else None)
            future.add_done_callback(self._ended.put)
            self._batches[future] = numbers

    def _next_batch(self, within: float) -> list[tuple[int, Outcome]]:
        """The tasks of a batch, if one ends within so many seconds."""
        try:
            future = self._ended.get(timeout=within)
        except Empty:
            return []
        if future not in self._batches:  # it has been stopped
            return []
        numbers = self._batches.pop(future)
        with self._connection.faults():
            result = future.result()
        if isinstance(result, WorkerFault):
            self._do_without(*result)
            self._waiting.extendleft(number for number in numbers if number in self._tasks)
            return []
        self._sizer.note(result)
        return list(zip(numbers, result, strict=True))

    def _do_without(self, worker: str, error: OSError) -> None:
        """Send a worker no more tasks. Raises OSError if no other is left."""
        is_news = worker not in self._faulty
        self._faulty.add(worker)
        name = f"the worker {worker}"
        if not self._sound_workers():
            raise OSError(error.errno, error.strerror, name)
        if is_news:
            self._watcher.remark(f"{name}: {error.strerror}; its tasks go to the others")


class _BatchSizer:
    """Chooses the size of a batch.

    Quick tasks travel together, but never so many that a thread is left without work.
    """

    def __init__(self) -> None:
        self._task_seconds = 0.0  # of the slowest recent task; 0 until one has ended

    def note(self, outcomes: list[Outcome]) -> None:
        slowest = max(outcome.seconds for outcome in outcomes)
        self._task_seconds = max(0.001, slowest, self._task_seconds / 2)

    def size(self, fair_share: int) -> int:
        by_time = int(BATCH_SECONDS / self._task_seconds) if self._task_seconds else 1
        return max(1, min(by_time, fair_share, LARGEST_BATCH))
