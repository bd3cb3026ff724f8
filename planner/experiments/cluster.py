"""Sending a study's runs to a Dask cluster. Everything that a run needs travels with it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from planner.experiments.runs import Job, run_here
from planner.experiments.store import Run
from planner.formats.levels import format_level, parse_level
from planner.methods.table import is_registered, resolve
from planner.puzzle.errors import InputError
from planner.running.supervisor import Limits
from planner.version import __version__


def run_on_cluster(
    jobs: Sequence[Job], address: str, at_once: int | None, notify: Callable[[str], None]
) -> Iterator[tuple[Job, Run]]:
    """Dask itself hands the runs of a dead worker to another."""
    waiting = iter([(job, _packed(job)) for job in jobs])
    distributed = _import_dask()
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise InputError("no Dask scheduler answers here", source=address) from None
    with client:
        if not client.nthreads():
            notify(f"{address} has no workers yet; waiting for one")
        ending, job_of = distributed.as_completed(loop=client.loop), {}

        def submit(count: int | None) -> None:
            for job, order in islice(waiting, count):
                future = client.submit(perform, order, pure=False)
                job_of[future.key] = job
                ending.add(future)

        submit(at_once)
        for future in ending:
            try:
                run = future.result()
            except Exception as error:
                cause = f"the cluster failed a run ({type(error).__name__}: {error})"
                raise InputError(f"{cause}; finished runs are kept", source=address) from None
            yield job_of.pop(future.key), run
            submit(1)


def perform(order: str) -> Run:
    """On a worker. Forking its many threads is unsafe, so a fresh interpreter supervises."""
    command = [sys.executable, "-m", __name__]
    done = subprocess.run(command, input=order, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2])
    run: Run = json.loads(done.stdout.splitlines()[-1])
    return run


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install virus-planner's `cluster` extra"
        ) from None
    return distributed


def _packed(job: Job) -> str:
    name = job.method.name
    if is_registered(name):
        raise InputError(f"the method {name} exists only in this process; give its .py file")
    order = {
        "version": __version__,
        "level": format_level(job.level),
        "method": job.method.label,
        "source": Path(name).read_text("utf-8") if name.endswith(".py") else None,
        "limits": job.limits,
        "seed": job.seed,
        "repeat": job.repeat,
    }
    return json.dumps(order)


def _supervise_one(order: dict[str, Any]) -> None:
    if order["version"] != __version__:
        sys.exit(f"a worker has virus-planner {__version__}, not {order['version']}")
    worker = os.getppid()

    def leave_if_orphaned(_: object) -> None:
        if os.getppid() != worker:
            sys.exit(1)

    with tempfile.TemporaryDirectory() as scratch:
        name, colon, options = order["method"].partition(":")
        if order["source"] is not None:
            name = str(Path(scratch, "method.py"))
            Path(name).write_text(order["source"], "utf-8")
        level, method = parse_level(order["level"]), resolve(name + colon + options)
        job = Job("", level, method, Limits(*order["limits"]), order["seed"], order["repeat"])
        for _, run in run_here([job], 1, leave_if_orphaned):
            print(json.dumps(run))


if __name__ == "__main__":
    _supervise_one(json.load(sys.stdin))
