"""The child's side: perform the work that the parent sends, and report.

Run as a module, it is a spawned child, which talks over its standard input and output.
"""

from __future__ import annotations

import gc
import mmap
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from planner.methods.contract import Attempt, Bounds, Crash, Progress, cpu_clock
from planner.puzzle.errors import InputError
from planner.puzzle.level import Plan
from planner.running.tasks import Work

WORD = 8  # bytes in a message's length, or in the lower bound
REPORT_EVERY = 0.05  # seconds

Usage = Callable[[], tuple[float, float]]  # CPU seconds and peak MiB so far


class Ends(NamedTuple):
    """The best plan, and where both bounds came from. The parent gets each change at once."""

    best_plan: Plan | None = None
    lower_bound_from: str | None = None
    upper_bound_from: str | None = None

    @classmethod
    def of(cls, progress: Progress) -> Ends:
        return cls(progress.best_plan, progress.lower_bound_from, progress.upper_bound_from)


class News(NamedTuple):
    """The state of a task's progress, and what its lists have gained since the last report."""

    lower_bound: int
    counts: dict[str, float]
    attempts: list[Attempt]
    history: list[Bounds]
    remarks: list[str]


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(WORD) + message


class Worker:
    """The lower bound must be current whenever we are killed. Shared memory does that at no cost;
    without it, each new bound is sent at once."""

    def __init__(self, reports: int, usage: Usage, shared_bound: mmap.mmap | None = None) -> None:
        self._reports, self._usage, self._shared_bound = reports, usage, shared_bound

    def serve(self, orders: int, work_for: Callable[[bytes], Work]) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if hasattr(signal, "pthread_sigmask"):  # the parent blocks signals while it starts us
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        try:
            os.dup2(2, 1)  # a method's own prints must not mix with the results
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        gc.freeze()
        gc.set_threshold(200_000, 50, 100)
        with os.fdopen(orders, "rb") as stream:
            while length := int.from_bytes(stream.read(WORD)):
                self._perform(work_for, stream.read(length))

    def send(self, kind: str, content: Any = None) -> None:
        unsent = memoryview(framed(pickle.dumps((kind, content))))
        while unsent:
            unsent = unsent[os.write(self._reports, unsent) :]

    def _perform(self, work_for: Callable[[bytes], Work], order: bytes) -> None:
        try:
            work = work_for(order)
            if self._shared_bound is None:
                self.send("began", cpu_clock())  # starting and importing are no part of the task
            self._last_report, self._bound = time.perf_counter(), 0
            self._attempts_sent = self._history_sent = 0
            self._ends = Ends()
            progress = Progress(self._publish)
            value = work(progress)
            self._report(progress)
            with suppress(OSError, ValueError, AttributeError):  # no fault of the method
                sys.stdout.flush()
            self.send("value", (value, self._usage()))
        except MemoryError:
            self.send("memory")
        except (InputError, OSError, Crash) as error:
            self.send("crash", error)
        except BaseException as error:
            self.send("crash", Crash.of(error))

    def _publish(self, progress: Progress) -> None:
        urgent = bool(progress.remarks) or Ends.of(progress) != self._ends
        if progress.lower_bound != self._bound:
            self._bound = progress.lower_bound
            if self._shared_bound is None:
                urgent = True
            else:
                self._shared_bound[:] = self._bound.to_bytes(WORD)
        if urgent or time.perf_counter() - self._last_report > REPORT_EVERY:
            self._report(progress)

    def _report(self, progress: Progress) -> None:
        if (ends := Ends.of(progress)) != self._ends:
            self._ends = ends
            self.send("ends", tuple(ends))
        attempts = progress.attempts[self._attempts_sent :]
        history = progress.history[self._history_sent :]
        news = News(progress.lower_bound, progress.counts, attempts, history, progress.remarks)
        self.send("progress", tuple(news))
        self._attempts_sent += len(attempts)
        self._history_sent += len(history)
        self._last_report = time.perf_counter()
        progress.remarks.clear()


def _serve_spawned() -> NoReturn:
    import psutil

    def usage() -> tuple[float, float]:
        return cpu_clock(), psutil.Process().memory_info().rss / (1 << 20)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        orders, reports = os.dup(0), os.dup(1)
        Worker(reports, usage).serve(orders, pickle.loads)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve_spawned()
