"""From what a method has returned to a result that claims no more than the method has shown."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from planner.methods.contract import Answer, InvalidAnswer, Status
from planner.methods.progress import Progress
from planner.puzzle.level import Level
from planner.running.tasks import Outcome
from planner.solving.monitor import replayed
from planner.solving.result import Result
from planner.wording.stops import Stop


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
        if outcome.stopped is Stop.CRASH:
            return _crashed(result, outcome.error)
        return _concluded(result, level, answer, progress)
    except InvalidAnswer as fault:
        return replace(result, lower_bound=0, stopped=Stop.INVALID.value, error=str(fault))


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


def _crashed(result: Result, cause: BaseException | None) -> Result:
    if isinstance(cause, InvalidAnswer):
        raise cause
    traceback = getattr(cause, "traceback", None)
    return replace(result, stopped=Stop.CRASH.value, error=str(cause), traceback=traceback)


def _concluded(result: Result, level: Level, answer: object, progress: Progress) -> Result:
    if not isinstance(answer, Answer) or answer.status not in list(Status):
        raise InvalidAnswer("the method did not return an Answer with a Status")
    route = str(answer.route) if answer.route else None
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
        reason = str(answer.reason) if answer.reason else None
        return replace(result, status=Status.UNSOLVABLE, lower_bound=None, reason=reason)
    result = replace(result, lower_bound=int(bound))
    if level.max_turns is not None and bound > level.max_turns:
        stopped = Stop.INTERRUPTED.value if answer.limit == Stop.INTERRUPTED else None
        return replace(result, status=Status.EXCEEDS_MAX_TURNS, stopped=stopped)
    if bound == result.upper_bound:
        return replace(result, status=Status.OPTIMAL, plan=result.best_plan)
    return replace(result, stopped=str(answer.limit or Stop.GAVE_UP))


def _claimed_bound(level: Level, answer: Answer) -> float:
    """The lower bound that the answer's status amounts to."""
    if answer.status == Status.UNSOLVABLE:
        return inf
    if answer.status == Status.OPTIMAL:
        return len(answer.plan or ())
    if answer.status == Status.UNKNOWN:
        return 0
    if level.max_turns is None:
        raise InvalidAnswer("the method says that a turn limit was exceeded, but there is none")
    return level.max_turns + 1
