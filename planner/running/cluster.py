"""Sending tasks to a Dask cluster in batches. Everything that a task needs travels with it."""

from __future__ import annotations

import logging
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cloudpickle

from planner.methods.extras import Extra
from planner.methods.plugins import sources_of
from planner.puzzle.errors import InputError
from planner.running.station import Batch, installation, perform
from planner.running.tasks import Limits, Outcome, Task, Watcher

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
    """Dask itself hands the batches of a dead worker to another."""
    dask = _dask()
    with _without_logs():
        client = _connected(dask, cluster.address)
        with client, client.as_current():  # leaving it cancels the batches, as the workers notice
            yield from _run_with(client, cluster, tasks, limits, watcher)


def _run_with(
    client: Any, cluster: Cluster, tasks: Sequence[Task], limits: Limits, watcher: Watcher
) -> Iterator[tuple[int, Outcome]]:
    files = [(name, sources_of(name)) for name in cluster.files]
    job = uuid.uuid4().hex
    empty_batch = Batch(installation(cluster.packages), job, files, cluster.packages, limits, [])
    waiting = deque(range(len(tasks)))
    sent: dict[Any, list[int]] = {}  # the numbers of a batch's tasks, by its future
    # Dask's `wait` with a timeout would leave a task behind for every future, at every call.
    ended: SimpleQueue[Any] = SimpleQueue()
    sizer = _BatchSizer()
    with _faults_of(client, cluster.address):
        has_workers = bool(client.nthreads())
    if not has_workers:
        watcher.remark(f"{cluster.address} has no workers yet; waiting for one")
    while waiting or sent:
        with _faults_of(client, cluster.address):
            sizer.count_threads(client)
        while waiting and len(sent) < (cluster.jobs or sizer.batches_at_once):
            numbers = [waiting.popleft() for _ in range(sizer.size(len(waiting)))]
            pickled = [cloudpickle.dumps(tasks[number]) for number in numbers]
            batch = cloudpickle.dumps(empty_batch._replace(tasks=pickled))
            with _faults_of(client, cluster.address):
                future = client.submit(perform, batch, pure=False)
                future.add_done_callback(ended.put)
            sent[future] = numbers
        try:
            future = ended.get(timeout=1)
        except Empty:
            continue
        with _faults_of(client, cluster.address):
            outcomes = list(future.result())
        sizer.note(outcomes)
        yield from zip(sent.pop(future), outcomes, strict=True)


class _BatchSizer:
    """Quick tasks travel together, but never so many that a thread is left without work."""

    def __init__(self) -> None:
        self.batches_at_once = BATCHES_PER_THREAD
        self._counted_at = 0.0
        self._task_seconds = 0.0  # of the slowest recent task; 0 until one has ended

    def count_threads(self, client: Any) -> None:
        """Once a second, since workers come and go."""
        if time.monotonic() > self._counted_at + 1:
            threads = sum(client.nthreads().values()) or 1
            self.batches_at_once = BATCHES_PER_THREAD * threads
            self._counted_at = time.monotonic()

    def note(self, outcomes: list[Outcome]) -> None:
        slowest = max(outcome.seconds for outcome in outcomes)
        self._task_seconds = max(0.001, slowest, self._task_seconds / 2)

    def size(self, waiting: int) -> int:
        by_time = int(BATCH_SECONDS / self._task_seconds) if self._task_seconds else 1
        fair_share = waiting // self.batches_at_once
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
