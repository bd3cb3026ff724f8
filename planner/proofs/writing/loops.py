"""The loop of a level, as a generator, so that the loops of several levels can share one executor.

It yields all the tasks that it wants now, and is sent the first of them to end, with the outcome.
A task that it no longer yields is cancelled.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, TypeVar

from planner.running.tasks import Outcome, Task
from planner.wording.stops import Stop

T = TypeVar("T")

TaskLoop = Generator[list[Task], tuple[Task, Outcome], T]


class Halted(Exception):
    """A level's loop cannot go on."""

    def __init__(self, why: Stop, error: BaseException | None = None) -> None:
        self.why = why
        self.error = error


def outcome_of(task: Task) -> TaskLoop[Outcome]:
    _, outcome = yield [task]
    return outcome


def value_of(outcome: Outcome) -> Any:
    if outcome.stopped:
        raise Halted(outcome.stopped, outcome.error)
    return outcome.value
