"""What every method takes and gives: `run(level, progress, *, option=default, ...) -> Answer`."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable
from enum import StrEnum
from typing import NamedTuple, TypeVar

from planner.puzzle.level import Level, Move, Plan

T = TypeVar("T")

# Work that can be paused at each `yield`, so that `sat` can take turns between several routes.
Pausable = Generator[None, None, T]


class Status(StrEnum):
    OPTIMAL = "optimal"
    UNSOLVABLE = "unsolvable"
    EXCEEDS_MAX_TURNS = "exceeds_max_turns"
    UNKNOWN = "unknown"


class Answer(NamedTuple):
    """A method's conclusion. How far it got is in its `Progress`."""

    status: Status
    plan: Plan | None = None
    route: str | None = None  # how it was reached, where a method has several ways
    limit: str | None = None  # for UNKNOWN, which of the method's own limits it met

    @classmethod
    def optimal(cls, plan: Iterable[Move], route: str | None = None) -> Answer:
        return cls(Status.OPTIMAL, tuple(plan), route)


class Progress:
    """What a method has shown so far. It survives when the method is stopped."""

    def __init__(self, publish: Callable[[Progress], None] = lambda _: None) -> None:
        self.lower_bound = 0
        self.counts: dict[str, float] = {}
        self.horizons: list[tuple[int, float]] = []  # (turns ruled out, seconds since the start)
        self._publish = publish
        self._started = time.perf_counter()

    def rule_out(self, turns: int) -> None:
        """Record a proof that no plan has `turns` turns or fewer."""
        if turns >= self.lower_bound:
            self.lower_bound = turns + 1
            self.horizons.append((turns, round(time.perf_counter() - self._started, 6)))
            self._publish(self)

    def count(self, **amounts: float) -> None:
        """Add to counters such as variables, clauses, conflicts or positions."""
        for name, amount in amounts.items():
            self.counts[name] = self.counts.get(name, 0) + amount
        self._publish(self)

    def exceeds(self, level: Level) -> bool:
        return level.max_turns is not None and self.lower_bound > level.max_turns


def finish(work: Pausable[T]) -> T:
    """Run pausable work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
