"""Running tasks side by side on this machine, each under a time and a memory limit."""

from __future__ import annotations

import os
import selectors
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf

from planner.running.child import Child
from planner.running.tasks import Limits, Outcome, Task, Watcher

TICK = 0.1  # seconds between looks at the memory and the CPU time

# select() fails beyond 1,024 open files, but it is all that Windows has.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def run_here(
    tasks: Sequence[Task], limits: Limits, jobs: int, watcher: Watcher, reuse_below_mib: float = 0
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome as it ends.

    A child that has stayed below `reuse_below_mib` takes the next task too.
    On Ctrl-C, the running tasks are killed and reported before KeyboardInterrupt goes on.
    """
    waiting, running, idle = deque(range(len(tasks))), dict[int, Child](), list[Child]()
    next_look: dict[int, float] = {}
    max_seconds, max_mib = limits.seconds or inf, limits.memory_mib or inf

    def is_overdue(child: Child) -> bool:
        has_plan = child.progress.best_plan is not None
        is_due_with_plan = has_plan and child.seconds >= (limits.seconds_with_plan or inf)
        is_out_of_cpu = child.cpu_seconds >= (limits.cpu_seconds or inf)
        return is_due_with_plan or is_out_of_cpu or child.seconds >= max_seconds

    def end(number: int, stopped: str | None) -> tuple[int, Outcome]:
        with _uninterrupted():
            child = running.pop(number)
            keep = child.peak_mib < reuse_below_mib
            outcome = child.outcome(stopped, keep=keep)
            if keep and not outcome.stopped:
                idle.append(child)
        return number, outcome

    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                number = waiting.popleft()
                with _uninterrupted():
                    running[number] = idle.pop() if idle else _new_child(tasks)
                    running[number].start(number, tasks[number].work)
                next_look[number] = TICK
            wait = min(TICK, *[max_seconds - child.seconds for child in running.values()])
            receive_from(list(running.values()), wait)
            for number, child in list(running.items()):
                while child.progress.remarks:
                    watcher.remark(f"{tasks[number].name}: {child.progress.remarks.pop(0)}")
                stopped = None
                if child.seconds >= next_look[number] and not child.ending:
                    next_look[number] = child.seconds + TICK
                    child.measure()
                    stopped = "memory" if child.peak_mib > max_mib else None
                stopped = stopped or ("timeout" if is_overdue(child) else None)
                if child.ending or stopped:
                    yield end(number, stopped)
            for number, child in list(running.items())[:1]:
                watcher.running(tasks[number].name, child.seconds, child.progress)
    except KeyboardInterrupt:
        with _uninterrupted():
            ended = [end(number, "interrupted") for number in sorted(running)]
        yield from ended
        raise
    finally:
        for child in [*running.values(), *idle]:
            child.kill()


def receive_from(children: Sequence[Child], seconds: float) -> None:
    with Selector() as selector:
        for child in children:
            selector.register(child, selectors.EVENT_READ, child)
        for key, _ in selector.select(max(0, seconds)):
            key.data.receive()


def sensible_jobs(limits: Limits) -> int:
    """One job a core, but no more than fit in half of the machine's memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if hasattr(os, "sysconf"):  # psutil loads slowly
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    else:
        import psutil

        memory = psutil.virtual_memory().total
    half_mib = memory >> 21
    return max(1, min(cores or 1, half_mib // (limits.memory_mib or half_mib)))


def _new_child(tasks: Sequence[Task]) -> Child:
    if hasattr(os, "fork") and hasattr(os, "killpg"):
        with suppress(ImportError):
            from planner.running.forked import ForkedChild

            return ForkedChild(tasks)
    from planner.running.spawned import SpawnedChild

    return SpawnedChild()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
