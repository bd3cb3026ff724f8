"""Names for positions, by which the page knows one again and keeps what it has learnt about it."""

from __future__ import annotations

from hashlib import sha256

from planner.formats.levels import fingerprint
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import replay


def position_names(level: Level, plan: Plan = ()) -> list[str]:
    """A name for the start, and for the position after each move. No two levels share one."""
    of_level = fingerprint(level)
    positions = [level.start, *[turn.after for turn in replay(level, plan)]]
    return [sha256(f"{of_level} {position}".encode()).hexdigest()[:32] for position in positions]
