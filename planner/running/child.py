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

from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.running.messages import (
    Began,
    Inherited,
    Message,
    Returned,
    Stopped,
    Update,
    UrgentUpdate,
    Usage,
    take_payload,
)
from planner.running.meter import Meter
from planner.running.process_tree import read_tree
from planner.running.tasks import Outcome, Prepared, Work
from planner.running.ulimit import explains_death, explains_exception
from planner.running.uses import Use
from planner.wording.stops import Stop

INTERPRETER_MIB = 16  # of what a fork inherits, a fresh interpreter would need this much too


class Child(ABC):
    pid: int

    def __init__(self) -> None:
        self.peak_mib = 0.0
        self._inherited_mib = 0.0  # the caller's own memory, which a fork shares
        self._cpu_so_far = 0.0  # over its earlier tasks
        self._unread = bytearray()

    def start(self, number: int, work: Work | Prepared) -> None:
        self.ending: Returned | Stopped | None = None
        self._progress = Progress()
        self._uses: list[Use] = []
        self._began: float | None = None
        self._meter = Meter(self._cpu_so_far)
        with suppress(BrokenPipeError):  # its death shows in `receive`
            self._send(number, work)

    @property
    def seconds(self) -> float:
        if self._began is None:
            return 0.0
        if isinstance(self.ending, Returned):
            return self.ending.moment - self._began
        return time.perf_counter() - self._began

    @property
    def cpu_seconds(self) -> float:
        """The task's CPU time as of the last `measure`, with that of whatever it has started."""
        return self._meter.cpu_seconds

    @property
    def progress(self) -> Progress:
        return self._progress

    def receive(self) -> None:
        if not (data := self._read()):
            self.ending = Stopped(Stop.CRASH)
        self._unread += data
        while payload := take_payload(self._unread):
            self._note(pickle.loads(payload))

    def measure(self) -> None:
        """Bring `cpu_seconds` and `peak_mib` up to date."""
        reading = read_tree(self.pid)
        self._meter.note_reading(self.seconds, reading)
        self._note_memory(reading.resident_mib)

    def outcome(self, stop: Stop | None, *, keep: bool) -> Outcome:
        """End the task, for the reason `stop` unless it has ended by itself.

        The child lives on only if it is to be kept and has returned a value.
        """
        seconds = self.seconds
        if isinstance(self.ending, Returned):
            if not keep:
                self.kill()
            return self._outcome_after(seconds)._replace(value=self.ending.value)
        if not self.ending and self._began is not None:
            self.measure()  # the time of an outside solver is lost once it is killed
        why, error = self.ending or (stop, None)
        exit_code = self.kill()
        if why is Stop.CRASH and self._has_run_out(error, exit_code):
            why = Stop.TIMEOUT
            error = None
        if why is Stop.CRASH and error is None:
            error = _death(exit_code)
        from planner.outputs.scratch import remove_abandoned  # it needs psutil, which loads slowly

        remove_abandoned()
        return self._outcome_after(seconds)._replace(stopped=why, error=error)

    def _has_run_out(self, error: BaseException | None, exit_code: int) -> bool:
        if error is None:
            return explains_death(exit_code, self.cpu_seconds)
        return explains_exception(self.cpu_seconds)

    def _outcome_after(self, seconds: float) -> Outcome:
        booked = self.progress.route_seconds
        at_work = self.progress.route  # it has had all the time that no other route has
        booked[at_work] = max(0, booked.get(at_work, 0) + seconds - sum(booked.values()))
        return Outcome(
            self.progress,
            seconds=seconds,
            cpu_seconds=self.cpu_seconds,
            peak_mib=self.peak_mib,
            disturbed=self._meter.disturbance(seconds),
            uses=tuple(self._uses),
        )

    def _note(self, message: Message) -> None:
        match message:
            case Began(moment, cpu_seconds):
                self._began = moment
                self._meter = Meter(cpu_seconds)
            case Inherited(mib):
                self._inherited_mib = max(0.0, mib - INTERPRETER_MIB)
            case Use():
                self._uses.append(message)
            case Update():
                self._note_update(message)
            case UrgentUpdate():
                vars(self._progress).update(message._asdict())
            case Returned():
                self.ending = message
                self._cpu_so_far = message.usage.cpu_seconds
                self._note_usage(message.usage)
            case Stopped():
                self.ending = message

    def _note_update(self, update: Update) -> None:
        progress = self._progress
        progress.lower_bound = update.lower_bound
        progress.counts = update.counts
        progress.attempts += update.attempts
        progress.remarks += update.remarks
        progress.events += update.events
        progress.route = update.route
        progress.route_seconds = update.route_seconds
        for bounds in update.history:
            # The child's own clock lacks the programs that it is still waiting for.
            cpu_seconds = max(bounds.cpu_seconds, self._meter.cpu_by(bounds.seconds))
            progress.history.append(bounds._replace(cpu_seconds=round(cpu_seconds, 6)))

    def _note_usage(self, usage: Usage) -> None:
        self._meter.note_cpu(usage.cpu_seconds)
        self._note_memory(usage.peak_mib)

    def _note_memory(self, resident_mib: float) -> None:
        self.peak_mib = max(self.peak_mib, resident_mib - self._inherited_mib)

    @abstractmethod
    def fileno(self) -> int:
        """A descriptor that is readable when there is something to receive."""

    @abstractmethod
    def kill(self) -> int:
        """Kill it with all that it started. Returns its exit code, or 0 if that is not known."""

    @abstractmethod
    def _send(self, number: int, work: Work | Prepared) -> None: ...

    @abstractmethod
    def _read(self) -> bytes: ...


def _death(exit_code: int) -> Crash:
    if not exit_code:
        return Crash("the process died")
    cause = signal.strsignal(-exit_code) if exit_code < 0 else f"exit code {exit_code}"
    return Crash(f"the process died ({cause})")
