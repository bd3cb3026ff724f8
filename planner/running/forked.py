"""A child made by fork: it starts in a millisecond, and has its tasks already."""

from __future__ import annotations

import fcntl
import mmap
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from planner.methods.contract import Progress
from planner.running.child import Child
from planner.running.tasks import Task, Work
from planner.running.worker import WORD, Worker, framed

_MAXRSS_PER_MIB = 1 << 20 if sys.platform == "darwin" else 1 << 10

# A child dies when our end of its lifeline closes, so no other child may inherit that end.
_our_ends: set[int] = set()
_forking = threading.Lock()


def _forget_our_ends() -> None:
    global _forking
    _forking = threading.Lock()
    while _our_ends:
        os.close(_our_ends.pop())


os.register_at_fork(after_in_child=_forget_our_ends)


class ForkedChild(Child):
    """It leads a process group, which takes in whatever it starts."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        super().__init__()
        self._bound, parent = mmap.mmap(-1, WORD), os.getpid()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        with _forking:
            (self._reports, reports), (orders, self._orders), (lifeline, held) = _pipes(3)
            self._ends = self._reports, self._orders, held
            _our_ends.update(self._ends)
            self.pid = os.fork()
            if self.pid == 0:
                self._serve(tasks, orders, reports, lifeline, parent)
            with suppress(OSError):
                os.setpgid(self.pid, self.pid)
            self._guard = None
            if not hasattr(fcntl, "F_SETSIG"):
                from planner.running.guard import Guard

                self._guard = Guard(self.pid, lifeline)
            for descriptor in (reports, orders, lifeline):
                os.close(descriptor)

    def fileno(self) -> int:
        return self._reports

    @property
    def progress(self) -> Progress:
        self._progress.lower_bound = int.from_bytes(self._bound[:])
        return self._progress

    def kill(self) -> int:
        if self._guard:
            self._guard.dismiss()
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        with _forking:
            _our_ends.difference_update(self._ends)
            for descriptor in self._ends:
                os.close(descriptor)
        try:
            _, status, usage = os.wait4(self.pid, 0)
        except ChildProcessError:  # the caller ignores SIGCHLD, or reaps children itself
            return 0
        if not self.ending or self.ending[0] != "value":
            self._note_usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MIB)
        return os.waitstatus_to_exitcode(status)

    def _order(self, number: int, work: Work) -> None:
        self._bound[:], self._began = bytes(WORD), time.perf_counter()
        os.write(self._orders, framed(number.to_bytes(WORD)))

    def _read(self) -> bytes:
        return os.read(self._reports, 1 << 16)

    def _serve(
        self, tasks: Sequence[Task], orders: int, reports: int, lifeline: int, parent: int
    ) -> NoReturn:
        try:
            os.setpgid(0, 0)
            if hasattr(fcntl, "F_SETSIG"):  # Linux kills our group when the lifeline closes
                fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
                fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
            if os.getppid() == parent:
                worker = Worker(reports, _usage, self._bound)
                worker.send("inherited", _usage()[1])
                worker.serve(orders, lambda number: tasks[int.from_bytes(number)].work)
        finally:
            os._exit(0)


def _usage() -> tuple[float, float]:
    usages = list(map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
    cpu_seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return cpu_seconds, max(usage.ru_maxrss for usage in usages) / _MAXRSS_PER_MIB


def _pipes(count: int) -> list[list[int]]:
    """Above the standard streams, which the caller may have closed and the child redirects."""

    def raised(descriptor: int) -> int:
        higher = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 3)
        os.close(descriptor)
        return higher

    return [list(map(raised, os.pipe())) for _ in range(count)]
