"""How a report writes its numbers, in tables and in sentences alike."""

from math import inf

from planner.studies.report.scores import TIME
from planner.wording.phrases import rounded


def figure(cost: float, metric: str) -> str:
    if cost == inf:
        return "-"
    if metric == TIME:
        return f"{cost:.3f}"
    if cost < 1000:
        return rounded(cost, 4)
    return f"{cost:,.0f}" if cost < 1e7 else f"{cost:.2e}".replace("e+0", "e").replace("e+", "e")


def ratio_figure(ratio: float) -> str:
    """A ratio as text.

    It has more digits if it would read as 1, since counters can differ surely and by little.
    """
    return next((text for digits in range(3, 8) if (text := rounded(ratio, digits)) != "1"), "1")


def p_in_words(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.2g}"
