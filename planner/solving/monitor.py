"""What the library does for a running method: it checks its plans, and tells it when to stop."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from planner.methods.contract import Answer, InvalidAnswer, Status
from planner.methods.progress import Monitor, Progress
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move, Plan
from planner.puzzle.rules import IllegalMove, require_win
from planner.wording.stops import Stop

if TYPE_CHECKING:
    from planner.methods.explicit.grid import Grid


class RunOptions(NamedTuple):
    """What the caller wants of a run."""

    gap: float | None = None  # the turns above the lower bound that are good enough
    polish: bool = True
    timed: bool = False  # whether a time limit will end it
    plan: Plan | None = None  # one to start from


class LevelMonitor(Monitor):
    def __init__(self, level: Level, run_options: RunOptions) -> None:
        self._level = level
        self._run_options = run_options
        self.will_stop_it = run_options.timed or run_options.gap is not None

    def replayed(self, moves: Iterable[Move]) -> Plan:
        return replayed(self._level, moves)

    def polished(self, plan: Plan) -> Plan:
        if not self._run_options.polish:
            return plan
        from planner.solving.polish import without_needless_moves

        shorter = without_needless_moves(self._grid, plan)
        return plan if shorter == plan else self.replayed(shorter)

    def verdict(self, progress: Progress) -> Answer | None:
        if (plan := progress.best_plan) is None:
            return None
        if len(plan) <= progress.lower_bound:
            return Answer.optimal(plan, progress.lower_bound_from)
        gap = self._run_options.gap
        limit = self._level.max_turns
        is_close_enough = gap is not None and len(plan) <= progress.lower_bound + gap
        if is_close_enough and (limit is None or len(plan) <= limit):
            return Answer(Status.UNKNOWN, limit=Stop.GAP)
        return None

    @cached_property
    def _grid(self) -> Grid:
        from planner.methods.explicit.grid import Grid

        return Grid(self._level)


def replayed(level: Level, moves: object) -> Plan:
    """A method's moves as a plan in plain types. Raises InvalidAnswer unless they win."""
    given = tuple(moves) if isinstance(moves, Iterable) else (moves,)
    if not all(isinstance(move, Move) and isinstance(move.direction, Direction) for move in given):
        raise InvalidAnswer("the method's plan is not a sequence of Move")
    try:
        require_win(level, given)
    except IllegalMove as fault:
        raise InvalidAnswer(f"the method's plan fails on replay: {fault}") from None
    return tuple(Move(int(molecule), direction) for molecule, direction in given)
