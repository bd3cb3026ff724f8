"""A child made by fork: it starts in a millisecond, and has the tasks so far already."""

from __future__ import annotations

import fcntl
import mmap
import os
import pickle
import resource
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from planner.methods.progress import Progress
from planner.running.child import Child
from planner.running.messages import WORD, Inherited, Returned, Usage, framed
from planner.running.tasks import Prepared, Task, Work
from planner.running.worker import Worker

_MAXRSS_PER_MIB = 1 << 20 if sys.platform == "darwin" else 1 << 10
_PR_SET_CHILD_SUBREAPER = 36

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
    """A forked child.

    It leads a process group, and stays the ancestor of whatever leaves that group. Only Linux
    allows the latter, so elsewhere a process that detaches itself as a daemon outlives the child.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        super().__init__()
        self._tasks = tasks
        self._shared_bound = mmap.mmap(-1, WORD)
        parent = os.getpid()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        with _forking:
            self._reports, reports = _pipe()
            work_pipe, self._work_pipe = _pipe()
            lifeline, held = _pipe()
            self._ends = self._reports, self._work_pipe, held
            _our_ends.update(self._ends)
            self.pid = os.fork()
            if self.pid == 0:
                self._serve(work_pipe, reports, lifeline, parent)
            with suppress(OSError):
                os.setpgid(self.pid, self.pid)
            self._guard = None
            if not hasattr(fcntl, "F_SETSIG"):
                from planner.running.guard import Guard

                self._guard = Guard(self.pid, lifeline)
            for descriptor in (reports, work_pipe, lifeline):
                os.close(descriptor)

    def fileno(self) -> int:
        return self._reports

    @property
    def progress(self) -> Progress:
        self._progress.lower_bound = int.from_bytes(self._shared_bound[:])
        return self._progress

    def kill(self) -> int:
        if self._guard:
            self._guard.dismiss()
        if not isinstance(self.ending, Returned) or self.ending.usage.has_children:
            from planner.running.guard import kill_tree  # it loads slowly

            kill_tree(self.pid)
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
        if not isinstance(self.ending, Returned):
            self._note_usage(_total([usage]))
        return os.waitstatus_to_exitcode(status)

    def _send(self, number: int, work: Work | Prepared) -> None:
        self._shared_bound[:] = bytes(WORD)
        if not isinstance(work, Prepared):
            self._began = time.perf_counter()
        sent = number if number < len(self._tasks) else work
        os.write(self._work_pipe, framed(pickle.dumps(sent)))

    def _work_in(self, pickled: bytes) -> Work | Prepared:
        sent: int | Work | Prepared = pickle.loads(pickled)
        return self._tasks[sent].work if isinstance(sent, int) else sent

    def _read(self) -> bytes:
        return os.read(self._reports, 1 << 16)

    def _serve(self, work_pipe: int, reports: int, lifeline: int, parent: int) -> NoReturn:
        try:
            os.setpgid(0, 0)
            _adopt_orphans()
            if hasattr(fcntl, "F_SETSIG"):  # Linux kills our group when the lifeline closes
                fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
                fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
            if os.getppid() == parent:
                worker = Worker(reports, _usage, self._shared_bound)
                worker.send(Inherited(_usage().peak_mib))
                worker.serve(work_pipe, self._work_in)
        finally:
            os._exit(0)


def _adopt_orphans() -> None:
    """Become the parent of each orphan among our descendants.

    Otherwise a daemon would belong to init, and escape the limits.
    """
    if sys.platform == "linux":
        with suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))


def _usage() -> Usage:
    ours = resource.getrusage(resource.RUSAGE_SELF)
    total = _total([ours, resource.getrusage(resource.RUSAGE_CHILDREN)])
    return total._replace(has_children=_has_children())


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    except AttributeError:  # macOS cannot tell before Python 3.13
        pass
    return True


def _total(usages: list[resource.struct_rusage]) -> Usage:
    cpu_seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return Usage(cpu_seconds, max(usage.ru_maxrss for usage in usages) / _MAXRSS_PER_MIB)


def _pipe() -> tuple[int, int]:
    reading_end, writing_end = os.pipe()
    return _above_standard_streams(reading_end), _above_standard_streams(writing_end)


def _above_standard_streams(descriptor: int) -> int:
    """Renumber a descriptor above the standard streams.

    The caller may have closed those, and the child redirects them.
    """
    higher = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 3)
    os.close(descriptor)
    return higher
