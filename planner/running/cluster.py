"""Sending tasks to a Dask cluster in batches. Everything that a task needs travels with it."""

from __future__ import annotations

import logging
import time
import uuid
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from math import inf
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cloudpickle

from planner.methods.contract import Progress
from planner.methods.extras import Extra
from planner.methods.plugins import sources_of
from planner.puzzle.errors import InputError
from planner.running.station import Batch, installation, perform
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.wording.stops import Stop

DASK = Extra("cluster", "distributed", "dask[distributed]>=2024.1,<2027", imported=False)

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
    dask = _dask()
    with _without_logs():
        client = _connected(dask, cluster.address)
        with client, client.as_current():  # leaving it cancels the batches, as the workers notice
            with _faults_of(client, cluster.address):
                has_workers = bool(client.nthreads())
            if not has_workers:
                watcher.remark(f"{cluster.address} has no workers yet; waiting for one")
            yield ClusterPool(client, cluster, limits)


class ClusterPool:
    """The batches that are on their way. Dask itself hands those of a dead worker to another."""

    def __init__(self, client: Any, cluster: Cluster, limits: Limits) -> None:
        self.batches: dict[Any, list[int]] = {}  # the numbers of a batch's tasks, by its future
        self._client = client
        self._cluster = cluster
        files = [(name, sources_of(name)) for name in cluster.files]
        packages = cluster.packages
        self._empty = Batch(installation(packages), uuid.uuid4().hex, files, packages, limits, [])
        # Dask's `wait` with a timeout would leave a task behind for every future, at every call.
        self._ended: SimpleQueue[Any] = SimpleQueue()
        self._threads = 1
        self._counted_at = -inf

    @property
    def threads(self) -> int:
        """Counted once a second, since workers come and go."""
        if time.monotonic() > self._counted_at + 1:
            with self._faults():
                self._threads = sum(self._client.nthreads().values()) or 1
            self._counted_at = time.monotonic()
        return self._threads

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
        with self._faults():
            future = self._client.submit(perform, batch, pure=False)
            future.add_done_callback(self._ended.put)
        self.batches[future] = list(tasks)

    def ended(self, within: float = 0) -> list[tuple[int, Outcome]]:
        """The tasks of one batch, if one ends within so many seconds."""
        try:
            future = self._ended.get(timeout=within)
        except Empty:
            return []
        if future not in self.batches:  # it has been stopped
            return []
        with self._faults():
            outcomes = list(future.result())
        return list(zip(self.batches.pop(future), outcomes, strict=True))

    def stop(self, number: int, why: Stop) -> Outcome:
        """For a task that was started on its own."""
        for future in [each for each, numbers in self.batches.items() if numbers == [number]]:
            del self.batches[future]
            with self._faults():
                future.cancel()
        return Outcome(Progress(), stopped=why)

    def _faults(self) -> AbstractContextManager[None]:
        return _faults_of(self._client, self._cluster.address)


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


def _dask() -> Any:
    DASK.require("--scheduler")
    import distributed

    return distributed


def _connected(dask: Any, address: str) -> Any:
    try:
        return dask.Client(address, timeout=10, set_as_default=False)
    except Exception as error:  # Dask has no class of its own for these
        if address.startswith(("tls://", "wss://")) and not isinstance(error, OSError):
            cause = "this address needs TLS keys, in Dask's settings under distributed.comm.tls"
            raise InputError(cause, source=address) from None
        raise InputError("no Dask scheduler answers here", source=address) from None


@contextmanager
def _faults_of(client: Any, address: str) -> Iterator[None]:
    """Whatever goes wrong within a call of Dask becomes one message."""
    try:
        yield
    except Exception as error:
        is_lost = client.status != "running" or isinstance(error, OSError | CancelledError)
        failure = f"the cluster failed a run ({type(error).__name__}: {error})"
        cause = "the connection to the scheduler is lost" if is_lost else failure
        raise InputError(f"{cause}; finished runs are kept", source=address) from None


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a traceback for each fault that it also raises."""
    loggers = map(logging.getLogger, ["distributed", "distributed.client"])
    levels = {logger: logger.level for logger in loggers}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
