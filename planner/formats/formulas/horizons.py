"""Sets of horizons as a user writes them, such as `5-8` or `optimal-1,optimal`."""

from __future__ import annotations

import re
from typing import NamedTuple

from planner.formats.ceilings import require_within_ceiling
from planner.puzzle.errors import InputError

# A pair is a range with both its ends, while a list names each horizon.
HorizonsLike = int | str | range | tuple[int, int] | list[int] | list[str]

_END = r"[0-9]{1,18}|optimal(?:[+-][0-9]{1,18})?"
_SPAN = re.compile(rf"({_END})(?:(?:-|\.\.|:)({_END}))?")


class End(NamedTuple):
    is_relative: bool  # to the fewest turns
    turns: int

    def given(self, optimum: int) -> int:
        return optimum + self.turns if self.is_relative else self.turns


class Horizons(NamedTuple):
    spans: list[tuple[End, End]]
    is_one_number: bool  # as it was written

    @property
    def needs_optimum(self) -> bool:
        return any(end.is_relative for span in self.spans for end in span)

    def given(self, optimum: int = 0) -> list[int]:
        """The horizons, in rising order. Those that count back from the optimum may be negative."""
        ranges = [range(low.given(optimum), high.given(optimum) + 1) for low, high in self.spans]
        horizons = sorted(set().union(*ranges))
        require_within_ceiling("the sum of the horizons", sum(max(0, each) for each in horizons))
        return horizons


def parse_horizons(horizons: HorizonsLike) -> Horizons:
    if isinstance(horizons, range) and horizons:  # before it is spelled out
        require_within_ceiling("the horizon", max(abs(horizons[0]), abs(horizons[-1])))
    if isinstance(horizons, tuple):
        text = "..".join(map(str, horizons))
    elif isinstance(horizons, list | range):
        text = ",".join(map(str, horizons))
    else:
        text = str(horizons).strip()
    is_one_number = text.isdigit() and not isinstance(horizons, list | range)
    parsed = Horizons([_span(part) for part in text.split(",")], is_one_number)
    if not parsed.needs_optimum:
        parsed.given()  # it refuses too many, before any work is begun
    return parsed


def _span(text: str) -> tuple[End, End]:
    found = _SPAN.fullmatch(re.sub(r"\s*([-+:]|\.\.)\s*", r"\1", text.strip().lower()))
    if not found:
        forms = "a whole number, 0 or more, a range such as 5-8, or optimal, as in optimal-1"
        raise InputError(f"the horizon is {forms}, not {text!r}")
    low = _end(found[1])
    high = _end(found[2] or found[1])
    if low.is_relative == high.is_relative and low.turns > high.turns:
        raise InputError(f"the range of horizons {text!r} runs backwards")
    return low, high


def _end(text: str) -> End:
    turns = int(text.removeprefix("optimal") or 0)
    require_within_ceiling("the horizon", abs(turns))
    return End(text.startswith("optimal"), turns)


def require_horizon(horizon: int) -> None:
    if horizon < 0:
        raise InputError(f"the horizon is negative ({horizon})")
    require_within_ceiling("the horizon", horizon)
