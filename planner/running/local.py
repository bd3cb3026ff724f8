"""Running tasks side by side on this machine, each under a time and a memory limit."""

from __future__ import annotations

import os
import selectors
import signal
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf

from planner.running.child import Child
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.wording.stops import Stop

TICK = 0.1  # seconds between looks at the memory and the CPU time

# select() fails beyond 1,024 open files, but it is all that Windows has.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def run_here(
    tasks: Sequence[Task], limits: Limits, jobs: int, watcher: Watcher, reuse_below_mib: float = 0
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome as it ends.

    A child that has stayed below `reuse_below_mib` takes the next task too.
    A task that was starved or suspended is run again at once, while it has attempts left.
    On Ctrl-C, the running tasks are killed and reported before KeyboardInterrupt goes on.
    """
    waiting = deque(range(len(tasks)))
    attempts: defaultdict[int, list[Outcome]] = defaultdict(list)
    children = _Children(tasks, limits, reuse_below_mib)
    try:
        while waiting or children.running:
            while waiting and len(children.running) < jobs:
                children.start(waiting.popleft())
            children.listen()
            for number, child in list(children.running.items()):
                while child.progress.remarks:
                    watcher.remark(f"{tasks[number].name}: {child.progress.remarks.pop(0)}")
                stop = children.limit_reached_by(number)
                if not (child.ending or stop):
                    continue
                outcome = children.end(number, stop)
                attempts[number].append(outcome)
                if outcome.disturbed and len(attempts[number]) < limits.attempts:
                    watcher.remark(f"{tasks[number].name}: it was {outcome.disturbed}; once more")
                    waiting.appendleft(number)
                else:
                    yield number, _most_telling(attempts.pop(number))
            if children.running:
                number, oldest = next(iter(children.running.items()))
                watcher.running(tasks[number].name, oldest.seconds, oldest.progress)
    except KeyboardInterrupt:
        with _uninterrupted():
            ended = [(n, children.end(n, Stop.INTERRUPTED)) for n in sorted(children.running)]
        yield from ended
        raise
    finally:
        children.kill_all()


def _most_telling(attempts: list[Outcome]) -> Outcome:
    """The undisturbed one, or else the last that came to its end, or else the last."""
    if not attempts[-1].disturbed:
        return attempts[-1]
    finished = [outcome for outcome in attempts if not outcome.stopped]
    return (finished or attempts)[-1]


class _Children:
    """The processes that are at work, by the number of their task, and those that are idle."""

    def __init__(self, tasks: Sequence[Task], limits: Limits, reuse_below_mib: float) -> None:
        self.running: dict[int, Child] = {}
        self._idle: list[Child] = []
        self._next_measurement: dict[int, float] = {}  # in each task's own seconds
        self._tasks = tasks
        self._limits = limits
        self._reuse_below_mib = reuse_below_mib

    def start(self, number: int) -> None:
        with _uninterrupted():
            child = self._idle.pop() if self._idle else _new_child(self._tasks)
            self.running[number] = child
            child.start(number, self._tasks[number].work)
        self._next_measurement[number] = TICK

    def listen(self) -> None:
        """For one tick, or until there is a message or a time limit is due."""
        longest = max(child.seconds for child in self.running.values())
        seconds_left = (self._limits.seconds or inf) - longest
        receive_from(list(self.running.values()), min(TICK, seconds_left))

    def limit_reached_by(self, number: int) -> Stop | None:
        child = self.running[number]
        if child.seconds >= self._next_measurement[number] and not child.ending:
            self._next_measurement[number] = child.seconds + TICK
            child.measure()
            if child.peak_mib > (self._limits.memory_mib or inf):
                return Stop.MEMORY
        return Stop.TIMEOUT if _is_overdue(child, self._limits) else None

    def end(self, number: int, stop: Stop | None) -> Outcome:
        with _uninterrupted():
            child = self.running.pop(number)
            keep = child.peak_mib < self._reuse_below_mib
            outcome = child.outcome(stop, keep=keep)
            if keep and not outcome.stopped:
                self._idle.append(child)
        return outcome

    def kill_all(self) -> None:
        for child in [*self.running.values(), *self._idle]:
            child.kill()


def _is_overdue(child: Child, limits: Limits) -> bool:
    has_plan = child.progress.best_plan is not None
    if has_plan and child.seconds >= (limits.seconds_with_plan or inf):
        return True
    is_out_of_cpu = child.cpu_seconds >= (limits.cpu_seconds or inf)
    return is_out_of_cpu or child.seconds >= (limits.seconds or inf)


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
    half_mib = memory // 2**20 // 2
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
    """Ctrl-C waits until the block has ended, so that no child is ever unaccounted for."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
