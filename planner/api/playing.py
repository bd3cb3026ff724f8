"""Help for somebody who plays a level."""

from __future__ import annotations

from dataclasses import dataclass, replace

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.plans import PlanLike, as_plan
from planner.api.solving import solve
from planner.formats.levels import LevelLike, as_level
from planner.methods.contract import Status
from planner.puzzle.level import Level, Move, Plan
from planner.puzzle.rules import IllegalMove, is_won, play, position_after, without_sliding_out
from planner.running.tasks import Watcher
from planner.solving.result import Result
from planner.solving.table import MethodLike, resolve
from planner.wording.stops import Stop


@dataclass(frozen=True)
class Hint:
    move: Move | None  # None if the Virus is out, or no plan was found
    pushed: tuple[int, ...]  # the ids that it takes along
    turns_left: int | None  # counting that move; None unless the plan is proved shortest
    result: Result  # of solving from here, with no turn limit
    turns_played: int = 0  # before it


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


def hint(
    level: LevelLike,
    after: PlanLike = (),
    *,
    view: str = "diamond",
    method: MethodLike = "sat",
    solver: str | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Hint:
    """The next move of a shortest plan or, at a limit, of the best plan found.

    An illegal move in `after` raises InputError.
    """
    start = as_level(level).limited_to(None)
    played = as_plan(after, view)
    now = start.starting_at(position_after(start, _counted(start, played, view)))
    result = solve(
        now, method, solver=solver, timeout=timeout, memory_mib=memory_mib, watcher=watcher
    )
    if not result.best_plan or result.error:
        return Hint(None, (), result.turns, result, len(played))
    move = result.best_plan[0]
    return Hint(move, play(now, now.start, move).pushed, result.turns, result, len(played))


def check(
    level: LevelLike,
    plan: PlanLike,
    *,
    view: str = "diamond",
    method: MethodLike = "sat",
    solver: str | None = None,
    max_turns: int | None = None,
    timeout: float | None = 60,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Check:
    """Replay moves, and if they win, find the optimum to compare them with.

    In the view "tray", the Virus may be slid on out after it has reached the exit.
    """
    level = as_level(level, max_turns)
    given = as_plan(plan, view)
    chosen = resolve(method, solver)
    moves = _counted(level, given, view)
    try:
        position = position_after(level, moves)
    except IllegalMove as fault:
        return Check(False, len(moves), fault)
    if not is_won(level, position):
        return Check(False, len(moves))
    unlimited = level.limited_to(None)
    best = solve(unlimited, chosen, timeout=timeout, memory_mib=memory_mib, watcher=watcher)
    best = _improved_by(moves, best)
    in_time = level.max_turns is None or len(moves) <= level.max_turns
    return Check(in_time, len(moves), best=best, slid_out=moves != given)


def _improved_by(win: Plan, result: Result) -> Result:
    """The moves have been replayed, so they bound the optimum as well as any plan of the method."""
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


def _counted(level: Level, plan: Plan, view: str) -> Plan:
    return without_sliding_out(level, plan) if view == "tray" else plan
