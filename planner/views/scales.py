"""Axes that fit their data, and show a zero as a zero."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

MARGIN = 1.25  # as a factor
NARROW = 5  # values within this factor of each other need no logarithm
UNSOLVED_GAP = 0.1  # of the axis, between the highest value and the line of the unsolved

# The wider the span of the values, as a factor, the fewer ticks in each decade.
_TICK_DIGITS = ((30, (1, 2, 5)), (500, (1, 3)), (inf, (1,)))


class Scale:
    """An axis, which is logarithmic where that helps.

    An infinite value stands for an unsolved level, and gets a line of its own just beyond the data,
    wherever the limit was.
    """

    def __init__(self, values: Iterable[float]) -> None:
        distinct = set(values)
        self.has_unsolved = inf in distinct
        positive = distinct - {0, inf}
        self._has_zero = 0 in distinct
        self._least = min(positive, default=1)
        self._most = max(positive, default=1)
        self._is_whole = all(float(value).is_integer() for value in positive)
        self._is_linear = self._most < NARROW * self._least
        if self._is_linear:
            self._unsolved = self._most * (1 + 2 * UNSOLVED_GAP)
        else:
            self._unsolved = self._most * MARGIN * (self._most / self._least) ** UNSOLVED_GAP

    def place(self, value: float) -> float:
        return self._unsolved if value == inf else value

    def apply(self, axes: Axes, name: Literal["x", "y"]) -> None:
        axis = axes.xaxis if name == "x" else axes.yaxis
        set_scale = axes.set_xscale if name == "x" else axes.set_yscale
        set_limits = axes.set_xlim if name == "x" else axes.set_ylim
        highest = self._unsolved if self.has_unsolved else self._most
        if self._is_linear:
            set_limits(-0.04 * highest, 1.08 * highest)
        elif self._has_zero:
            set_scale("symlog", linthresh=self._least, linscale=0.5)
            set_limits(-0.2 * self._least, highest * MARGIN)
        else:
            set_scale("log")
            set_limits(self._least / MARGIN, highest * MARGIN)
        ticks = self._ticks()
        if self.has_unsolved:
            ticks.append(self._unsolved)
            draw_line = axes.axvline if name == "x" else axes.axhline
            draw_line(self._unsolved, color="#999", linestyle=":")
        axis.set_ticks(ticks)
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: self._label(value)))

    def _ticks(self) -> list[float]:
        if self._is_linear:
            locator = MaxNLocator(5, integer=self._is_whole, steps=[1, 2, 5, 10])
            return [float(t) for t in locator.tick_values(0, self._most) if t <= 1.05 * self._most]
        digits = next(some for span, some in _TICK_DIGITS if self._most < span * self._least)
        round_numbers = [digit * 10.0**power for power in range(-6, 16) for digit in digits]
        ticks = [t for t in round_numbers if self._least / MARGIN <= t <= self._most * MARGIN]
        return [0.0, *ticks] if self._has_zero else ticks

    def _label(self, value: float) -> str:
        if self.has_unsolved and value == self._unsolved:
            return "not\nsolved"
        return f"{value:,.0f}" if value >= 1000 else f"{value:g}"
