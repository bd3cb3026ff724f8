"""What a child process tells its parent. A message is a pickle, sent behind its length.

The parent may read a message late, so the child dates the start and the end of its task. A `moment`
is a reading of `time.perf_counter`, which is the same clock in every process of a machine.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from planner.methods.progress import Attempt, Bounds, Progress
from planner.puzzle.level import Plan
from planner.running.uses import Use
from planner.wording.stops import Stop

WORD = 8  # bytes in a message's length, or in the lower bound


class Usage(NamedTuple):
    """What the whole process has used so far, which may include earlier tasks."""

    cpu_seconds: float
    peak_mib: float
    has_children: bool = False


class Inherited(NamedTuple):
    """The memory with which a fork has begun, which is its parent's."""

    mib: float


class Began(NamedTuple):
    """The child has done its imports or its preparation, which are no part of the task."""

    moment: float
    cpu_seconds: float


class UrgentUpdate(NamedTuple):
    """What the parent gets at once, since a solver may then be silent until it is killed."""

    best_plan: Plan | None = None
    lower_bound_from: str | None = None
    upper_bound_from: str | None = None
    horizon: int | None = None
    formula_size: tuple[int, int] | None = None

    @classmethod
    def of(cls, progress: Progress) -> UrgentUpdate:
        return cls(
            progress.best_plan,
            progress.lower_bound_from,
            progress.upper_bound_from,
            progress.horizon,
            progress.formula_size,
        )


class Update(NamedTuple):
    """The state of a task's progress, and what its lists have gained since the last report."""

    lower_bound: int
    counts: dict[str, float]
    attempts: list[Attempt]
    history: list[Bounds]
    remarks: list[str]
    events: list[str]
    route: str | None
    route_seconds: dict[str | None, float]


class Returned(NamedTuple):
    value: Any
    moment: float
    usage: Usage


class Stopped(NamedTuple):
    why: Stop
    error: BaseException | None = None


Message = Inherited | Began | Use | UrgentUpdate | Update | Returned | Stopped


def framed(payload: bytes) -> bytes:
    return len(payload).to_bytes(WORD) + payload


def take_payload(received: bytearray) -> bytes | None:
    """Remove the first whole frame from these bytes. None if it has not all arrived yet."""
    end = WORD + int.from_bytes(received[:WORD])
    if len(received) < end:
        return None
    payload = bytes(received[WORD:end])
    del received[:end]
    return payload
