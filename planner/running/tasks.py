"""What the executor takes and gives."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from planner.methods.contract import Crash, Progress
from planner.puzzle.errors import InputError
from planner.wording import counted, printable

if TYPE_CHECKING:
    from planner.running.machine import Machine

DEFAULT_MEMORY_MIB = 2048

_STOPS = {"gap": "stopped within the gap", "stalled": "the method stopped making progress"}

Work = Callable[[Progress], Any]


class Task(NamedTuple):
    name: str  # for messages
    work: Work


class Limits(NamedTuple):
    seconds: float | None = None
    memory_mib: int | None = DEFAULT_MEMORY_MIB
    seconds_with_plan: float | None = None  # an earlier end, for a task that has found a plan
    cpu_seconds: float | None = None


class LimitReached(Exception):
    """Time, memory or size ran out before there was anything to return."""


class Outcome(NamedTuple):
    value: Any  # what the task returned; after a crash, the exception
    stopped: str | None  # timeout, memory, interrupted or crash
    progress: Progress
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_mib: float = 0.0
    machine: Machine | None = None  # if it ran on another
    disturbed: str | None = None  # starved or suspended

    def raise_bad_input(self) -> None:
        """Bad input and failed writes are the caller's to report, and no fault of the task."""
        if isinstance(self.value, InputError | OSError):
            raise self.value

    def required(self, name: str) -> Any:
        """The value, for a caller that can do nothing with less."""
        self.raise_bad_input()
        if self.stopped == "crash":
            raise Crash(f"{name}: {self.value}")
        if self.stopped:
            raise LimitReached(f"{name}: {why_unknown(self.stopped, self.progress.lower_bound)}")
        return self.value


class Watcher:
    """Is told how work goes. Raising an exception in a method stops that work."""

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        """About ten times a second, for the oldest task that runs on this machine."""

    def advanced(self, done: int, total: int) -> None:
        """So many tasks of a resumable job have ended."""

    def remark(self, text: str) -> None:
        if sys.stderr:
            with suppress(OSError, ValueError):
                print(printable(text), file=sys.stderr, flush=True)


def why_unknown(stopped: str | None, lower_bound: int = 0, upper_bound: int | None = None) -> str:
    limit = {"timeout": "time", "memory": "memory", "positions": "position"}.get(stopped or "")
    cause = f"the {limit} limit came first" if limit else _STOPS.get(stopped or "", stopped)
    if upper_bound is not None:
        return f"unknown: {cause}; a shortest plan has {lower_bound} to {upper_bound} turns"
    return f"unknown: {cause}" + (f"; {at_least(lower_bound)}" if lower_bound else "")


def at_least(turns: int) -> str:
    return f"any plan needs at least {counted(turns, 'turn')}"
