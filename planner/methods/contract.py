"""What a method gives: it is a function `run(level, progress, *, option=default, ...) -> Answer`.

On the way, it reports its bounds and plans to the `Progress` of `progress.py`.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from planner.puzzle.level import VIRUS, Move, Plan
from planner.wording.phrases import joined_by_and


class Status(StrEnum):
    OPTIMAL = "optimal"
    UNSOLVABLE = "unsolvable"
    EXCEEDS_MAX_TURNS = "exceeds_max_turns"
    UNKNOWN = "unknown"


class Route(StrEnum):
    """The parts of our methods that a result can name as the source of an answer or a bound."""

    RELAXED = "relaxed"  # the level without some of its enzymes, or without any
    UNROLLED = "unrolled"
    FRONTIER = "frontier"
    BOUNDED_FRONTIER = "bounded-frontier"
    PARALLEL = "parallel"
    WINDOWS = "windows"
    BEAM = "beam"
    BREADTH_FIRST = "breadth-first"
    ASTAR = "astar"
    GIVEN = "given"  # a plan of the caller's


class Answer(NamedTuple):
    """A method's conclusion. How far it got is in its `Progress`."""

    status: Status
    plan: Plan | None = None
    route: str | None = None  # how it was reached, where a method has several ways
    limit: str | None = None  # for UNKNOWN: a `Stop`, or a reason in the method's own words
    reason: str | None = None  # for UNSOLVABLE: why, if the method knows

    @classmethod
    def optimal(cls, plan: Iterable[Move], route: str | None = None) -> Answer:
        return cls(Status.OPTIMAL, tuple(plan), route)

    @classmethod
    def locked_in(cls, kept_ids: Iterable[int] = ()) -> Answer:
        """The answer that even the relaxed level of only these molecules has no plan."""
        enzymes = [str(id_) for id_ in sorted(kept_ids) if id_ != VIRUS]
        if not enzymes:
            reason = "the Virus could not reach the exit even if it were alone"
        elif len(enzymes) == 1:
            reason = f"molecule {enzymes[0]} alone locks the Virus in"
        else:
            reason = f"molecules {joined_by_and(enzymes)} alone lock the Virus in"
        return cls(Status.UNSOLVABLE, route=Route.RELAXED, reason=reason)

    @classmethod
    def exhausted(cls, route: str | None = None) -> Answer:
        """The answer that there is no plan, as a list of all positions shows."""
        return cls(Status.UNSOLVABLE, route=route, reason="no position within reach is a win")


class Crash(Exception):
    """A fault in a method, a solver or ourselves, in a form that can cross between processes."""

    def __init__(self, cause: str, traceback: str | None = None) -> None:
        super().__init__(cause, traceback)
        self.cause = cause
        self.traceback = traceback

    def __str__(self) -> str:
        return self.cause

    @classmethod
    def of(cls, error: BaseException, traceback: str | None = None) -> Crash:
        return cls(f"{type(error).__name__}: {error}", traceback)


class InvalidAnswer(Crash):
    """A method has reported moves that do not win, or has contradicted itself."""


class GaveUp(Exception):
    """A solver has answered "unknown", which rules nothing out."""
