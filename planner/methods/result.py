"""A method's answer after it has been checked, with what it cost."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Generic, Protocol, TypeVar

from planner.methods.contract import Answer, Status
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move
from planner.puzzle.rules import IllegalMove, require_win
from planner.running.tasks import Outcome

FORMAT_VERSION = 1

M = TypeVar("M", Move, str)


@dataclass(frozen=True)
class Findings(Generic[M]):
    """The one shape of a result. Its moves are `Move`s in a program, and text in a file."""

    status: Status
    method: str
    plan: tuple[M, ...] | None = None  # a shortest plan, if the status is OPTIMAL
    lower_bound: int | None = 0  # the fewest turns not ruled out; None if all are
    route: str | None = None
    stopped: str | None = None  # timeout, memory, positions, interrupted, crash or invalid
    error: str | None = None  # what went wrong in a crash, or why an answer is invalid
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_memory_mib: float = 0.0
    counts: dict[str, int | float] = field(default_factory=dict)
    horizons: tuple[tuple[int, float], ...] = ()  # (turns ruled out, seconds by then)
    cross_check: str | None = None  # agreed, disagreed or did not finish
    traceback: str | None = None  # of a crash in the user's own code
    versions: dict[str, str] = field(default_factory=dict)  # of the outside solvers, by path

    @property
    def turns(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    def as_json(self) -> dict[str, Any]:
        plan = None if self.plan is None else [str(move) for move in self.plan]
        head = {"version": FORMAT_VERSION, "status": self.status.value, "turns": self.turns}
        return head | vars(self) | head | {"plan": plan}


@dataclass(frozen=True)
class Result(Findings[Move]):
    """What `solve` and `prove` return."""


class Interval(Protocol):
    """The turn counts that an answer allows."""

    @property
    def lower_bound(self) -> int | None: ...
    @property
    def turns(self) -> int | None: ...


def disagree(first: Interval, second: Interval) -> bool:
    """Whether two answers leave no turn count that both allow."""
    return any(
        one.turns is not None and (other.lower_bound is None or one.turns < other.lower_bound)
        for one, other in ((first, second), (second, first))
    )


def cross_checked(result: Result, second_opinion: Result) -> Result:
    if disagree(result, second_opinion):
        return replace(result, cross_check="disagreed")
    unfinished = Status.UNKNOWN in (result.status, second_opinion.status)
    return replace(result, cross_check="did not finish" if unfinished else "agreed")


def judge(
    level: Level, method: str, outcome: Outcome, versions: dict[str, str] | None = None
) -> Result:
    """Replay the plan, apply the turn limit, and claim no more than the method showed."""
    progress = outcome.progress
    result = Result(
        Status.UNKNOWN,
        method,
        lower_bound=progress.lower_bound,
        seconds=round(outcome.seconds, 4),
        cpu_seconds=round(outcome.cpu_seconds, 4),
        peak_memory_mib=round(outcome.peak_mib, 1),
        counts=progress.counts,
        horizons=tuple(progress.horizons),
        versions=versions or {},
    )
    answer = Answer(Status.UNKNOWN, limit=outcome.stopped) if outcome.stopped else outcome.value
    if outcome.stopped == "crash":
        traceback = getattr(outcome.value, "traceback", None)
        return replace(result, stopped="crash", error=str(outcome.value), traceback=traceback)
    if fault := _fault(level, answer, progress.lower_bound):
        return replace(result, lower_bound=0, stopped="invalid", error=fault)
    result = replace(result, route=answer.route and str(answer.route))
    if answer.status == Status.UNSOLVABLE:
        return replace(result, status=Status.UNSOLVABLE, lower_bound=None)
    limit = inf if level.max_turns is None else level.max_turns
    moves = answer.plan or () if answer.status == Status.OPTIMAL else ()
    plan = tuple(Move(int(molecule), direction) for molecule, direction in moves)
    bound = len(plan) if answer.status == Status.OPTIMAL else progress.lower_bound
    if answer.status == Status.EXCEEDS_MAX_TURNS:
        bound = max(bound, int(limit) + 1)
    if bound > limit:
        stopped = "interrupted" if outcome.stopped == "interrupted" else None
        return replace(result, status=Status.EXCEEDS_MAX_TURNS, lower_bound=bound, stopped=stopped)
    if answer.status == Status.OPTIMAL:
        return replace(result, status=Status.OPTIMAL, plan=plan, lower_bound=bound)
    return replace(result, stopped=str(answer.limit or "gave up"))


def _fault(level: Level, answer: object, lower_bound: int) -> str | None:
    if not isinstance(answer, Answer) or answer.status not in list(Status):
        return "the method did not return an Answer with a Status"
    if answer.status == Status.EXCEEDS_MAX_TURNS and level.max_turns is None:
        return "the method says that a turn limit was exceeded, but there is none"
    if answer.status != Status.OPTIMAL:
        return None
    if not isinstance(answer.plan, tuple | list) or not all(
        isinstance(move, Move) and isinstance(move.direction, Direction) for move in answer.plan
    ):
        return "the method's plan is not a sequence of Move"
    try:
        require_win(level, answer.plan)
    except IllegalMove as fault:
        return f"the method's plan fails on replay: {fault}"
    if len(answer.plan) < lower_bound:
        return f"the method's plan has {len(answer.plan)} turns, which it had ruled out"
    return None
