"""A study's plots, each one a stand-alone SVG."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import inf
from statistics import median
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from planner.studies.analysis import Analysis
from planner.views.charts import COLOURS, as_svg, style
from planner.wording import printable

ALL_PAIRS_UP_TO = 7  # methods; beyond that, the first is plotted against each of the others
HORIZON_PANELS = 4

_MARKERS = "os^vDPX*<>p"
_LEAST = {"seconds": 0.001, "conflicts": 1}  # a logarithmic axis has no zero


class Plot(NamedTuple):
    name: str
    section: str | None  # of the page; None for a plot that is only written as a file
    svg: str


def plots_of(analysis: Analysis) -> list[Plot]:
    with style():
        return [Plot(name, section, as_svg(figure)) for name, section, figure in _figures(analysis)]


def _figures(analysis: Analysis) -> Iterator[tuple[str, str | None, Figure]]:
    for name, section, draw in (
        ("horizon", "Cost against horizon", _horizons),
        ("cactus", "Cactus plots", _cactus),
    ):
        yield name, section, draw(analysis, "seconds")
        if analysis.counting("conflicts"):
            yield f"{name}-conflicts", section, draw(analysis, "conflicts")
    numbers = range(len(analysis.methods))
    for first, second in combinations(numbers, 2):
        if first == 0 or len(numbers) <= ALL_PAIRS_UP_TO:
            heading = None if first else "The first method against each other"
            yield f"scatter-{first + 1}-{second + 1}", heading, _scatter(analysis, first, second)
    depths = {n: turns for n in analysis.levels if (turns := analysis.optimum(n)) is not None}
    for name, label, sizes in (
        ("depth", "fewest turns", depths),
        ("size", "cells", analysis.cells),
    ):
        if len(set(sizes.values())) > 1:
            yield name, "Growth", _growth(analysis, sizes, label)


def _cactus(analysis: Analysis, measure: str) -> Figure:
    figure, (axes,) = _canvas(analysis, measure)
    for number, method in _measured(analysis, measure):
        costs = [analysis.cost(level, method, measure) for level in analysis.levels]
        solved = sorted(max(cost, _LEAST[measure]) for cost in costs if cost < inf)
        axes.plot(
            range(1, len(solved) + 1), solved, markevery=max(1, len(solved) // 12), **_look(number)
        )
    axes.set(xlabel=f"levels solved, of {len(analysis.levels)}", xlim=(0, len(analysis.levels) + 1))
    return figure


def _scatter(analysis: Analysis, first: int, second: int) -> Figure:
    figure = Figure((4.2, 4.2), layout="constrained")
    axes, edge = figure.subplots(), analysis.penalty
    names = analysis.methods[first], analysis.methods[second]
    xs, ys = (
        [_plotted_seconds(analysis, level, name) for level in analysis.levels] for name in names
    )
    x_label, y_label = ("\n".join(textwrap.wrap(printable(name), 42)) for name in names)
    span = min(*xs, *ys, analysis.timeout) / 2, edge * 1.6
    axes.plot(span, span, color="#999", linewidth=0.8)
    axes.axhline(edge, color="#999", linestyle=":")
    axes.axvline(edge, color="#999", linestyle=":")
    axes.scatter(xs, ys, s=18, alpha=0.6, color=COLOURS[0])
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, xlabel=x_label, ylabel=y_label)
    axes.set_title("seconds; on a dotted line, not solved", fontsize=9)
    _plain_numbers(axes.xaxis, axes.yaxis)
    return figure


def _horizons(analysis: Analysis, measure: str) -> Figure:
    """The deepest level, the shallowest, and some evenly between. A line for each repeat."""
    ranked = sorted(analysis.levels, key=lambda level: -(analysis.optimum(level) or 0))
    ranks = {n * (len(ranked) - 1) // (HORIZON_PANELS - 1) for n in range(HORIZON_PANELS)}
    figure, panels = _canvas(analysis, measure, len(ranks))
    for axes, rank in zip(panels, sorted(ranks), strict=True):
        for number, method in _measured(analysis, measure):
            for run in analysis.runs[ranked[rank], method]:
                xs = [attempt.horizon for attempt in run.decided()]
                totals = [each.counts | {"seconds": each.seconds} for each in run.decided()]
                ys = [max(total.get(measure, 0), _LEAST[measure]) for total in totals]
                axes.plot(xs, ys, markevery=max(1, len(xs) // 8), **_look(number))
        axes.set(xlabel="horizon decided", ylabel=f"{measure} so far")
        axes.set_title(printable(analysis.short_name(ranked[rank])), fontsize=10)
    return figure


def _growth(analysis: Analysis, sizes: dict[str, int], label: str) -> Figure:
    figure, (axes,) = _canvas(analysis, "seconds")
    for number, method in enumerate(analysis.methods):
        times = defaultdict(list)
        for level, size in sizes.items():
            times[size].append(_plotted_seconds(analysis, level, method))
        xs = sorted(times)
        line: dict[str, Any] = {"linestyle": "-" if len(xs) <= 12 else ""}
        axes.plot(xs, [median(times[x]) for x in xs], **_look(number) | line)
    axes.axhline(analysis.penalty, color="#999", linestyle=":")
    axes.set_title("median time; on the dotted line, not solved", fontsize=10)
    axes.set_xlabel(label)
    return figure


def _plotted_seconds(analysis: Analysis, level: str, method: str) -> float:
    return min(max(analysis.cost(level, method), _LEAST["seconds"]), analysis.penalty)


def _measured(analysis: Analysis, measure: str) -> list[tuple[int, str]]:
    having = analysis.methods if measure == "seconds" else analysis.counting(measure)
    return [(analysis.methods.index(method), method) for method in having]


def _canvas(analysis: Analysis, measure: str, panels: int = 1) -> tuple[Figure, list[Axes]]:
    rows, columns, shown = (panels + 1) // 2, min(panels, 2), _measured(analysis, measure)
    legend_height = 0.22 * ((len(shown) + 1) // 2)
    figure = Figure((8.6, 1.2 + 2.9 * rows + legend_height), layout="constrained")
    all_axes = [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]
    counts = [run.counts.get(measure, 1) for run in analysis.study.runs]
    most = analysis.timeout if measure == "seconds" else max(1, *counts)
    for axes in all_axes:
        axes.set(yscale="log", ylabel=measure, ylim=(_LEAST[measure] * 0.8, most * 3))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        _plain_numbers(axes.yaxis)
    samples = [Line2D([], [], **_look(number)) for number, _ in shown]
    names = [printable(method) for _, method in shown]
    figure.legend(samples, names, loc="outside lower center", ncols=2, fontsize=9)
    return figure, all_axes


def _look(number: int) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.1}


def _plain_numbers(*axis_list: Any) -> None:
    for axis in axis_list:
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
