"""A method's answer after it has been checked, with what it cost."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, TypeVar

from planner.methods.contract import Status
from planner.methods.progress import Attempt
from planner.puzzle.level import Move
from planner.wording.stops import Stop

FORMAT_VERSION = 1

M = TypeVar("M", Move, str)


@dataclass(frozen=True, init=False, repr=False, eq=False)  # each subclass makes those anew
class ResultFields(Generic[M]):
    """The one shape of a result. Its moves are `Move`s in a program, and text in a file."""

    status: Status
    method: str
    plan: tuple[M, ...] | None = None  # a shortest plan, if the status is OPTIMAL
    lower_bound: int | None = 0  # the fewest turns not ruled out; None if all are
    route: str | None = None
    stopped: str | None = None  # the value of a `Stop`, or the reason that a user's method gave
    error: str | None = None  # what went wrong in a crash, or why an answer is invalid
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_memory_mib: float = 0.0
    counts: dict[str, int | float] = field(default_factory=dict)
    horizons: tuple[tuple[int, float], ...] = ()  # (turns ruled out, seconds by then)
    cross_check: str | None = None  # agreed, disagreed or did not finish
    traceback: str | None = None  # of a crash in the user's own code
    versions: dict[str, str] = field(default_factory=dict)  # of the outside solvers, by path
    best_plan: tuple[M, ...] | None = None  # the shortest one found, whatever the status
    best_plan_exceeds_max_turns: bool = False
    lower_bound_from: str | None = None  # the route that gave it, or else the method
    upper_bound_from: str | None = None
    reason: str | None = None  # why there is no plan, if the method knows

    def __post_init__(self) -> None:
        if self.best_plan is None:  # as in a run that an earlier release stored
            object.__setattr__(self, "best_plan", self.plan)

    @property
    def turns(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    @property
    def upper_bound(self) -> int | None:
        return None if self.best_plan is None else len(self.best_plan)

    def plans_as_text(self) -> dict[str, list[str] | None]:
        plans = {"plan": self.plan, "best_plan": self.best_plan}
        return {name: None if p is None else list(map(str, p)) for name, p in plans.items()}

    def as_json(self) -> dict[str, Any]:
        head = {"version": FORMAT_VERSION, "status": self.status.value, "turns": self.turns}
        others = {name: value for name, value in vars(self).items() if name not in head}
        return head | others | self.plans_as_text() | {"upper_bound": self.upper_bound}


@dataclass(frozen=True, repr=False)
class Result(ResultFields[Move]):
    """What `solve` and `prove` return."""

    attempts: tuple[Attempt, ...] = ()  # each horizon that was decided
    rests_on: str | None = None  # the user's code that gave the lower bound, if that is unconfirmed

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_json().items() if name != "attempts"}

    def __repr__(self) -> str:
        names = ["turns"] if self.plan is not None else ["lower_bound", "upper_bound", "stopped"]
        values = {name: getattr(self, name) for name in [*names, "method", "seconds"]}
        shown = [f"{name}={value!r}" for name, value in values.items() if value is not None]
        return f"<Result {self.status}: {', '.join(shown)}>"


class Interval(Protocol):
    """The turn counts that an answer allows."""

    @property
    def lower_bound(self) -> int | None: ...
    @property
    def upper_bound(self) -> int | None: ...


def disagree(first: Interval, second: Interval) -> bool:
    """Whether two answers leave no turn count that both allow."""
    return _has_plan_below(first, second) or _has_plan_below(second, first)


def _has_plan_below(one: Interval, other: Interval) -> bool:
    """Whether `one` has a plan that `other` has ruled out."""
    if one.upper_bound is None:
        return False
    return other.lower_bound is None or one.upper_bound < other.lower_bound


def cross_checked(result: Result, second_opinion: Result) -> Result:
    if disagree(result, second_opinion):
        return replace(result, cross_check="disagreed")
    is_answered = result.status is not Status.UNKNOWN or result.stopped == Stop.GAP
    has_finished = is_answered and second_opinion.status is not Status.UNKNOWN
    return replace(result, cross_check="agreed" if has_finished else "did not finish")
