"""Sending tasks to a Dask cluster in batches. Everything that a task needs travels with it."""

from __future__ import annotations

import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import cloudpickle

from planner.plugins import sources_of
from planner.puzzle.errors import InputError
from planner.running.station import Batch, perform
from planner.running.tasks import Outcome, Task, Watcher
from planner.version import __version__

if TYPE_CHECKING:
    from planner.running.executor import Executor

BATCH_SECONDS = 0.5  # of expected work: enough to hide Dask's latency, and little to lose
LARGEST_BATCH = 16


def run_on_cluster(
    executor: Executor, address: str, tasks: Sequence[Task], watcher: Watcher
) -> Iterator[tuple[int, Outcome]]:
    """Dask itself hands the batches of a dead worker to another."""
    try:
        import distributed
    except ImportError:
        cause = "--scheduler needs Dask: install virus-planner's `cluster` extra"
        raise InputError(cause) from None
    dask: Any = distributed
    files = [(name, sources_of(name)) for name in executor.files]
    job, waiting = uuid.uuid4().hex, deque(range(len(tasks)))
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise InputError("no Dask scheduler answers here", source=address) from None
    with client, client.as_current():  # leaving it cancels the batches, which the workers notice
        if not client.nthreads():
            watcher.remark(f"{address} has no workers yet; waiting for one")
        sent: dict[Any, list[int]] = {}
        slowest, threads, counted_at = None, 1, 0.0
        while waiting or sent:
            if time.monotonic() > counted_at + 1:
                threads, counted_at = sum(client.nthreads().values()) or 1, time.monotonic()
            while waiting and len(sent) < (executor.jobs or 2 * threads):
                size = int(BATCH_SECONDS / slowest) if slowest else 1
                size = max(1, min(size, LARGEST_BATCH, len(waiting) // (2 * threads)))
                numbers = [waiting.popleft() for _ in range(size)]
                pickled = [cloudpickle.dumps(tasks[number]) for number in numbers]
                batch = Batch(__version__, job, files, executor.packages, executor.limits, pickled)
                sent[client.submit(perform, cloudpickle.dumps(batch), pure=False)] = numbers
            try:
                ended = dask.wait(list(sent), timeout=1, return_when="FIRST_COMPLETED").done
            except TimeoutError:
                continue
            for future in ended:
                try:
                    outcomes = future.result()
                except Exception as error:
                    cause = f"the cluster failed a run ({type(error).__name__}: {error})"
                    raise InputError(f"{cause}; finished runs are kept", source=address) from None
                slowest = max(0.001, (slowest or 0) / 2, *[each.seconds for each in outcomes])
                yield from zip(sent.pop(future), outcomes, strict=True)
