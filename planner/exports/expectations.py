"""Finding out which answer an exported formula has."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from planner.formats.formulas.horizons import Horizons
from planner.formats.levels.expected import KnownAnswers
from planner.methods.contract import Crash
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher
from planner.solving.result import Interval, disagree
from planner.solving.runner import MethodRunner


class Expectation(NamedTuple):
    """What is known of a level's fewest turns."""

    lower_bound: float  # infinite if there is no plan
    upper_bound: float  # infinite if none is known

    @classmethod
    def of(cls, interval: Interval) -> Expectation:
        ends = interval.lower_bound, interval.upper_bound
        return cls(*[inf if end is None else end for end in ends])

    def at(self, horizon: int, *, models_are_plans: bool) -> str:
        if horizon >= self.upper_bound:
            return "sat"
        return "unsat" if horizon < self.lower_bound and models_are_plans else "unknown"

    def settles(self, horizons: Horizons) -> bool:
        if horizons.needs_optimum:
            return self.lower_bound == self.upper_bound
        return not any(self.lower_bound <= each < self.upper_bound for each in horizons.given())


class Expectations:
    """Finds the answers of a level's formulas, by solving it as far as the horizons need.

    An expected.csv may settle the rest.
    """

    def __init__(self, horizons: Horizons, timeout: float, watcher: Watcher) -> None:
        self._horizons = horizons
        self._runner = MethodRunner(jobs=1, timeout=timeout, watcher=watcher)
        self._known = KnownAnswers()

    def of(self, name: str, level: Level) -> Expectation:
        turns = [] if self._horizons.needs_optimum else self._horizons.given()
        named = [(name, level.limited_to(max(turns, default=None)))]
        (result,) = self._runner.solve_all(named, gap="any" if len(turns) == 1 else None)
        if result.error:
            raise Crash(f"{name}: {result.error}")
        if Expectation.of(result).settles(self._horizons) or not (known := self._known[name]):
            return Expectation.of(result)
        if disagree(result, known):
            raise InputError(f"solving {name} contradicts its row here", source=known.file)
        return Expectation.of(known)
