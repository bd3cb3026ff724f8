"""What each method achieved on each level, over its repeats: the numbers behind every table."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import inf
from statistics import fmean
from typing import NamedTuple

from planner.studies.record.labels import VIRTUAL_BEST
from planner.wording.stops import Stop

TIME = "cpu_seconds"  # as a metric, beside the names of the counters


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
        """Whether it ended without an answer before the limit.

        Its time then says nothing about its speed.
        """
        return self.failure not in (None, Stop.TIMEOUT)

    def cost(self, metric: str) -> float:
        if self.failure:
            return inf
        return self.cpu_seconds if metric == TIME else self.counts.get(metric, 0)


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
    """The costs and ranks of some methods.

    Of the `levels` it takes those that every method has run, so that all have the same.
    """

    def __init__(
        self,
        measurements: Iterable[Measurement],
        methods: Sequence[str],
        levels: Sequence[str],
        limit: float,
        known_turns: Mapping[str, int] | None = None,
        metric: str = TIME,
    ) -> None:
        self.methods = methods
        self.limit = limit  # in seconds
        self.metric = metric
        self.runs: defaultdict[tuple[str, str], list[Measurement]] = defaultdict(list)
        self.shortest = dict(known_turns or {})  # the turns of the best plan that anybody has
        self._counters: defaultdict[str, set[str]] = defaultdict(set)
        for run in measurements:
            self.runs[run.level, run.method].append(run)
            self._counters[run.method].update(run.counts)
            for turns in (run.turns, run.polished_turns):
                if turns is not None:
                    self.shortest[run.level] = min(turns, self.shortest.get(run.level, turns))
        self.levels = [each for each in levels if all(self.runs[each, m] for m in methods)]

    def runs_on(self, level: str) -> list[Measurement]:
        return [run for method in self.methods for run in self.runs[level, method]]

    def middle_runs(self, level: str, method: str, metric: str | None = None) -> list[Measurement]:
        """The one or two repeats that make the median, the better one first."""
        metric = metric or self.metric
        repeats = self.runs[level, method]
        ranked = sorted(repeats, key=lambda run: (run.cost(metric), run.has_ended_early))
        return ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1]

    def cost(self, level: str, method: str, metric: str | None = None) -> float:
        """The median of its repeats. It is infinite unless more than half have solved the level."""
        metric = metric or self.metric
        if method == VIRTUAL_BEST:
            return min(self.cost(level, each, metric) for each in self.methods)
        return fmean(run.cost(metric) for run in self.middle_runs(level, method, metric))

    def solved(self, method: str) -> list[str]:
        return [level for level in self.levels if self.cost(level, method) < inf]

    def failures(self, method: str) -> Counter[str]:
        """The levels that are not solved, by cause. For the virtual best, a timeout comes first."""
        methods = self.methods if method == VIRTUAL_BEST else [method]
        causes = Counter[str]()
        for level in self.levels:
            if self.cost(level, method) == inf:
                runs = [self.middle_runs(level, each)[-1] for each in methods]
                causes[str(min(runs, key=lambda run: run.has_ended_early).failure)] += 1
        return causes

    def solved_by_all(self, methods: Iterable[str]) -> list[str]:
        """The levels that all these methods have solved.

        A method that has solved nothing is passed over.
        """
        solved = [set(levels) for levels in map(self.solved, methods) if levels]
        return [level for level in self.levels if solved and all(level in each for each in solved)]

    @cached_property
    def averaged_levels(self) -> list[str]:
        """The levels that a mean is taken over.

        An unsolved level has no count, so a counter is averaged where all methods have one.
        """
        return self.levels if self.metric == TIME else self.solved_by_all(self.methods)

    def mean_cost(self, method: str) -> float:
        """A method's mean cost.

        For times this is PAR-2, which charges an unsolved level twice the limit.
        """
        penalty = 2 * self.limit if self.metric == TIME else inf
        costs = [self.cost(level, method) for level in self.averaged_levels]
        return fmean([penalty if cost == inf else cost for cost in costs] or [inf])

    @cached_property
    def open_levels(self) -> list[str]:
        """The levels that some method has not solved, and that none has shown unsolvable."""
        return [
            level
            for level in self.levels
            if any(self.cost(level, method) == inf for method in self.methods)
            and all(run.lower_bound is not None for run in self.runs_on(level))
        ]

    def reached(self, method: str) -> Reached:
        """How far a method got on the open levels.

        Each level counts with the repeat that has the middle interval.
        """
        intervals = [self._middle_interval(level, method) for level in self.open_levels]
        planned = [(lower, upper) for lower, upper in intervals if upper is not None]
        return Reached(
            lower_bounds=sum(lower for lower, _ in intervals),
            plans=len(planned),
            turns=sum(upper for _, upper in planned),
            gaps=sum(upper - lower for lower, upper in planned),
        )

    def _middle_interval(self, level: str, method: str) -> tuple[int, int | None]:
        """The middle interval of the repeats.

        Two intervals have no mean, so it is the worse of the middle two.
        """
        intervals = [(run.lower_bound or 0, run.turns) for run in self.runs[level, method]]
        ranked = sorted(intervals, key=lambda ends: (-ends[0], inf if ends[1] is None else ends[1]))
        return ranked[len(ranked) // 2]

    def by_reach(self) -> list[str]:
        return sorted(self.methods, key=lambda method: self.reached(method).shortfall)

    def rank_key(self, method: str) -> tuple[int, tuple[int, int, int], float]:
        """The levels solved, then what was reached on the open ones, and then the mean cost."""
        return -len(self.solved(method)), self.reached(method).shortfall, self.mean_cost(method)

    def ranking(self) -> list[str]:
        return sorted(self.methods, key=self.rank_key)

    def having(self, metric: str) -> list[str]:
        """The methods that report it."""
        return [each for each in self.methods if metric == TIME or metric in self._counters[each]]

    def quality_of(self, run: Measurement, *, polished: bool = False) -> float:
        """The best known plan's length over this run's, or 0, as in the planning competition."""
        if run.turns is None:
            return 0.0
        turns = (run.polished_turns or run.turns) if polished else run.turns
        return self.shortest[run.level] / turns if turns else 1.0

    def quality(self, method: str, *, polished: bool = False) -> float:
        """A method's quality, summed over the levels, each at the mean of its repeats."""
        return sum(
            fmean(self.quality_of(run, polished=polished) for run in self.runs[level, method])
            for level in self.levels
        )

    @property
    def best_quality(self) -> int:
        """The highest quality there can be, which is one for each level with a known plan."""
        return len(self.shortest.keys() & self.levels)

    def with_unproved_plans(self) -> list[str]:
        """The levels on which some run has a plan that it did not prove shortest."""
        return [
            level
            for level in self.levels
            if any(run.failure and run.turns is not None for run in self.runs_on(level))
        ]
