"""Which of two methods is faster, by how much, and whether that is more than noise.

The sample is the levels, not the repeats: repeats only steady each level's cost. Costs are compared
as ratios, so that a hard level weighs no more than an easy one.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from planner.studies.report.scores import TIME, Measurement, Scores
from planner.studies.report.statistics import SIGNIFICANCE, holm, interval_of_mean, signed_rank_p

SHORTEST_TIME = 0.001  # seconds; a coarse clock can say 0, of which there is no ratio


class Pair(NamedTuple):
    """The comparison of two methods. A figure is None where there are too few levels for it."""

    first: str
    second: str
    ratio: float | None  # the geometric mean of the first's cost over the second's
    low: float | None  # its 95% interval
    high: float | None
    p: float | None  # corrected for the number of pairs
    p_uncorrected: float | None
    levels: int  # in the ratio: one has solved each, and the other too or has run out of time
    only_first: int  # the levels that the first alone has solved, in the ratio or not
    only_second: int
    first_at_limit: int  # the levels on which its time is only known to be above the limit
    second_at_limit: int
    metric: str

    @property
    def faster(self) -> str | None:
        """The faster method, or None if the difference may be noise.

        The test and the interval must both deny that.
        """
        if self.p is None or self.p >= SIGNIFICANCE or self.low is None or self.high is None:
            return None
        if self.high < 1:
            return self.first
        return self.second if self.low > 1 else None

    @property
    def has_left_out_levels(self) -> bool:
        """Whether one has solved levels that are not in the ratio."""
        return self.only_first + self.only_second > self.first_at_limit + self.second_at_limit

    @property
    def qualifier(self) -> str:
        """What the timeouts make of the ratio, as words to go before it."""
        if self.first_at_limit and self.second_at_limit:
            return "roughly "
        if self.first_at_limit:
            return "at least "
        return "at most " if self.second_at_limit else ""

    def swapped(self) -> Pair:
        """The same, as the second's cost over the first's."""
        return self._replace(
            first=self.second,
            second=self.first,
            ratio=self.ratio and 1 / self.ratio,
            low=self.high and 1 / self.high,
            high=self.low and 1 / self.low,
            only_first=self.only_second,
            only_second=self.only_first,
            first_at_limit=self.second_at_limit,
            second_at_limit=self.first_at_limit,
        )


def compared(scores: Scores, wanted: Iterable[tuple[str, str]] | None = None) -> list[Pair]:
    """Every pair of methods, or only those that are wanted."""
    names = combinations(scores.methods, 2) if wanted is None else wanted
    least = _least_cost(scores)
    pairs = [_pair(scores, first, second, least) for first, second in names]
    tested = {pair: pair.p_uncorrected for pair in pairs if pair.p_uncorrected is not None}
    corrected = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [pair._replace(p=corrected.get(pair)) for pair in pairs]


def _pair(scores: Scores, first: str, second: str, least: float) -> Pair:
    middles = [
        (scores.middle_runs(level, first), scores.middle_runs(level, second))
        for level in scores.levels
    ]
    middles = [(a, b) for a, b in middles if not (a[-1].failure and b[-1].failure)]
    costed = [(a, b) for a, b in middles if _has_cost(scores, a) and _has_cost(scores, b)]

    def charged(runs: list[Measurement]) -> float:
        """The cost that enters a ratio.

        A run that the limit has stopped would have taken that long at least.
        """
        costs = [scores.limit if run.failure else run.cost(scores.metric) for run in runs]
        return max(least, fmean(costs))

    logs = [log(charged(a) / charged(b)) for a, b in costed]
    low, high = map(exp, interval_of_mean(logs)) if len(logs) > 1 else (None, None)
    return Pair(
        first,
        second,
        ratio=exp(fmean(logs)) if logs else None,
        low=low,
        high=high,
        p=None,
        p_uncorrected=signed_rank_p(logs) if logs else None,
        levels=len(logs),
        only_first=sum(bool(b[-1].failure) for _, b in middles),
        only_second=sum(bool(a[-1].failure) for a, _ in middles),
        first_at_limit=sum(bool(a[-1].failure) for a, _ in costed),
        second_at_limit=sum(bool(b[-1].failure) for _, b in costed),
        metric=scores.metric,
    )


def _has_cost(scores: Scores, middle: list[Measurement]) -> bool:
    """How far a counter had got at the limit depends on the machine, so it is of no use."""
    worse = middle[-1]
    if scores.metric == TIME:
        return not worse.has_ended_early
    return not worse.failure


def _least_cost(scores: Scores) -> float:
    """What a cost of 0 counts as. For a counter that is 1, unless it has smaller values."""
    if scores.metric == TIME:
        return SHORTEST_TIME
    costs = (run.cost(scores.metric) for level in scores.levels for run in scores.runs_on(level))
    return min([1, *filter(None, costs)])
