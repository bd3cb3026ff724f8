"""Whether all that is said about one level can be true at once."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from planner.solving.result import disagree
from planner.wording.phrases import counted


class Voice(NamedTuple):
    """What a method, or a file of known answers, says. Equal repeats make one voice."""

    name: str
    lower_bound: int | None  # None if there is no plan
    upper_bound: int | None


def at_odds(voices: set[Voice]) -> set[Voice]:
    return {voice for pair in combinations(voices, 2) if disagree(*pair) for voice in pair}


def claim(voices: set[Voice]) -> str:
    """What these say together, if they do not disagree."""
    if not voices:
        return "-"
    if any(voice.lower_bound is None for voice in voices):
        return "unsolvable"
    lower = max(voice.lower_bound or 0 for voice in voices)
    upper = min((v.upper_bound for v in voices if v.upper_bound is not None), default=None)
    if upper is None:
        return f"at least {counted(lower, 'turn')}"
    turns = counted(upper, "turn")
    return f"{lower} to {turns}" if lower < upper else turns
