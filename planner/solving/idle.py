"""Telling the user of options that were asked for and do nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from planner.puzzle.level import Level
from planner.solving.table import Method


def idle_option_remarks(method: Method, levels: Collection[Level]) -> Iterator[str]:
    """A remark for each option without effect and each reason, whatever the number of levels."""
    if not method.given:
        return
    idle = Counter(
        (option, effect.why_idle)
        for level in levels
        for option, effect in method.effects_on(level).items()
        if option in method.given and effect.why_idle
    )
    for (option, why), count in idle.items():
        where = "" if count == len(levels) else f" on {count} of {len(levels)} levels"
        yield f"{method.label}: the option {option} has no effect{where}, since {why}"
