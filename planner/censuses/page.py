"""A census as a page: its table, its distribution and its records."""

from __future__ import annotations

from math import ceil, log10

from planner.censuses.results import Census, Tally
from planner.puzzle.level import Level
from planner.views.layout import colour
from planner.views.svg import figure
from planner.views.templating import render


def census_page(census: Census, records: dict[str, tuple[Level, int]]) -> str:
    tallies = dict(census.enzymes)
    if len(tallies) > 1:
        families = sum(tally.families for tally in tallies.values())
        tallies["all"] = Tally.of(families, [tally.by_turns for tally in tallies.values()])
    rows = [
        [name, f"{tally.families:,}", f"{tally.solvable:,}", tally.deepest]
        for name, tally in tallies.items()
    ]
    return render(
        "census.html",
        census=census,
        rows=[["enzymes", "families", "solvable levels", "deepest"], *rows],
        plot=distribution(census),
        records=[(name, figure(level), turns) for name, (level, turns) in records.items()],
    )


def distribution(census: Census) -> str:
    """Draw the number of levels of each depth.

    It is a template, since matplotlib takes longer to load than a small census to run.
    """
    tallies = census.enzymes.values()
    deepest = max(10, *[tally.deepest for tally in tallies])
    decades = ceil(log10(max([10, *[count for tally in tallies for count in tally.by_turns]])))
    curves = {
        name: [(turns / deepest, log10(n) / decades) for turns, n in enumerate(tally.by_turns, 1)]
        for name, tally in census.enzymes.items()
    }
    ticks = range(0, deepest + 1, _tick_spacing(deepest))
    values = {"curves": curves, "deepest": deepest, "decades": decades, "ticks": ticks}
    return render("distribution.svg", colour=colour, **values)


def _tick_spacing(deepest: int) -> int:
    if deepest > 80:
        return 20
    return 5 if deepest > 20 else 2
