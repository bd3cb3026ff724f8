"""What each method achieved on each level, over its repeats: the numbers behind every table."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import inf
from statistics import fmean
from typing import NamedTuple

from planner.studies.labels import VIRTUAL_BEST
from planner.wording.stops import Stop

TIME = "cpu_seconds"  # as a measure, beside the names of the counters
SHORTEST_TIME = 0.001  # seconds; a coarse clock can say 0, of which there is no ratio


class Measurement(NamedTuple):
    """One run."""

    level: str
    method: str  # its label
    cpu_seconds: float
    failure: str | None  # why the level does not count as solved
    turns: int | None  # of its own best plan, proved shortest or not
    counts: Mapping[str, float]
    polished_turns: int | None = None  # of that plan without its needless moves, if that is known
    lower_bound: int | None = 0  # None if it has shown that there is no plan

    @property
    def has_ended_early(self) -> bool:
        """Without an answer, and before the limit. Its time then says nothing about its speed."""
        return self.failure not in (None, Stop.TIMEOUT)

    def cost(self, measure: str) -> float:
        if self.failure:
            return inf
        return self.cpu_seconds if measure == TIME else self.counts.get(measure, 0)


class Reached(NamedTuple):
    """How far a method got on the open levels, in sums of turns."""

    lower_bounds: int
    plans: int  # the number of levels with one, which the next two are summed over
    turns: int
    gaps: int

    @property
    def shortfall(self) -> tuple[int, int, int]:
        """The less, the better."""
        return -self.lower_bounds, -self.plans, self.turns


class Scores:
    def __init__(
        self,
        measurements: Iterable[Measurement],
        methods: Sequence[str],
        levels: Sequence[str],
        limit: float,
        known_turns: Mapping[str, int] | None = None,
    ) -> None:
        self.methods = methods
        self.levels = levels
        self.limit = limit  # in seconds
        self.runs: defaultdict[tuple[str, str], list[Measurement]] = defaultdict(list)
        self.shortest = dict(known_turns or {})  # the turns of the best plan that anybody has
        self._counters: defaultdict[str, set[str]] = defaultdict(set)
        for run in measurements:
            self.runs[run.level, run.method].append(run)
            self.runs[run.level, VIRTUAL_BEST].append(run)
            self._counters[run.method].update(run.counts)
            for turns in (run.turns, run.polished_turns):
                if turns is not None:
                    self.shortest[run.level] = min(turns, self.shortest.get(run.level, turns))

    def costs(self, level: str, method: str, measure: str = TIME) -> list[float]:
        """One for each repeat. A failure is infinite."""
        return [run.cost(measure) for run in self.runs[level, method]]

    def median_run(self, level: str, method: str, measure: str = TIME) -> Measurement:
        """Of an even number of repeats, the better of the middle two."""
        repeats = self.runs[level, method]
        ranked = sorted(repeats, key=lambda run: (run.cost(measure), run.has_ended_early))
        return ranked[(len(ranked) - 1) // 2]

    def cost(self, level: str, method: str, measure: str = TIME) -> float:
        if method == VIRTUAL_BEST:
            return min(self.cost(level, each, measure) for each in self.methods)
        if not self.runs[level, method]:
            return inf
        return self.median_run(level, method, measure).cost(measure)

    def begun(self, method: str) -> list[str]:
        return [level for level in self.levels if self.runs[level, method]]

    def solved(self, method: str) -> list[str]:
        return [level for level in self.levels if self.cost(level, method) < inf]

    def failure(self, level: str, method: str) -> str:
        """Of a level that is not solved. For the virtual best, a timeout is the nearest miss."""
        methods = self.methods if method == VIRTUAL_BEST else [method]
        runs = [self.median_run(level, each) for each in methods if self.runs[level, each]]
        return str(min(runs, key=lambda run: run.has_ended_early).failure)

    def failures(self, method: str) -> Counter[str]:
        """The number of levels that are not solved, by the cause."""
        unsolved = [level for level in self.begun(method) if self.cost(level, method) == inf]
        return Counter(self.failure(level, method) for level in unsolved)

    def par2(self, method: str) -> float:
        """The mean time, where an unsolved level is charged twice the limit."""
        times = [self.cost(level, method) for level in self.begun(method)]
        return fmean([2 * self.limit if time == inf else time for time in times] or [inf])

    @cached_property
    def open_levels(self) -> list[str]:
        """Those that every method has run, some have not solved, and none has shown unsolvable."""
        return [
            level
            for level in self.levels
            if all(self.runs[level, method] for method in self.methods)
            and any(self.cost(level, method) == inf for method in self.methods)
            and all(run.lower_bound is not None for run in self.runs[level, VIRTUAL_BEST])
        ]

    def reached(self, method: str) -> Reached:
        """Each level counts with the repeat that has the median interval."""
        intervals = [self._median_interval(level, method) for level in self.open_levels]
        planned = [(lower, upper) for lower, upper in intervals if upper is not None]
        return Reached(
            lower_bounds=sum(lower for lower, _ in intervals),
            plans=len(planned),
            turns=sum(upper for _, upper in planned),
            gaps=sum(upper - lower for lower, upper in planned),
        )

    def _median_interval(self, level: str, method: str) -> tuple[int, int | None]:
        intervals = [(run.lower_bound or 0, run.turns) for run in self.runs[level, method]]
        ranked = sorted(intervals, key=lambda ends: (-ends[0], ends[1] or inf))
        return ranked[(len(ranked) - 1) // 2]

    def by_reach(self) -> list[str]:
        return sorted(self.methods, key=lambda method: self.reached(method).shortfall)

    def ranking(self) -> list[str]:
        """By the levels solved, then by what was reached on the open ones, and then by PAR-2."""

        def standing(method: str) -> tuple[object, ...]:
            # A share, in case the study is unfinished.
            solved = len(self.solved(method)) / max(1, len(self.begun(method)))
            return -solved, self.reached(method).shortfall, self.par2(method)

        return sorted(self.methods, key=standing)

    def having(self, measure: str) -> list[str]:
        """The methods that report it."""
        return [each for each in self.methods if measure == TIME or measure in self._counters[each]]

    def quality_of(self, run: Measurement, *, polished: bool = False) -> float:
        """As in the planning competition: the best known plan's length over this run's, or 0."""
        if run.turns is None:
            return 0.0
        turns = (run.polished_turns or run.turns) if polished else run.turns
        return self.shortest[run.level] / turns if turns else 1.0

    def quality(self, method: str, *, polished: bool = False) -> float:
        """Summed over the levels, each at the mean of its repeats."""
        return sum(
            fmean(self.quality_of(run, polished=polished) for run in self.runs[level, method])
            for level in self.begun(method)
        )

    def with_unproved_plans(self) -> list[str]:
        """The levels on which some run has a plan that it did not prove shortest."""
        return [
            level
            for level in self.levels
            if any(run.failure and run.turns is not None for run in self.runs[level, VIRTUAL_BEST])
        ]
