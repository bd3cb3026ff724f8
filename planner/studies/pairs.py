"""Which of two methods is faster, by how much, and whether that is more than noise.

The sample is the levels, not the repeats: repeats only steady each level's time. Times are compared
as ratios, so that a hard level weighs no more than an easy one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import exp, log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from planner.studies.scores import SHORTEST_TIME, Measurement, Scores

SIGNIFICANCE = 0.05


class Pair(NamedTuple):
    """A figure is None where there are too few levels for it."""

    first: str
    second: str
    ratio: float | None  # the geometric mean of the first's time over the second's
    low: float | None  # its 95% interval
    high: float | None
    p: float | None  # corrected for the number of pairs
    p_uncorrected: float | None
    levels: int  # in the ratio: one has solved each, and the other too or has run out of time
    only_first: int  # the levels that the first alone has solved, in the ratio or not
    only_second: int
    first_at_limit: int  # the levels on which its time is only known to be above the limit
    second_at_limit: int

    @property
    def faster(self) -> str | None:
        """None if the difference may be noise. The test and the interval must both deny that."""
        if self.p is None or self.p >= SIGNIFICANCE or self.low is None or self.high is None:
            return None
        if self.high < 1:
            return self.first
        return self.second if self.low > 1 else None

    @property
    def has_left_out_levels(self) -> bool:
        """Whether one has solved levels on which the other ended early."""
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
        """The same, as the second's time over the first's."""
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
    pairs = [_pair(scores, first, second) for first, second in names]
    tested = {pair: pair.p_uncorrected for pair in pairs if pair.p_uncorrected is not None}
    corrected = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [pair._replace(p=corrected.get(pair)) for pair in pairs]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: of n, the least is multiplied by n, the next by n - 1, and so on."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


def fewest_levels(pairs: int) -> int:
    """With fewer, even a method that wins on every level cannot pass the test."""
    levels = 1
    # By chance, one method wins all n levels in 2 of 2^n cases. Holm multiplies by the pairs.
    while pairs * 2 / 2**levels >= SIGNIFICANCE:
        levels += 1
    return levels


def _pair(scores: Scores, first: str, second: str) -> Pair:
    shared = set(scores.begun(second))
    runs = [
        (scores.median_run(level, first), scores.median_run(level, second))
        for level in scores.begun(first)
        if level in shared
    ]
    runs = [(mine, theirs) for mine, theirs in runs if not (mine.failure and theirs.failure)]
    timed = [both for both in runs if not any(run.has_ended_early for run in both)]

    def charged(run: Measurement) -> float:
        """A run that the limit has stopped would have taken that long at least."""
        return max(SHORTEST_TIME, scores.limit if run.failure else run.cpu_seconds)

    logs = [log(charged(mine) / charged(theirs)) for mine, theirs in timed]
    low, high = _interval(logs) if len(logs) > 1 else (None, None)
    return Pair(
        first,
        second,
        ratio=exp(fmean(logs)) if logs else None,
        low=low,
        high=high,
        p=None,
        p_uncorrected=_p_value(logs) if logs else None,
        levels=len(logs),
        only_first=sum(bool(theirs.failure) for _, theirs in runs),
        only_second=sum(bool(mine.failure) for mine, _ in runs),
        first_at_limit=sum(bool(mine.failure) for mine, _ in timed),
        second_at_limit=sum(bool(theirs.failure) for _, theirs in timed),
    )


def _interval(logs: list[float]) -> tuple[float, float]:
    """Student's t interval for the mean of the logarithms."""
    from scipy.stats import t as student  # not before: it would be in the memory of every run

    quantile = student.ppf(1 - SIGNIFICANCE / 2, df=len(logs) - 1)
    margin = quantile * stdev(logs) / sqrt(len(logs))
    return exp(fmean(logs) - margin), exp(fmean(logs) + margin)


def _p_value(logs: list[float]) -> float:
    """Wilcoxon's signed-rank test, two-sided. A tie speaks for neither method."""
    from scipy.stats import wilcoxon

    differences = [each for each in logs if each]
    return float(wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0
