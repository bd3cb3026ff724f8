"""The pruned formula: only the placements that a plan of at most T turns has time to use.

Every such plan is still a model, by three rules that docs/encoding.md spells out:

  1. At turn t, the Virus is at most t steps from its start and T - t steps from the exit.
  2. If it ends shifted by g, and an enzyme is at some time shifted by p, the plan has at least
     max(0, p·d, g·d) turns of each direction d, since a turn has one direction.
  3. At turn t, an enzyme is at most t steps from its start, over placements that rule 2 allows.

The formula holds for that one horizon, and for real molecules: sorted twins would swap labels.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from planner.encodings.cnf import Clause
from planner.encodings.compact import CompactEncoding
from planner.encodings.unrolled import Unrolled
from planner.puzzle.board import Cell
from planner.puzzle.geometry import can_interlock, distances, placements
from planner.puzzle.level import VIRUS, Level, Molecule

Distances = dict[Cell, int]  # by placement


class DistanceBounds:
    """The Virus's distances if it were alone: from its start, and to the exit or another `end`."""

    def __init__(self, level: Level, end: Cell | None = None) -> None:
        self.level = level
        self.virus = virus = level.molecules[VIRUS]
        self.ends = list(_wins(level)) if end is None else [end]
        self.steps_to = distances(level, virus)
        self.steps_left = Distances()
        for least_cell in self.ends:
            for other, steps in distances(
                level, Molecule(VIRUS, virus.cells_at(least_cell))
            ).items():
                self.steps_left[other] = min(steps, self.steps_left.get(other, steps))

    @property
    def distance(self) -> int:
        return self.steps_left[self.virus.least_cell]

    def corridor(self, horizon: int) -> Distances:
        """The placements that rule 1 allows at some turn, and the start in any case."""
        left = self.steps_left
        kept = {p: self.steps_to[p] for p in sorted(left) if self.steps_to[p] + left[p] <= horizon}
        return kept or {self.virus.least_cell: 0}

    def too_far(self, least_cell: Cell, turns_left: int) -> bool:
        return least_cell not in self.steps_left or self.steps_left[least_cell] > turns_left

    def usable_placements(self, horizon: int) -> list[Distances]:
        """The placements that rules 2 and 3 leave to each molecule, with the steps to each."""
        corridor = self.corridor(horizon)
        goals = [_shift(self.virus.least_cell, end) for end in self.ends if end in corridor]

        @cache
        def is_affordable(shift: Cell) -> bool:
            return any(_turns_for(shift, goal) <= horizon for goal in goals)

        def usable(enzyme: Molecule) -> Distances:
            start = enzyme.least_cell
            return distances(self.level, enzyme, admits=lambda p: is_affordable(_shift(start, p)))

        return [corridor, *map(usable, self.level.molecules[1:])]


class UnrankedEncoding(CompactEncoding):
    """The compact encoding without its ranks.

    Interlocked molecules may push each other along unchosen. That only adds models, and it halves
    the clauses.
    """

    def _declare_order(self) -> None:
        self.rank = {}


class PrunedFormula(Unrolled):
    """The compact formula for one horizon, on the usable placements alone.

    Without `ranks`, a model need not be a plan.
    """

    turn: CompactEncoding

    def __init__(self, level: Level, horizon: int, *, ranks: bool) -> None:
        self._bounds = DistanceBounds(level)
        self._horizon = horizon
        kind = CompactEncoding if ranks else UnrankedEncoding
        super().__init__(kind(level, steps_to=self._bounds.usable_placements(horizon)))
        shapes = [molecule.shape for molecule in level.molecules]
        self.models_are_plans = ranks or not any(map(can_interlock, shapes))

    def goal_clauses(self, horizon: int) -> list[Clause]:
        """The goal;  ¬at(Virus,p) at each turn that has too few left to get out from p."""
        assert horizon == self._horizon
        too_far = [
            [-(at + t * self.turn.stride)]
            for p, at in self.turn.at[VIRUS].items()
            for t in range(self.turn.earliest[at], horizon + 1)
            if self._bounds.too_far(p, horizon - t)
        ]
        return [self.goal_at(horizon), *too_far]


def _wins(level: Level) -> Iterable[Cell]:
    fits = placements(level, level.molecules[VIRUS])
    return (least_cell for least_cell, cells in fits.items() if level.board.exit in cells)


def _shift(start: Cell, end: Cell) -> Cell:
    return end[0] - start[0], end[1] - start[1]


def _turns_for(one: Cell, other: Cell) -> int:
    """Σd max(0, one·d, other·d). Along each axis, that is the span of 0 and the two shifts."""
    return sum(max(0, a, b) - min(0, a, b) for a, b in zip(one, other, strict=True))
