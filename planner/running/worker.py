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
from contextlib import nullcontext, suppress
from typing import NoReturn

from planner.methods.contract import Crash
from planner.methods.log import start_logging
from planner.methods.progress import Progress, cpu_clock
from planner.puzzle.errors import InputError
from planner.running.messages import (
    WORD,
    Began,
    Message,
    Returned,
    Stopped,
    Update,
    UrgentUpdate,
    Usage,
    framed,
)
from planner.running.tasks import Prepared, Work
from planner.running.ulimit import OUT_OF_TIME
from planner.wording.stops import Stop

REPORT_EVERY = 0.05  # seconds


class Worker:
    """Performs tasks in the child, and reports on them.

    The lower bound must be current whenever we are killed. Shared memory does that at no cost;
    without it, each new bound is sent at once.
    """

    def __init__(
        self, reports: int, usage: Callable[[], Usage], shared_bound: mmap.mmap | None = None
    ) -> None:
        self._reports = reports
        self._usage = usage
        self._shared_bound = shared_bound

    def serve(self, work_pipe: int, work_for: Callable[[bytes], Work | Prepared]) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if OUT_OF_TIME:
            signal.signal(OUT_OF_TIME, signal.SIG_DFL)
        if hasattr(signal, "pthread_sigmask"):  # the parent blocks signals while it starts us
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # it is the parent's to answer
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        try:
            os.dup2(2, 1)  # a method's own prints must not mix with the results
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        # Methods make millions of objects and hardly any cycles, so collect seldom.
        gc.freeze()
        gc.set_threshold(200_000, 50, 100)
        with os.fdopen(work_pipe, "rb") as stream:
            while length := int.from_bytes(stream.read(WORD)):
                self._perform(work_for, stream.read(length))

    def send(self, message: Message) -> None:
        unsent = memoryview(framed(pickle.dumps(message)))
        while unsent:
            unsent = unsent[os.write(self._reports, unsent) :]

    def _perform(self, work_for: Callable[[bytes], Work | Prepared], sent: bytes) -> None:
        try:
            work = work_for(sent)
            ready = work.preparation(self.send) if isinstance(work, Prepared) else nullcontext(work)
            with ready as timed_work:
                if self._shared_bound is None or isinstance(work, Prepared):
                    self.send(Began(time.perf_counter(), cpu_clock()))
                ending = self._ending_of(timed_work)
            self.send(ending)
        except MemoryError:
            self.send(Stopped(Stop.MEMORY))
        except (InputError, OSError, Crash) as error:
            self.send(Stopped(Stop.CRASH, error))
        except BaseException as error:
            self.send(Stopped(Stop.CRASH, Crash.of(error)))

    def _ending_of(self, work: Work) -> Returned:
        self._last_report = time.perf_counter()
        self._bound = 0
        self._attempts_sent = self._history_sent = 0
        self._urgent_update = UrgentUpdate()
        progress = Progress(self._publish)
        value = work(progress)
        self._report(progress)
        with suppress(OSError, ValueError, AttributeError):  # no fault of the method
            sys.stdout.flush()
        return Returned(value, time.perf_counter(), self._usage())

    def _publish(self, progress: Progress) -> None:
        has_words = bool(progress.remarks or progress.events)
        urgent = has_words or UrgentUpdate.of(progress) != self._urgent_update
        if progress.lower_bound != self._bound:
            self._bound = progress.lower_bound
            if self._shared_bound is None:
                urgent = True
            else:
                self._shared_bound[:] = self._bound.to_bytes(WORD)
        if urgent or time.perf_counter() - self._last_report > REPORT_EVERY:
            self._report(progress)

    def _report(self, progress: Progress) -> None:
        if (urgent_update := UrgentUpdate.of(progress)) != self._urgent_update:
            self._urgent_update = urgent_update
            self.send(urgent_update)
        attempts = progress.attempts[self._attempts_sent :]
        history = progress.history[self._history_sent :]
        update = Update(
            progress.lower_bound,
            progress.counts,
            attempts,
            history,
            progress.remarks,
            progress.events,
            progress.route,
            progress.route_seconds,
        )
        self.send(update)
        self._attempts_sent += len(attempts)
        self._history_sent += len(history)
        self._last_report = time.perf_counter()
        progress.remarks.clear()
        progress.events.clear()


def _serve_spawned() -> NoReturn:
    import psutil

    def usage() -> Usage:
        return Usage(cpu_clock(), psutil.Process().memory_info().rss / (1 << 20))

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if "--log" in sys.argv:
        start_logging()
    try:
        work_pipe = os.dup(0)
        reports = os.dup(1)
        Worker(reports, usage).serve(work_pipe, pickle.loads)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve_spawned()
