"""Plans as the calls take them: moves, or the path of a file."""

from __future__ import annotations

import os
from collections.abc import Iterable

from planner.formats.text import Source, name_of
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Move, Plan
from planner.puzzle.rules import IllegalMove, require_win, without_sliding_out

PlanLike = Iterable[Move] | Source


def as_plan(plan: PlanLike, view: str = "diamond") -> Plan:
    from planner.formats.plans import load_plan
    from planner.formats.plans.moves import WORDS  # most runs read no plan

    if view not in WORDS:
        raise InputError(f"view is {' or '.join(WORDS)}, not {view!r}")
    return load_plan(plan, view) if isinstance(plan, str | os.PathLike) else tuple(plan)


def counted_moves(level: Level, plan: Plan, view: str) -> Plan:
    """The moves that count as turns. On the tray, those that slide the Virus on out do not."""
    return without_sliding_out(level, plan) if view == "tray" else plan


def winning_plan(level: Level, plan: PlanLike | None, view: str = "diamond") -> Plan | None:
    """A plan to start from, replayed. Raises InputError unless it wins."""
    if plan is None:
        return None
    moves = counted_moves(level, as_plan(plan, view), view)
    try:
        require_win(level, moves)
    except IllegalMove as fault:
        if isinstance(plan, str | os.PathLike):
            raise fault.within(name_of(plan)) from None
        raise
    return moves
