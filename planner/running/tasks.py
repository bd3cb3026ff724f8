"""What the executor takes and gives."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.puzzle.errors import InputError
from planner.wording.phrases import printable
from planner.wording.stops import Stop, why_unknown

if TYPE_CHECKING:
    from planner.running.machine import Machine
    from planner.running.uses import Use


DEFAULT_MEMORY_MIB = 2048  # for each task

Work = Callable[[Progress], Any]


class Prepared(NamedTuple):
    """Work whose preparation is neither timed nor limited. That gets a function to report uses."""

    preparation: Callable[[Callable[[Use], None]], AbstractContextManager[Work]]


class Task(NamedTuple):
    name: str  # for messages
    work: Work | Prepared
    seconds: float | None = None  # a time limit of its own, which includes any wait for a cluster
    travels: bool = True  # whether it may run on a cluster, away from this machine's files


class Limits(NamedTuple):
    seconds: float | None = None
    memory_mib: int | None = None
    seconds_with_plan: float | None = None  # an earlier end, for a task that has found a plan
    cpu_seconds: float | None = None
    attempts: int = 1  # at a task that the wall limit cuts short while it waits


class LimitReached(Exception):
    """Time, memory or size ran out before there was anything to return."""


class Outcome(NamedTuple):
    """How a task has ended."""

    progress: Progress
    value: Any = None  # what it returned, unless it was stopped
    stopped: Stop | None = None
    error: BaseException | None = None  # what it raised, if it has crashed
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_mib: float = 0.0
    machine: Machine | None = None  # if it ran on another
    disturbed: str | None = None  # starved or suspended
    uses: tuple[Use, ...] = ()  # that it has reported

    def raise_bad_input(self) -> None:
        """Raise bad input or a failed write, which is the caller's to report."""
        if isinstance(self.error, InputError | OSError):
            raise self.error

    def required(self, name: str) -> Any:
        """The value, for a caller that can do nothing with less."""
        self.raise_bad_input()
        if self.stopped == Stop.CRASH:
            raise Crash(f"{name}: {self.error}")
        if self.stopped:
            raise LimitReached(f"{name}: {why_unknown(self.stopped, self.progress.lower_bound)}")
        return self.value


def is_cut_short(
    stopped: str | None, disturbed: str | None, cpu_seconds: float, cpu_limit: float | None
) -> bool:
    """Whether the wall limit came while a task waited, and before it had used its CPU time."""
    has_cpu_time_left = not cpu_limit or cpu_seconds < cpu_limit
    return stopped == Stop.TIMEOUT and bool(disturbed) and has_cpu_time_left


class Pool(Protocol):
    """Where tasks run. The caller numbers them, and the last one added goes first."""

    def add(self, number: int, task: Task) -> None: ...
    def ended(self, within: float) -> Iterable[tuple[int, Outcome]]: ...
    def stop(self, number: int, why: Stop) -> Outcome: ...


class Watcher:
    """Follows a long call. Raising an exception in one of its methods stops that call."""

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        """Hear of the oldest task, about ten times a second. A cluster reports no progress."""

    def advanced(self, done: int, total: int) -> None:
        """Hear that so many tasks of a resumable job have ended."""

    def remark(self, text: str) -> None:
        if sys.stderr:
            with suppress(OSError, ValueError):
                print(printable(text), file=sys.stderr, flush=True)
