"""One parallel step: many molecules move at once, each in a direction of its own.

Whatever moves in one step can be played as turns, in any order of the directions. The literature
calls this a parallel plan, with ∀-step semantics.
"""

from __future__ import annotations

from collections.abc import Sequence

from planner.encodings.cnf import Clauses, Literal, at_most_one
from planner.encodings.compact import CompactEncoding
from planner.encodings.turn import Family
from planner.puzzle.board import DIRECTIONS, Direction


class ParallelEncoding(CompactEncoding):
    """The clauses of one parallel step.

    Placements and their motion are those of a turn. Nobody is chosen, and no heading shared.
    """

    def declare_turn(self) -> None:
        new = self.variables.new
        ids = self.level.ids
        self.cells = sorted(self.level.open_cells)
        self.moves = [new("moves", id_) for id_ in ids]
        self.step = [{d: new("step", id_, d.name) for d in DIRECTIONS} for id_ in ids]
        self.entered = {c: {d: new("entered", c, d.name) for d in DIRECTIONS} for c in self.cells}
        self.declare_counters()

    def families(self) -> list[Family]:
        sliding = [self.motion, self.inertia, self.board_edge, self.dead_cells, self.one_placement]
        return [self.own_direction, self.entering, self.giving_way, self.collisions, *sliding]

    def own_direction(self) -> Clauses:
        """moves(m) ↔ ⋁d step(m,d);  at most one step(m,d) for each m."""
        for moves, steps in zip(self.moves, self.step, strict=True):
            yield [-moves, *steps.values()]
            yield from ([-step, moves] for step in steps.values())
            yield from at_most_one(list(steps.values()))

    def entering(self) -> Clauses:
        """at(m,p) ∧ step(m,d) → entered(c,d), for the cells c right ahead of m."""
        for at, fits, steps in zip(self.at, self.fits, self.step, strict=True):
            for p, cells in fits.items():
                for d, step in steps.items():
                    for cell in fits.get(d.ahead(p), ()):
                        if cell not in cells:
                            yield [-at[p], -step, self.entered[cell][d]]

    def giving_way(self) -> Clauses:
        """entered(c,d) ∧ at(n,q) → step(n,d), where n at q covers c but not the cell behind it."""
        for at, fits, steps in zip(self.at, self.fits, self.step, strict=True):
            for q, cells in fits.items():
                for d, step in steps.items():
                    for cell in cells:
                        if d.behind(cell) not in cells:
                            yield [-self.entered[cell][d], -at[q], step]

    def directions_in(self, model: Sequence[Literal]) -> dict[int, Direction]:
        """The direction of each molecule that moves in a model, by id."""
        return {
            id_: direction
            for id_, steps in zip(self.level.ids, self.step, strict=True)
            for direction, step in steps.items()
            if model[step - 1] > 0
        }
