"""The placements that a plan of at most T turns can use.

A formula over only those holds for that one horizon. It is for real molecules: sorted twins would
swap labels.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from planner.encodings.compact import CompactEncoding
from planner.puzzle.board import Cell
from planner.puzzle.geometry import distances, placements
from planner.puzzle.level import VIRUS, Level, Molecule

Steps = dict[Cell, int]  # by anchor


class Journey:
    """Where the Virus would have to go if it were alone. It ends at the exit, or at an anchor."""

    def __init__(self, level: Level, end: Cell | None = None) -> None:
        self.level = level
        virus = level.molecules[VIRUS]
        self.ends = list(_wins(level)) if end is None else [end]
        self.steps_to = distances(level, virus)
        self.steps_left = Steps()
        for anchor in self.ends:
            for other, steps in distances(level, Molecule(VIRUS, virus.cells_at(anchor))).items():
                self.steps_left[other] = min(steps, self.steps_left.get(other, steps))
        self.length = self.steps_left[virus.anchor]

    def corridor(self, longest: int) -> Steps:
        """The Virus's anchors on ways of at most `longest` steps, with the steps to each."""
        left = self.steps_left
        return {p: steps for p, steps in self.steps_to.items() if steps + left[p] <= longest}

    def usable_placements(self, horizon: int) -> list[Steps]:
        """For each molecule, with the steps to each. The horizon is no less than the length."""
        virus, *enzymes = self.level.molecules
        corridor = self.corridor(horizon)
        goals = [_shift(virus.anchor, end) for end in self.ends if end in corridor]

        @cache
        def is_affordable(shift: Cell) -> bool:
            return any(_turns_for(shift, goal) <= horizon for goal in goals)

        def usable(enzyme: Molecule) -> Steps:
            start = enzyme.anchor
            return distances(self.level, enzyme, admits=lambda p: is_affordable(_shift(start, p)))

        return [corridor, *map(usable, enzymes)]


class UnrankedEncoding(CompactEncoding):
    """Interlocked molecules may push each other along unchosen. That only adds models, and it
    halves the clauses."""

    def _declare_order(self) -> None:
        self.rank = {}


def _wins(level: Level) -> Iterable[Cell]:
    fits = placements(level, level.molecules[VIRUS])
    return (anchor for anchor, cells in fits.items() if level.board.exit in cells)


def _shift(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]


def _turns_for(one: Cell, other: Cell) -> int:
    """The fewest turns in which two molecules can be shifted so: Σd max(0, one·d, other·d).

    A turn has one direction, whatever moves in it. Along each axis, the sum is the span of 0 and
    the two shifts.
    """
    return sum(max(0, a, b) - min(0, a, b) for a, b in zip(one, other, strict=True))
