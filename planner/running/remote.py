"""Performing a batch of tasks on a Dask worker.

Forking a worker's many threads is unsafe, so each thread keeps a *supervisor*: a fresh interpreter
that runs tasks as the local executor does, and stays for the next batch.
"""

from __future__ import annotations

import pickle
import threading
from functools import cache, partial
from typing import Any, NamedTuple

from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.running.code import digest_of_ours
from planner.running.local import TICK, LocalPool, receive_from
from planner.running.machine import machine, versions_of
from planner.running.spawned import SpawnedChild
from planner.running.supervising import supervise
from planner.running.tasks import Limits, Outcome, Watcher
from planner.version import __version__
from planner.wording.stops import Stop

IDLE_SECONDS = 3
ATTEMPTS = 2  # at a task whose supervisor dies

_idle: dict[SpawnedChild, str] = {}  # with the job that each belongs to


class Batch(NamedTuple):
    installation: dict[str, str]  # what the sender has
    job: str
    packages: tuple[str, ...]
    limits: Limits
    tasks: list[bytes]  # pickled, since unpickling one loads users' code


@cache
def installation(packages: tuple[str, ...]) -> dict[str, str]:
    """The versions of our source and of these packages.

    A run is stored under the sender's code, so a worker must have the same.
    """
    ours = f"{__version__} with the source {digest_of_ours()[:12]}"
    return {"virus-planner": ours} | versions_of(packages)


class WorkerFault(NamedTuple):
    """A worker cannot write its scratch files, which is no fault of the task."""

    worker: str  # its address
    error: OSError


def perform(pickled: bytes) -> list[Outcome] | WorkerFault:
    batch: Batch = pickle.loads(pickled)
    here = installation(batch.packages)
    for package, wanted in batch.installation.items():
        if here.get(package) != wanted:
            raise RuntimeError(f"a worker has {package} {here.get(package)}, not {wanted}")
    try:
        outcomes = [_perform_one(batch._replace(tasks=[task])) for task in batch.tasks]
    except OSError as error:
        return WorkerFault(_this_worker().address, error)
    return [outcome._replace(machine=machine(batch.packages)) for outcome in outcomes]


def _perform_one(batch: Batch) -> Outcome:
    for _ in range(ATTEMPTS):
        supervisor = _idle_supervisor(batch.job) or SpawnedChild()
        supervisor.start(0, partial(_supervise, batch))
        while not supervisor.ending and not _is_cancelled():
            receive_from([supervisor], TICK)
        ending = supervisor.outcome(Stop.INTERRUPTED, keep=True)
        if not ending.stopped:
            _idle[supervisor] = batch.job
            timer = threading.Timer(IDLE_SECONDS, _retire, [supervisor, supervisor.ending])
            timer.daemon = True
            timer.start()
            outcome: Outcome = ending.value
            return outcome
        if ending.stopped == Stop.INTERRUPTED:
            raise RuntimeError("cancelled")
        ending.raise_bad_input()
    error = Crash(f"its supervisor on the cluster failed: {ending.error}")
    return Outcome(Progress(), stopped=Stop.CRASH, error=error)


def _idle_supervisor(job: str) -> SpawnedChild | None:
    for supervisor, its_job in list(_idle.items()):
        if its_job == job and _claim(supervisor):
            return supervisor
    return None


def _claim(supervisor: SpawnedChild) -> bool:
    """Take an idle supervisor. Of several threads that try this at once, only one succeeds."""
    return _idle.pop(supervisor, None) is not None


def _retire(supervisor: SpawnedChild, last_ending: object) -> None:
    if supervisor.ending is last_ending and _claim(supervisor):
        supervisor.kill()


def _this_worker() -> Any:
    import distributed

    return distributed.get_worker()


def _is_cancelled() -> bool:
    worker = _this_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"


def _supervise(batch: Batch, _: Progress) -> Outcome:
    tasks = [pickle.loads(batch.tasks[0])]
    ((_number, outcome),) = supervise(tasks, LocalPool(batch.limits, 1, Watcher(), 0, tasks))
    if isinstance(outcome.error, OSError):
        raise outcome.error
    return outcome
