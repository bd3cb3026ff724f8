"""The parent's handle on a forked child, which can be killed at any moment.

Some SAT back ends cannot be interrupted, and Ctrl-C corrupts the others, so nothing long runs in
the caller's process. The child leads a process group that takes in whatever it starts.
"""

from __future__ import annotations

import mmap
import os
import pickle
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from planner.methods.contract import Progress
from planner.running.worker import WORD, Channels, Task, serve


class Child:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self._reports, reports = os.pipe()
        orders, self._orders = os.pipe()
        lifeline, self._lifeline = os.pipe()
        self._bound = mmap.mmap(-1, WORD)
        self._unread = bytearray()
        self._cpu_before = 0.0
        self.peak_mib = self.cpu_seconds = 0.0
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        self.pid = os.fork()
        if self.pid == 0:
            self._close_pipes()
            serve(tasks, Channels(orders, reports, lifeline, self._bound))
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)
        for descriptor in (reports, orders, lifeline):
            os.close(descriptor)

    def start(self, number: int) -> None:
        self.ending: tuple[str, Any] | None = None  # "value", "error", "memory" or "crash"
        self._progress, self._started = Progress(), time.perf_counter()
        self._bound[:] = bytes(WORD)
        self._cpu_before += self.cpu_seconds
        with suppress(BrokenPipeError):  # its death shows in `receive`
            os.write(self._orders, number.to_bytes(WORD))

    def fileno(self) -> int:
        return self._reports

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def progress(self) -> Progress:
        self._progress.lower_bound = int.from_bytes(self._bound[:])
        return self._progress

    def receive(self) -> None:
        data = os.read(self._reports, 1 << 16)
        if not data:
            self.ending = "crash", None
        self._unread += data
        while len(self._unread) >= (end := WORD + int.from_bytes(self._unread[:WORD])):
            kind, content = pickle.loads(self._unread[WORD:end])
            del self._unread[:end]
            if kind == "progress":
                self._progress.counts, horizons = content
                self._progress.horizons += horizons
            elif kind == "usage":
                self._note_usage(*content)
            else:
                self.ending = kind, content

    def measure_memory(self) -> float:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            # Finding descendants reads every process's status, which a short run can do without.
            family = process.children(recursive=True) if self.seconds > 0.5 else []
            resident = sum(member.memory_info().rss for member in [process, *family])
            self.peak_mib = max(self.peak_mib, resident / (1 << 20))
        return self.peak_mib

    def kill(self) -> int:
        """Kill the whole group, and return the child's exit code."""
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        _, status, usage = os.wait4(self.pid, 0)
        self._close_pipes()
        if not self.ending or self.ending[0] != "value":
            from planner.scratch import remove_scratch_of

            self._note_usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
            remove_scratch_of(self.pid)
        return os.waitstatus_to_exitcode(status)

    def _note_usage(self, cpu_seconds: float, max_rss: int) -> None:
        self.cpu_seconds = cpu_seconds - self._cpu_before
        per_mib = 1 << 20 if sys.platform == "darwin" else 1 << 10
        self.peak_mib = max(self.peak_mib, max_rss / per_mib)

    def _close_pipes(self) -> None:
        for descriptor in (self._reports, self._orders, self._lifeline):
            os.close(descriptor)
