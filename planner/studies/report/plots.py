"""A study's plots, made for a paper's column and to be read in grey."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil
from statistics import median
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from planner.studies.record.runs import Run
from planner.studies.report.analysis import Analysis, Group
from planner.studies.report.scores import TIME, Scores
from planner.views.charts import COLOURS, COLUMN, as_pdf, as_svg, style
from planner.views.scales import Scale
from planner.views.tables import wrapped
from planner.wording.phrases import printable

ALL_PAIRS_UP_TO = 7  # methods; beyond that, the first is plotted against each of the others
PANELS = 4  # levels, in a plot that shows single ones
REPEATS_DRAWN = 5  # more lines would only hide each other
JOINED_UP_TO = 12  # points; a line through more would zigzag
LINE_LENGTH = 32  # the characters that fit across a plot

_MARKERS = "os^xDv+*<>p"
_DASHES = ("-", "--", ":", "-.")


class Plot(NamedTuple):
    name: str
    section: str | None  # of the page; None for a plot that is only written as a file
    svg: str
    pdf: bytes


def plots_of(analysis: Analysis, group: Group) -> list[Plot]:
    with style():
        return [
            Plot(name, section, as_svg(figure), as_pdf(figure))
            for name, section, figure in _figures(analysis, group)
        ]


def _figures(analysis: Analysis, group: Group) -> Iterator[tuple[str, str | None, Figure]]:
    scores = group.scores
    if not scores.levels:
        return
    yield "cactus", "coverage", cactus(scores, scores.metric)
    yield "horizon", "levels", _horizons(analysis, group, scores.metric)
    if scores.metric == TIME and scores.having("conflicts"):
        yield "cactus-conflicts", "formulas", cactus(scores, "conflicts")
        yield "horizon-conflicts", "levels", _horizons(analysis, group, "conflicts")
    if scores.metric == TIME and scores.with_unproved_plans():
        yield "bounds", "quality", _bounds(analysis, group)
    for (first, one), (second, other) in combinations(enumerate(scores.methods, 1), 2):
        if first == 1 or len(scores.methods) <= ALL_PAIRS_UP_TO:
            section = "pairs" if first == 1 else None
            yield f"scatter-{first}-{second}", section, scatter(scores, one, other)
    depths = {n: turns for n in scores.levels if (turns := analysis.optimum(n)) is not None}
    if len(set(depths.values())) > 1:
        yield "depth", "growth", _growth(scores, depths, "fewest turns")
    cells = {level: analysis.cells[level] for level in scores.levels}
    if len(set(cells.values())) > 1:
        yield "size", "growth", _growth(scores, cells, "cells")


def cactus(scores: Scores, metric: str = TIME) -> Figure:
    """Plot the costs of the levels that each method solved, in rising order."""
    figure, (axes,) = _canvas(scores, scores.having(metric))
    drawn = []
    for method in scores.having(metric):
        costs = sorted(scores.cost(level, method, metric) for level in scores.solved(method))
        look = _look(scores, method)
        axes.plot(range(1, len(costs) + 1), costs, markevery=1 + len(costs) // 12, **look)
        drawn += costs
    Scale(drawn).apply(axes, "y")
    total = len(scores.levels)
    axes.set(xlabel=f"levels solved, of {total}", xlim=(0.5, total + 0.5))
    axes.set_ylabel(f"{_unit(metric)} for a level")
    return figure


def scatter(scores: Scores, first: str, second: str) -> Figure:
    figure = Figure((COLUMN, COLUMN), layout="constrained")
    axes = figure.subplots()
    levels = scores.levels
    xs, ys = ([scores.cost(level, method) for level in levels] for method in (first, second))
    scale = Scale(xs + ys)
    axes.plot([0, 1], [0, 1], transform=axes.transAxes, color="#999", linewidth=0.8)
    places = [list(map(scale.place, costs)) for costs in (xs, ys)]
    axes.scatter(places[0], places[1], s=18, alpha=0.6, color=COLOURS[0])
    scale.apply(axes, "x")
    scale.apply(axes, "y")
    axes.set(xlabel=_wrapped(first), ylabel=_wrapped(second))
    figure.suptitle(_wrapped(f"{_unit(scores.metric)}; each dot is a level"))
    return figure


def _horizons(analysis: Analysis, group: Group, metric: str) -> Figure:
    scores = group.scores
    by_depth = sorted(scores.levels, key=lambda level: -(analysis.optimum(level) or 0))
    levels = _evenly_chosen(by_depth)
    methods = scores.having(metric)
    figure, panels = _canvas(scores, methods, len(levels))
    for axes, level in zip(panels, levels, strict=True):
        drawn = []
        for method in methods:
            for run in group.runs[level, method][:REPEATS_DRAWN]:
                horizons, costs = _costs_by_horizon(run, metric)
                axes.plot(horizons, costs, markevery=1 + len(costs) // 8, **_look(scores, method))
                drawn += costs
        Scale(drawn).apply(axes, "y")
        axes.set(xlabel="horizon decided", ylabel=f"{_unit(metric)} so far")
        axes.set_title(_wrapped(analysis.short_name(level)))
    return figure


def _costs_by_horizon(run: Run, metric: str) -> tuple[list[int], list[float]]:
    decided = run.decided()
    costs = [
        run.cpu_by(each.seconds) if metric == TIME else each.counts.get(metric, 0)
        for each in decided
    ]
    return [each.horizon for each in decided], costs


def _bounds(analysis: Analysis, group: Group) -> Figure:
    """Plot the bounds of each method's first repeat against time.

    Levels that nobody solved are shown before any others.
    """
    scores = group.scores
    unproved = scores.with_unproved_plans()
    still_open = [level for level in unproved if analysis.optimum(level) is None]
    levels = _evenly_chosen(sorted(still_open or unproved, key=lambda n: -scores.shortest[n]))
    figure, panels = _canvas(scores, scores.methods, len(levels), linestyle="")
    for axes, level in zip(panels, levels, strict=True):
        drawn = []
        for method in scores.methods:
            for run in group.runs[level, method][:1]:
                drawn += _draw_bounds(axes, run, _look(scores, method))
        Scale(drawn).apply(axes, "x")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(xlabel="CPU seconds", ylabel="turns")
        axes.set_title(_wrapped(analysis.short_name(level)))
    figure.suptitle("best plan (solid) and lower bound (dashed)")
    return figure


def _draw_bounds(axes: Axes, run: Run, look: dict[str, Any]) -> list[float]:
    """Draw a run's bounds against time, and return those times."""
    history = run.history()
    plans = [(each.cpu_seconds, each.upper) for each in history if each.upper is not None]
    bounds = [(each.cpu_seconds, each.lower) for each in history if each.lower]
    for points, line in ((plans, "-"), (bounds, "--")):
        if points:
            times, turns = zip(*points, strict=True)
            drawn_as: dict[str, Any] = look | {"linestyle": line, "markevery": [0, -1]}
            axes.step(times, turns, where="post", **drawn_as)
    return [time for time, _ in plans + bounds]


def _growth(scores: Scores, sizes: dict[str, int], label: str) -> Figure:
    line = {} if len(set(sizes.values())) <= JOINED_UP_TO else {"linestyle": ""}
    figure, (axes,) = _canvas(scores, scores.methods, 1, **line)
    medians = {method: _median_costs(scores, method, sizes) for method in scores.methods}
    scale = Scale(cost for costs in medians.values() for cost in costs.values())
    for method, costs in medians.items():
        places = list(map(scale.place, costs.values()))
        axes.plot(list(costs), places, **_look(scores, method, **line))
    scale.apply(axes, "y")
    axes.set(xlabel=label, ylabel=f"median {_unit(scores.metric)}")
    return figure


def _median_costs(scores: Scores, method: str, sizes: dict[str, int]) -> dict[int, float]:
    costs = defaultdict(list)
    for level in scores.levels:
        if level in sizes:
            costs[sizes[level]].append(scores.cost(level, method))
    return {size: median(costs[size]) for size in sorted(costs)}


def _evenly_chosen(ranked: Sequence[str]) -> list[str]:
    """The first, the last, and some evenly between."""
    ranks = {n * (len(ranked) - 1) // (PANELS - 1) for n in range(PANELS)}
    return [ranked[rank] for rank in sorted(ranks)]


def _canvas(
    scores: Scores, methods: Sequence[str], panels: int = 1, **in_legend: str
) -> tuple[Figure, list[Axes]]:
    """Panels one above the other, and a legend of these methods."""
    names = [_wrapped(method) for method in methods]
    columns = _legend_columns(max(map(len, names)))
    legend_lines = ceil(sum(len(name.splitlines()) for name in names) / columns)
    panel_height = 2.4 if panels == 1 else 1.6
    figure = Figure(
        (COLUMN, panels * panel_height + 0.2 + 0.19 * legend_lines), layout="constrained"
    )
    all_axes = [figure.add_subplot(panels, 1, number + 1) for number in range(panels)]
    for axes in all_axes:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    samples = [Line2D([], [], **_look(scores, method, **in_legend)) for method in methods]
    figure.legend(
        samples,
        names,
        loc="outside lower center",
        ncols=columns,
        handlelength=2.5,
        columnspacing=1,
        frameon=False,
    )
    return figure, all_axes


def _legend_columns(longest_name: int) -> int:
    if longest_name <= 6:
        return 3
    return 2 if longest_name <= 13 else 1


def _look(scores: Scores, method: str, **changes: str) -> dict[str, Any]:
    """The style of a method's line.

    Marker and dashes tell the methods apart without their colours.
    """
    number = scores.methods.index(method)
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "fillstyle": "none" if number % 2 else "full",
        "linestyle": _DASHES[number % len(_DASHES)],
        "markersize": 4,
        "linewidth": 1.1,
        **changes,
    }


def _unit(metric: str) -> str:
    return "CPU seconds" if metric == TIME else printable(metric)


def _wrapped(name: str) -> str:
    return "\n".join(wrapped(printable(name), LINE_LENGTH))
