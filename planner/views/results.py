"""What a run has come to, in words."""

from __future__ import annotations

from planner.methods.contract import Status
from planner.puzzle.level import Level
from planner.solving.result import Result
from planner.wording.phrases import counted, printable
from planner.wording.stops import at_least, between, why_unknown


def finding(result: Result, max_turns: int | None = None) -> str:
    if result.status is Status.OPTIMAL:
        return f"optimal, {counted(result.turns or 0, 'turn')}"
    if result.status is Status.UNSOLVABLE:
        return f"unsolvable: {no_plan_words(result)}"
    if result.status is Status.EXCEEDS_MAX_TURNS:
        limit = counted(max_turns or 0, "turn")
        return f"no plan within the limit of {limit}; {at_least(result.lower_bound or 0)}"
    if result.error:
        return printable(f"fault: {result.error}")
    return printable(why_unknown(result.stopped, result.lower_bound or 0, result.upper_bound))


def no_plan_words(result: Result) -> str:
    return printable(
        f"no plan exists, since {result.reason}" if result.reason else "no plan exists"
    )


def summary(level: Level, result: Result) -> str:
    route = f" by {result.route}" if result.route and result.route not in result.method else ""
    checked = f"; cross-check with bfs: {result.cross_check}" if result.cross_check else ""
    how = printable(f"{result.method}{route}, {result.seconds:.2f} s")
    doubt = f"; {unconfirmed_words(result)}" if result.rests_on else ""
    return f"{finding(result, level.max_turns)} ({how}){checked}{doubt}"


def unconfirmed_words(result: Result) -> str:
    return printable(f"the lower bound rests on {result.rests_on}, and sat has not confirmed it")


def unproved_words(level: Level, result: Result) -> str:
    """What has to be said of a best plan."""
    words = f"the best plan found has {counted(result.upper_bound or 0, 'turn')}"
    if result.best_plan_exceeds_max_turns:
        words += f", over the limit of {level.max_turns}"
    return f"{words}, and is not proved shortest"


def plan_words(level: Level, result: Result) -> str:
    """What a replay says of the best plan."""
    if result.plan is not None:
        return f"a shortest plan, of {counted(len(result.plan), 'turn')}"
    if result.lower_bound == result.upper_bound:
        turns = counted(result.upper_bound or 0, "turn")
        return f"a shortest plan, of {turns}, which is over the limit of {level.max_turns}"
    return f"{unproved_words(level, result)}; {between(result.lower_bound, result.upper_bound)}"


def against_optimum(turns: int, optimum: int) -> str:
    more = f"{turns - optimum} more than the optimum of {optimum}"
    return f"that is {'optimal' if turns == optimum else more}"
