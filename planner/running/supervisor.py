"""Running tasks side by side, each under a time and a memory limit."""

from __future__ import annotations

import os
import select
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from planner.methods.contract import Progress
from planner.running.child import Child, Task

DEFAULT_MEMORY_MIB = 2048
TICK = 0.1  # seconds between looks at the memory


class Limits(NamedTuple):
    seconds: float | None = None
    memory_mib: int | None = DEFAULT_MEMORY_MIB


class Outcome(NamedTuple):
    value: Any  # what the task returned; after a crash, a description or the exception
    stopped: str | None  # timeout, memory, interrupted or crash
    progress: Progress
    seconds: float
    cpu_seconds: float
    peak_mib: float


Watcher = Callable[[dict[int, Child]], None]  # is shown the running tasks, by number


def supervise(
    tasks: Iterable[Task], limits: Limits, jobs: int = 1, watch: Watcher | None = None
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome as it ends.

    On Ctrl-C, the running tasks are killed and reported before KeyboardInterrupt goes on.
    """
    waiting, running = enumerate(tasks), dict[int, Child]()
    next_look: dict[int, float] = {}
    try:
        while True:
            while len(running) < jobs and (entry := next(waiting, None)):
                with _uninterrupted():
                    running[entry[0]], next_look[entry[0]] = Child(entry[1]), TICK
            if not running:
                return
            left = [(limits.seconds or 1e9) - child.seconds for child in running.values()]
            for child in select.select(running.values(), [], [], max(0, min(TICK, *left)))[0]:
                child.receive()
            for number, child in list(running.items()):
                stopped = "timeout" if child.seconds >= (limits.seconds or 1e9) else None
                if child.seconds >= next_look[number] and not child.ending:
                    next_look[number] = child.seconds + TICK
                    if child.measure_memory() > (limits.memory_mib or 1e9):
                        stopped = "memory"
                if child.ending or stopped:
                    yield number, _end(running.pop(number), stopped)
            if watch:
                watch(running)
    except KeyboardInterrupt:
        yield from [(number, _end(running.pop(number), "interrupted")) for number in list(running)]
        raise
    finally:
        for child in running.values():
            child.kill()


def sensible_jobs(limits: Limits) -> int:
    """One job a core, but no more than fit in half of the machine's memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    half_mib = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 21
    return max(1, min(cores or 1, half_mib // (limits.memory_mib or half_mib)))


def _end(child: Child, stopped: str | None) -> Outcome:
    seconds = child.seconds
    with _uninterrupted():
        exit_code = child.kill()
    kind, value = child.ending or (stopped, None)
    if kind == "crash" and value is None:
        cause = signal.strsignal(-exit_code) if exit_code < 0 else f"exit code {exit_code}"
        value = f"the process died ({cause})"
    stopped = None if kind == "value" else "crash" if kind == "error" else kind
    return Outcome(value, stopped, child.progress, seconds, child.cpu_seconds, child.peak_mib)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
