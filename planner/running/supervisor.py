"""Running tasks side by side, each under a time and a memory limit."""

from __future__ import annotations

import os
import select
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any, NamedTuple

from planner.methods.contract import Progress
from planner.running.child import Child
from planner.running.worker import Task

DEFAULT_MEMORY_MIB = 2048
SMALL_MIB = 64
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
    tasks: Sequence[Task],
    limits: Limits,
    jobs: int = 1,
    watch: Watcher | None = None,
    *,
    reuse: bool = False,
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome as it ends.

    With `reuse`, a child that has stayed small takes the next task too, which saves a fork.
    On Ctrl-C, the running tasks are killed and reported before KeyboardInterrupt goes on.
    """
    waiting, running, idle = deque(range(len(tasks))), dict[int, Child](), list[Child]()
    next_look: dict[int, float] = {}
    max_seconds, max_mib = limits.seconds or inf, limits.memory_mib or inf
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                number = waiting.popleft()
                with _uninterrupted():
                    running[number] = idle.pop() if idle else Child(tasks)
                    running[number].start(number)
                next_look[number] = TICK
            wait = min(TICK, *[max_seconds - child.seconds for child in running.values()])
            for child in select.select(running.values(), [], [], max(0, wait))[0]:
                child.receive()
            for number, child in list(running.items()):
                stopped = "timeout" if child.seconds >= max_seconds else None
                if child.seconds >= next_look[number] and not child.ending:
                    next_look[number] = child.seconds + TICK
                    stopped = "memory" if child.measure_memory() > max_mib else stopped
                if child.ending or stopped:
                    keep = reuse and child.peak_mib < min(SMALL_MIB, max_mib / 4)
                    with _uninterrupted():
                        outcome = _end(running.pop(number), stopped, idle if keep else None)
                    yield number, outcome
            if watch:
                watch(running)
    except KeyboardInterrupt:
        with _uninterrupted():
            ended = [(n, _end(running.pop(n), "interrupted", None)) for n in sorted(running)]
        yield from ended
        raise
    finally:
        for child in [*running.values(), *idle]:
            child.kill()


def sensible_jobs(limits: Limits) -> int:
    """One job a core, but no more than fit in half of the machine's memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    half_mib = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 21
    return max(1, min(cores or 1, half_mib // (limits.memory_mib or half_mib)))


def _end(child: Child, stopped: str | None, idle: list[Child] | None) -> Outcome:
    seconds, (kind, value) = child.seconds, child.ending or (stopped, None)
    if kind == "value" and idle is not None:
        idle.append(child)
    else:
        code = child.kill()
        if kind == "crash" and value is None:
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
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
