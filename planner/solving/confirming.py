"""Proving again a lower bound from the user's code. A plan is replayed, but a bound cannot be."""

from __future__ import annotations

from dataclasses import replace

from planner.methods.contract import Status
from planner.puzzle.level import Level
from planner.solving.result import Result, disagree
from planner.solving.table import Method
from planner.wording.phrases import counted, joined_by_and
from planner.wording.stops import Stop

METHOD = "sat"
LEAST_SECONDS = 1.0


def unconfirmed(result: Result, method: Method) -> Result:
    """The result with `rests_on`, if its bound is due to the user's method, encoding or solver."""
    if result.lower_bound == 0 or not method.users_parts:
        return result
    return replace(result, rests_on=joined_by_and(method.users_parts))


def below_the_bound(level: Level, result: Result) -> Level:
    """The level with the turn limit within which the result says that there is no plan."""
    return level.limited_to(None if result.lower_bound is None else result.lower_bound - 1)


def confirmed(level: Level, result: Result, check: Result) -> Result:
    if disagree(result, check):
        turns = check.upper_bound or 0
        found = f"{METHOD} has found a plan of {counted(turns, 'turn')}"
        return replace(
            result,
            status=Status.UNKNOWN,
            plan=None,
            lower_bound=0,
            lower_bound_from=None,
            best_plan=check.best_plan,
            best_plan_exceeds_max_turns=level.max_turns is not None and turns > level.max_turns,
            upper_bound_from=METHOD,
            reason=None,
            stopped=Stop.INVALID.value,
            error=f"{found}, which {result.rests_on} had ruled out",
            rests_on=None,
        )
    is_proved = check.status in (Status.UNSOLVABLE, Status.EXCEEDS_MAX_TURNS)
    return replace(result, rests_on=None) if is_proved else result
