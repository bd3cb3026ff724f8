"""Comparing a player's moves with a shortest plan."""

from __future__ import annotations

from dataclasses import dataclass, replace

from planner.methods.contract import Status
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import IllegalMove, is_won, position_after
from planner.solving.result import Result
from planner.solving.runner import MethodRunner
from planner.wording.stops import Stop


@dataclass(frozen=True)
class Check:
    won: bool  # and within the turn limit
    turns: int  # played
    fault: IllegalMove | None = None  # the first illegal move
    best: Result | None = None  # of solving the level, if the moves bring the Virus out
    slid_out: bool = False  # whether moves after the win were left uncounted

    @property
    def optimum(self) -> int | None:
        return self.best.turns if self.best else None


def check_moves(level: Level, moves: Plan, runner: MethodRunner) -> Check:
    """Replay the moves and, if they bring the Virus out, solve the level."""
    try:
        position = position_after(level, moves)
    except IllegalMove as fault:
        return Check(False, len(moves), fault)
    if not is_won(level, position):
        return Check(False, len(moves))
    (best,) = runner.solve_all([("solving", level.limited_to(None))])
    in_time = level.max_turns is None or len(moves) <= level.max_turns
    return Check(in_time, len(moves), best=_improved_by(moves, best))


def _improved_by(win: Plan, result: Result) -> Result:
    """The result, with the player's win as its best plan if that is shorter.

    The moves have been replayed, so they bound the optimum as well as any plan of the method.
    """
    if result.status is not Status.UNKNOWN or result.error:
        return result
    if result.best_plan is not None and len(result.best_plan) <= len(win):
        return result
    if len(win) < (result.lower_bound or 0):
        fault = f"the method has ruled out {len(win)} turns, but these moves win in so many"
        return replace(result, stopped=Stop.INVALID.value, error=fault)
    result = replace(result, best_plan=win, upper_bound_from="check")
    if len(win) == result.lower_bound:
        return replace(result, status=Status.OPTIMAL, plan=win, stopped=None)
    return result
