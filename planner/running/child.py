"""The parent's handle on a child process, which can be killed at any moment.

Some SAT back ends cannot be interrupted, and Ctrl-C corrupts the others, so nothing long runs in
the caller's process.
"""

from __future__ import annotations

import pickle
import signal
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from planner.methods.contract import Crash, Progress
from planner.running.meter import Meter, read_family
from planner.running.tasks import Outcome, Work
from planner.running.worker import WORD, News

INTERPRETER_MIB = 16  # of what a fork inherits, a fresh interpreter would need this much too


class Child(ABC):
    pid: int

    def __init__(self) -> None:
        self.peak_mib = 0.0
        self._inherited_mib = 0.0  # the caller's own memory, which a fork shares
        self._cpu_so_far = 0.0  # over its earlier tasks
        self._unread = bytearray()

    def start(self, number: int, work: Work) -> None:
        self.ending: tuple[str, Any] | None = None  # "value", "memory" or "crash"
        self._progress = Progress()
        self._began: float | None = None
        self._meter = Meter(self._cpu_so_far)
        with suppress(BrokenPipeError):  # its death shows in `receive`
            self._order(number, work)

    @property
    def seconds(self) -> float:
        return 0.0 if self._began is None else time.perf_counter() - self._began

    @property
    def cpu_seconds(self) -> float:
        """As of the last `measure`, with those of whatever it has started."""
        return self._meter.cpu_seconds

    @property
    def progress(self) -> Progress:
        return self._progress

    def receive(self) -> None:
        if not (data := self._read()):
            self.ending = "crash", None
        self._unread += data
        while len(self._unread) >= (end := WORD + int.from_bytes(self._unread[:WORD])):
            kind, content = pickle.loads(self._unread[WORD:end])
            del self._unread[:end]
            if kind == "began":
                self._began, self._meter = time.perf_counter(), Meter(content)
            elif kind == "inherited":
                self._inherited_mib = max(0.0, content - INTERPRETER_MIB)
            elif kind == "progress":
                self._note_news(News(*content))
            elif kind == "ends":
                progress = self._progress
                progress.best_plan, progress.lower_bound_from, progress.upper_bound_from = content
            elif kind == "value":
                self.ending = kind, content[0]
                self._cpu_so_far, peak_mib = content[1]
                self._note_usage(self._cpu_so_far, peak_mib)
            else:
                self.ending = kind, content

    def measure(self) -> None:
        """Bring `cpu_seconds` and `peak_mib` up to date."""
        reading = read_family(self.pid)
        self._meter.note_reading(self.seconds, reading)
        self._note_memory(reading.resident_mib)

    def outcome(self, stopped: str | None, *, keep: bool) -> Outcome:
        """End the task. The child lives on only if it is to be kept and has returned a value."""
        seconds, (kind, value) = self.seconds, self.ending or (stopped, None)
        if not self.ending and self._began is not None:
            self.measure()  # the time of an outside solver is lost once it is killed
        if not (keep and kind == "value"):
            code = self.kill()
            if kind == "crash" and value is None:
                cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
                value = Crash(f"the process died ({cause})" if code else "the process died")
        if kind != "value":
            from planner.scratch import remove_abandoned

            remove_abandoned()
        return Outcome(
            value,
            None if kind == "value" else kind,
            self.progress,
            seconds,
            self.cpu_seconds,
            self.peak_mib,
            disturbed=self._meter.disturbance(seconds),
        )

    def _note_news(self, news: News) -> None:
        progress = self._progress
        progress.lower_bound, progress.counts = news.lower_bound, news.counts
        progress.attempts += news.attempts
        progress.remarks += news.remarks
        for bounds in news.history:  # its own clock lacks the programs that it is still waiting for
            cpu_seconds = max(bounds.cpu_seconds, self._meter.cpu_by(bounds.seconds))
            progress.history.append(bounds._replace(cpu_seconds=round(cpu_seconds, 6)))

    def _note_usage(self, cpu_seconds: float, resident_mib: float) -> None:
        self._meter.note_cpu(cpu_seconds)
        self._note_memory(resident_mib)

    def _note_memory(self, resident_mib: float) -> None:
        self.peak_mib = max(self.peak_mib, resident_mib - self._inherited_mib)

    @abstractmethod
    def fileno(self) -> int:
        """Readable when there is something to receive."""

    @abstractmethod
    def kill(self) -> int:
        """Kill it with all that it started. Returns its exit code, or 0 if that is not known."""

    @abstractmethod
    def _order(self, number: int, work: Work) -> None: ...

    @abstractmethod
    def _read(self) -> bytes: ...
