"""A study's plots, each one a stand-alone SVG."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from math import inf
from statistics import median_high
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from planner.experiments.analysis import Analysis

ALL_PAIRS_UP_TO = 7  # methods; beyond that, the first is plotted against each of the others
HORIZON_PANELS = 4

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
_MARKERS = "os^vDPX*<>p"
_SHORTEST = 0.001  # seconds; a logarithmic axis has no zero


class Plot(NamedTuple):
    name: str
    section: str
    svg: str


def plots_of(analysis: Analysis) -> list[Plot]:
    # Names are the user's text, not TeX; and a fixed salt makes the files reproducible.
    style: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "virus"}
    with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):
        return [Plot(name, section, _svg(figure)) for name, section, figure in _figures(analysis)]


def _figures(analysis: Analysis) -> Iterator[tuple[str, str, Figure]]:
    yield "cactus", "Cactus plot", _cactus(analysis)
    numbers = range(len(analysis.methods))
    for first, second in combinations(numbers, 2):
        if first == 0 or len(numbers) <= ALL_PAIRS_UP_TO:
            name = f"scatter-{first + 1}-{second + 1}"
            yield name, "Method against method", _scatter(analysis, first, second)
    yield "horizon", "Time against horizon", _horizons(analysis)
    depths = {n: turns for n in analysis.levels if (turns := analysis.optimum(n)) is not None}
    for name, label, sizes in (
        ("depth", "fewest turns", depths),
        ("size", "cells", analysis.cells),
    ):
        if len(set(sizes.values())) > 1:
            yield name, "Growth", _growth(analysis, sizes, label)


def _cactus(analysis: Analysis) -> Figure:
    figure, (axes,) = _canvas(analysis)
    for number, method in enumerate(analysis.methods):
        times = [analysis.seconds(level, method) for level in analysis.levels]
        solved = sorted(max(time, _SHORTEST) for time in times if time < inf)
        axes.plot(range(1, len(solved) + 1), solved, **_look(number))
    axes.set(xlabel=f"levels solved, of {len(analysis.levels)}", xlim=(0, len(analysis.levels) + 1))
    return figure


def _scatter(analysis: Analysis, first: int, second: int) -> Figure:
    figure = Figure((4.2, 4.2), layout="constrained")
    axes, edge = figure.subplots(), analysis.penalty
    names = analysis.methods[first], analysis.methods[second]
    xs, ys = (
        [_plotted_seconds(analysis, level, name) for level in analysis.levels] for name in names
    )
    x_label, y_label = ("\n".join(textwrap.wrap(name, 42)) for name in names)
    span = min(*xs, *ys, analysis.timeout) / 2, edge * 1.6
    axes.plot(span, span, color="#999", linewidth=0.8)
    axes.axhline(edge, color="#999", linestyle=":")
    axes.axvline(edge, color="#999", linestyle=":")
    axes.scatter(xs, ys, s=18, alpha=0.6, color=_COLOURS[0])
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, xlabel=x_label, ylabel=y_label)
    axes.set_title("seconds; on a dotted line, not solved", fontsize=9)
    _plain_numbers(axes.xaxis, axes.yaxis)
    return figure


def _horizons(analysis: Analysis) -> Figure:
    """The deepest level, the shallowest, and some evenly between."""
    ranked = sorted(analysis.levels, key=lambda level: -(analysis.optimum(level) or 0))
    ranks = {n * (len(ranked) - 1) // (HORIZON_PANELS - 1) for n in range(HORIZON_PANELS)}
    figure, panels = _canvas(analysis, len(ranks))
    for axes, rank in zip(panels, sorted(ranks), strict=True):
        for number, method in enumerate(analysis.methods):
            for run in analysis.runs[ranked[rank], method][:1]:
                xs = [turns for turns, _ in run["horizons"]]
                ys = [max(seconds, _SHORTEST) for _, seconds in run["horizons"]]
                axes.plot(xs, ys, markevery=max(1, len(xs) // 8), **_look(number))
        axes.set_xlabel("horizon ruled out")
        axes.set_title(analysis.short_name(ranked[rank]), fontsize=10)
    return figure


def _growth(analysis: Analysis, sizes: dict[str, int], label: str) -> Figure:
    figure, (axes,) = _canvas(analysis)
    for number, method in enumerate(analysis.methods):
        times = defaultdict(list)
        for level, size in sizes.items():
            times[size].append(_plotted_seconds(analysis, level, method))
        xs = sorted(times)
        line: dict[str, Any] = {"linestyle": "-" if len(xs) <= 12 else ""}
        axes.plot(xs, [median_high(times[x]) for x in xs], **_look(number) | line)
    axes.axhline(analysis.penalty, color="#999", linestyle=":")
    axes.set_title("median time; on the dotted line, not solved", fontsize=10)
    axes.set_xlabel(label)
    return figure


def _plotted_seconds(analysis: Analysis, level: str, method: str) -> float:
    return min(max(analysis.seconds(level, method), _SHORTEST), analysis.penalty)


def _canvas(analysis: Analysis, panels: int = 1) -> tuple[Figure, list[Axes]]:
    rows, columns = (panels + 1) // 2, min(panels, 2)
    legend_height = 0.22 * ((len(analysis.methods) + 1) // 2)
    figure = Figure((8.6, 1.2 + 2.9 * rows + legend_height), layout="constrained")
    all_axes = [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]
    for axes in all_axes:
        axes.set(yscale="log", ylabel="seconds", ylim=(_SHORTEST * 0.8, analysis.timeout * 3))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        _plain_numbers(axes.yaxis)
    samples = [Line2D([], [], **_look(number)) for number in range(len(analysis.methods))]
    figure.legend(samples, analysis.methods, loc="outside lower center", ncols=2, fontsize=9)
    return figure, all_axes


def _look(number: int) -> dict[str, Any]:
    colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.1}


def _plain_numbers(*axis_list: Any) -> None:
    for axis in axis_list:
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
