"""Whether all that is said about one level can be true at once."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from planner.solving.result import disagree
from planner.wording.phrases import counted


class ReportedBounds(NamedTuple):
    """What a method, or a file of known answers, says. Equal repeats count once."""

    name: str
    lower_bound: int | None  # None if there is no plan
    upper_bound: int | None


def at_odds(reports: set[ReportedBounds]) -> set[ReportedBounds]:
    return {report for pair in combinations(reports, 2) if disagree(*pair) for report in pair}


def claim(reports: set[ReportedBounds]) -> str:
    """What these say together, if they do not disagree."""
    if not reports:
        return "-"
    if any(report.lower_bound is None for report in reports):
        return "unsolvable"
    lower = max(report.lower_bound or 0 for report in reports)
    upper = min((v.upper_bound for v in reports if v.upper_bound is not None), default=None)
    if upper is None:
        return f"at least {counted(lower, 'turn')}"
    turns = counted(upper, "turn")
    return f"{lower} to {turns}" if lower < upper else turns
