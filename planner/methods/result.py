"""A method's answer after it has been checked, with what it cost."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Generic, Protocol, TypeVar

from planner.methods.contract import Answer, Attempt, InvalidAnswer, Progress, Status
from planner.methods.umpire import replayed
from planner.puzzle.level import Level, Move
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
    stopped: str | None = None  # such as timeout, memory, gap, interrupted, crash or invalid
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
        return head | vars(self) | head | self.plans_as_text() | {"upper_bound": self.upper_bound}


@dataclass(frozen=True)
class Result(Findings[Move]):
    """What `solve` and `prove` return."""

    attempts: tuple[Attempt, ...] = field(default=(), repr=False)  # each horizon that was decided

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_json().items() if name != "attempts"}


class Interval(Protocol):
    """The turn counts that an answer allows."""

    @property
    def lower_bound(self) -> int | None: ...
    @property
    def upper_bound(self) -> int | None: ...


def disagree(first: Interval, second: Interval) -> bool:
    """Whether two answers leave no turn count that both allow."""
    return any(
        one.upper_bound is not None
        and (other.lower_bound is None or one.upper_bound < other.lower_bound)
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
        attempts=tuple(progress.attempts),
    )
    answer = Answer(Status.UNKNOWN, limit=outcome.stopped) if outcome.stopped else outcome.value
    try:
        if progress.best_plan is not None:
            result = _with_plan(result, level, progress.best_plan, progress.upper_bound_from)
        if outcome.stopped == "crash":
            return _crashed(result, outcome.value)
        return _concluded(result, level, answer, progress)
    except InvalidAnswer as fault:
        return replace(result, lower_bound=0, stopped="invalid", error=str(fault))


def _with_plan(result: Result, level: Level, moves: object, route: str | None) -> Result:
    plan = replayed(level, moves)
    if len(plan) < (result.lower_bound or 0):
        raise InvalidAnswer(f"the method's plan has {len(plan)} turns, which it had ruled out")
    if result.best_plan is not None and len(result.best_plan) < len(plan):
        shorter = f"it had found one of {len(result.best_plan)}"
        raise InvalidAnswer(f"the method calls a plan of {len(plan)} turns optimal, but {shorter}")
    return replace(
        result,
        best_plan=plan,
        best_plan_exceeds_max_turns=level.max_turns is not None and len(plan) > level.max_turns,
        upper_bound_from=str(route or result.method),
    )


def _crashed(result: Result, cause: object) -> Result:
    if isinstance(cause, InvalidAnswer):
        raise cause
    traceback = getattr(cause, "traceback", None)
    return replace(result, stopped="crash", error=str(cause), traceback=traceback)


def _concluded(result: Result, level: Level, answer: object, progress: Progress) -> Result:
    if not isinstance(answer, Answer) or answer.status not in list(Status):
        raise InvalidAnswer("the method did not return an Answer with a Status")
    route = answer.route and str(answer.route)
    if answer.status == Status.OPTIMAL:
        is_known = progress.best_plan is not None and answer.plan == progress.best_plan
        source = progress.upper_bound_from if is_known else route
        result = _with_plan(result, level, answer.plan, source)
    bound = max(progress.lower_bound, _claimed_bound(level, answer))
    if result.upper_bound is not None and result.upper_bound < bound:
        found = f"it had found a plan of {result.upper_bound} turns"
        raise InvalidAnswer(f"the method says {answer.status}, but {found}")
    source = route or progress.lower_bound_from or result.method
    result = replace(result, route=route, lower_bound_from=str(source) if bound else None)
    if answer.status == Status.UNSOLVABLE:
        return replace(result, status=Status.UNSOLVABLE, lower_bound=None)
    result = replace(result, lower_bound=int(bound))
    if level.max_turns is not None and bound > level.max_turns:
        stopped = "interrupted" if answer.limit == "interrupted" else None
        return replace(result, status=Status.EXCEEDS_MAX_TURNS, stopped=stopped)
    if bound == result.upper_bound:
        return replace(result, status=Status.OPTIMAL, plan=result.best_plan)
    return replace(result, stopped=str(answer.limit or "gave up"))


def _claimed_bound(level: Level, answer: Answer) -> float:
    if answer.status == Status.UNSOLVABLE:
        return inf
    if answer.status == Status.OPTIMAL:
        return len(answer.plan or ())
    if answer.status == Status.UNKNOWN:
        return 0
    if level.max_turns is None:
        raise InvalidAnswer("the method says that a turn limit was exceeded, but there is none")
    return level.max_turns + 1
