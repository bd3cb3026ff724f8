"""Running tasks side by side on this machine, each under a time and a memory limit."""

from __future__ import annotations

import os
import selectors
import signal
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf

from planner.methods.progress import Progress
from planner.running.child import Child
from planner.running.tasks import Limits, Outcome, Task, Watcher, is_cut_short
from planner.wording.stops import Stop

TICK = 0.1  # seconds between looks at the memory and the CPU time

# select() fails beyond 1,024 open files, but it is all that Windows has.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class LocalPool:
    """The tasks that wait, and the processes that are at work, by the number of their task.

    The first tasks may be `inherited` through a fork. Any others have to be pickled.
    A child that has stayed below `reuse_below_mib` takes the next task too.
    A task that the wall limit cut short while it waited is run again, while it has attempts left.
    """

    def __init__(
        self,
        limits: Limits,
        capacity: int,
        watcher: Watcher,
        reuse_below_mib: float = 0,
        inherited: Sequence[Task] = (),
    ) -> None:
        self.waiting: deque[int] = deque()
        self.running: dict[int, Child] = {}
        self._capacity = capacity
        self._tasks: dict[int, Task] = {}
        self._attempts: Counter[int] = Counter()
        self._idle: list[Child] = []
        self._next_measurement: dict[int, float] = {}  # in each task's own seconds
        self._inherited = tuple(inherited)
        self._limits = limits
        self._watcher = watcher
        self._reuse_below_mib = reuse_below_mib

    def add(self, number: int, task: Task) -> None:
        self._tasks[number] = task
        self.waiting.appendleft(number)

    def ended(self, within: float) -> Iterator[tuple[int, Outcome]]:
        """Start the tasks that there is room for, and yield those that end.

        It waits no longer than until there is a message or a time limit is due.
        """
        while self.waiting and len(self.running) < self._capacity:
            self._start(self.waiting.popleft())
        seconds_left = min(map(self._seconds_left, self.running), default=inf)
        receive_from(list(self.running.values()), min(within, seconds_left))
        for number, child in list(self.running.items()):
            self._pass_on_words(self._tasks[number].name, child.progress)
            stop = self._limit_reached_by(number)
            if child.ending or stop:
                yield from self._unless_repeated(number, self.stop(number, stop))
        if self.running:
            number, oldest = next(iter(self.running.items()))
            self._watcher.running(self._tasks[number].name, oldest.seconds, oldest.progress)

    def stop(self, number: int, why: Stop | None) -> Outcome:
        if number not in self.running:
            self.waiting.remove(number)
            return Outcome(Progress(), stopped=why)
        with uninterrupted():
            child = self.running.pop(number)
            keep = child.peak_mib < self._reuse_below_mib
            outcome = child.outcome(why, keep=keep)
            if keep and not outcome.stopped:
                self._idle.append(child)
        return outcome

    def close(self) -> None:
        for number in list(self.running):
            self.stop(number, Stop.GAVE_UP)  # which also clears away its scratch files
        for child in self._idle:
            child.kill()

    def _start(self, number: int) -> None:
        with uninterrupted():
            child = self._idle.pop() if self._idle else _new_child(self._inherited)
            self.running[number] = child
            child.start(number, self._tasks[number].work)
        self._next_measurement[number] = TICK

    def _unless_repeated(self, number: int, outcome: Outcome) -> Iterator[tuple[int, Outcome]]:
        self._attempts[number] += 1
        limits = self._limits
        ending = outcome.stopped, outcome.disturbed, outcome.cpu_seconds
        if is_cut_short(*ending, limits.cpu_seconds) and self._attempts[number] < limits.attempts:
            cause = f"the wall limit came while it was {outcome.disturbed}"
            self._watcher.remark(f"{self._tasks[number].name}: {cause}; once more")
            self.waiting.appendleft(number)
        else:
            yield number, outcome

    def _pass_on_words(self, name: str, progress: Progress) -> None:
        progress.log_events(name)
        while progress.remarks:
            self._watcher.remark(f"{name}: {progress.remarks.pop(0)}")

    def _limit_reached_by(self, number: int) -> Stop | None:
        child = self.running[number]
        if child.seconds >= self._next_measurement[number] and not child.ending:
            self._next_measurement[number] = child.seconds + TICK
            child.measure()
            if child.peak_mib > (self._limits.memory_mib or inf):
                return Stop.MEMORY
        is_overdue = self._seconds_left(number) <= 0 or _has_had_enough(child, self._limits)
        return Stop.TIMEOUT if is_overdue else None

    def _seconds_left(self, number: int) -> float:
        limit = self._tasks[number].seconds or self._limits.seconds or inf
        return limit - self.running[number].seconds


def _has_had_enough(child: Child, limits: Limits) -> bool:
    has_plan = child.progress.best_plan is not None
    if has_plan and child.seconds >= (limits.seconds_with_plan or inf):
        return True
    return child.cpu_seconds >= (limits.cpu_seconds or inf)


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
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block has ended, so that no child is ever unaccounted for."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    interruptions = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, interruptions)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
