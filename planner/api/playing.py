"""Help for somebody who plays a level."""

from __future__ import annotations

from dataclasses import dataclass, replace

from planner.api.solving import solve
from planner.formats.levels import LevelLike, as_level
from planner.puzzle.level import Move
from planner.puzzle.rules import play, position_after
from planner.running.tasks import DEFAULT_MEMORY_MIB, Watcher
from planner.solving.checking import Check, check_moves
from planner.solving.given_plans import PlanLike, as_plan, counted_moves
from planner.solving.result import Result
from planner.solving.runner import MethodRunner
from planner.solving.table import MethodLike


@dataclass(frozen=True)
class Hint:
    move: Move | None  # None if the Virus is out, or no plan was found
    pushed: tuple[int, ...]  # the ids that it takes along
    turns_left: int | None  # counting that move; None unless the plan is proved shortest
    result: Result  # of solving from here, with no turn limit
    turns_played: int = 0  # before it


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
    now = start.starting_at(position_after(start, counted_moves(start, played, view)))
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
    runner = MethodRunner(
        method, solver=solver, jobs=1, timeout=timeout, memory_mib=memory_mib, watcher=watcher
    )
    moves = counted_moves(level, given, view)
    return replace(check_moves(level, moves, runner), slid_out=moves != given)
