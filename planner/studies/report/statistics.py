"""The interval, the test and the correction with which two methods are compared."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

SIGNIFICANCE = 0.05
EXACT_UP_TO = 1000  # differences; the exact test takes time in their cube


def interval_of_mean(sample: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the mean, by Student's t."""
    from scipy.special import stdtrit  # not before: it would be in the memory of every run

    quantile = float(stdtrit(len(sample) - 1, 1 - SIGNIFICANCE / 2))
    margin = quantile * stdev(sample) / sqrt(len(sample))
    return fmean(sample) - margin, fmean(sample) + margin


def signed_rank_p(differences: Sequence[float]) -> float:
    """Wilcoxon's test, two-sided. SciPy's is exact with ties only up to 13 differences."""
    import numpy as np

    signed = np.round(differences, 12)  # or 1/3 and 2/6 might not tie
    signed = signed[signed != 0]  # these speak for neither side
    _, places, ties = np.unique(abs(signed), return_inverse=True, return_counts=True)
    ranks = (2 * ties.cumsum() - ties + 1)[places]  # doubled, so that a shared rank is whole
    lesser_sum = int(min(ranks[signed > 0].sum(), ranks[signed < 0].sum()))
    if len(ranks) > EXACT_UP_TO:
        by_chance = NormalDist(ranks.sum() / 2, sqrt((ranks**2).sum()) / 2)
        return 2 * by_chance.cdf(lesser_sum)
    chances = np.zeros(lesser_sum + 1)  # of each sum, if a coin decides which ranks are in it
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: of n, the least is multiplied by n, the next by n - 1, and so on."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


def fewest_levels(pairs: int) -> int:
    """The fewest levels on which a method that always wins can pass the test."""
    levels = 1
    # By chance, one method wins all n levels in 2 of 2^n cases. Holm multiplies by the pairs.
    while pairs * 2 / 2**levels >= SIGNIFICANCE:
        levels += 1
    return levels
