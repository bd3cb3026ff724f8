"""The compact encoding: placements as before, but molecules meet only through cells.

No clause names two molecules, so a turn is linear in the placements. c is a cell.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from planner.encodings.cnf import Clauses, Literal, ladder, less_than
from planner.encodings.placements import PlacementEncoding
from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.geometry import can_interlock, links


class CompactEncoding(PlacementEncoding):
    PRUNED = True
    AIDS = ("prune", "twins", "simulate")

    def declare_pushes(self) -> None:
        new = self.variables.new
        self.cells = sorted(self.level.open_cells)
        self.chosen = [new("chosen", id_) for id_ in self.level.ids]
        self._chosen_rungs = [new("chosen_upto", id_) for id_ in self.level.ids]
        self.pushing = {cell: new("pushing", cell) for cell in self.cells}
        self._declare_order()

    def declare_counters(self) -> None:
        self._cell_rungs: dict[Cell, list[Literal]] = {}
        for cell, covering in self.covering.items():
            rungs = [self.variables.new("taken", cell, n) for n in range(len(covering))]
            self._cell_rungs[cell] = rungs
            for rung, at in zip(rungs, covering, strict=True):
                self.earliest[rung] = self.earliest[at] - 1

    def _declare_order(self) -> None:
        """Declare the ranks, if a cycle of pushes is possible."""
        self.rank: dict[Cell, list[Literal]] = {}
        shapes = [molecule.shape for molecule in self.level.molecules]
        bit_count = (len(shapes) - 1).bit_length()
        if not bit_count or not any(map(can_interlock, shapes)):
            return
        self.rank = self._number_on_each_cell("rank", bit_count)
        self.rank_ahead = self._number_on_each_cell("rank_ahead", bit_count)
        self._ties = self._number_on_each_cell("tied", bit_count)
        self.linked: dict[tuple[Cell, Cell], Literal] = {}  # the two cells are of one molecule
        offsets = {(u - x, v - y) for shape in shapes for (x, y), (u, v) in links(shape)}
        for dx, dy in sorted(offsets):
            for x, y in self.cells:
                pair = (x, y), (x + dx, y + dy)
                if pair[1] in self.rank:
                    self.linked[pair] = self.variables.new("linked", *pair)

    def _number_on_each_cell(self, name: str, bit_count: int) -> dict[Cell, list[Literal]]:
        new = self.variables.new
        return {cell: [new(name, cell, bit) for bit in range(bit_count)] for cell in self.cells}

    @cached_property
    def covering(self) -> dict[Cell, list[Literal]]:
        """The at(m,p) that cover each cell, in falling order of the turn they can come true."""
        found = defaultdict(list)
        for at, fits in zip(self.at, self.fits, strict=True):
            for p, cells in fits.items():
                for cell in cells:
                    found[cell].append(at[p])
        return {
            c: sorted(found[c], key=self.earliest.__getitem__, reverse=True) for c in self.cells
        }

    def move_choice(self) -> Clauses:
        """choose(m,d) ↔ chosen(m) ∧ heading(d);  chosen(m) → moves(m);  won ∨ one chosen(m)."""
        yield [self.won, *self.chosen]
        yield from ladder(self.chosen, self._chosen_rungs)
        for chosen, moves, choices in zip(self.chosen, self.moves, self.choose, strict=True):
            yield [-chosen, moves]
            for d, choice in choices.items():
                yield [-choice, chosen]
                yield [-choice, self.heading[d]]
                yield [choice, -chosen, -self.heading[d]]

    def one_placement(self) -> Clauses:
        """⋁p at'(m,p). That there is only one follows from `motion` and `inertia`."""
        return ([here + self.stride for here in at.values()] for at in self.at)

    def collisions(self) -> Clauses:
        """At most one at'(m,p) covers c."""
        for cell, covering in self.covering.items():
            yield from ladder([at + self.stride for at in covering], self._cell_rungs[cell])

    def push_propagation(self) -> Clauses:
        """pushing(c) → some at(m,p) covers c;  pushing(c) ∧ that at(m,p) → moves(m)."""
        for cell, covering in self.covering.items():
            yield [-self.pushing[cell], *covering]
        for at, fits, moves in zip(self.at, self.fits, self.moves, strict=True):
            for p, cells in fits.items():
                for cell in cells:
                    yield [-self.pushing[cell], -at[p], moves]

    def push_contact(self) -> Clauses:
        """at(m,p) ∧ step(m,d) → chosen(m) ∨ ⋁ pushing(c) over the c right behind m."""
        pushing = self.pushing
        for m, molecule in enumerate(self.level.molecules):
            for d, step in self.step[m].items():
                rear = [c for c in map(d.behind, molecule.shape) if c not in molecule.shape]
                for (x, y), here in self.at[m].items():
                    behind = [pushing[c] for dx, dy in rear if (c := (x + dx, y + dy)) in pushing]
                    yield [-here, -step, self.chosen[m], *behind]

    def push_acyclicity(self) -> Clauses:
        """A molecule's cells share one rank;  pushing(c) ∧ heading(d) → rank(c) < rank(c+d).

        Ranks are binary numbers on cells, so their logarithm multiplies the board alone.
        """
        if not self.rank:
            return
        for molecule, at in zip(self.level.molecules, self.at, strict=True):
            for (ax, ay), (bx, by) in links(molecule.shape):
                for (x, y), here in at.items():
                    yield [-here, self.linked[(x + ax, y + ay), (x + bx, y + by)]]
        for (cell, other), linked in self.linked.items():
            yield from _equal_if(linked, self.rank[cell], self.rank[other])
        for cell, ahead in self.rank_ahead.items():
            for d in DIRECTIONS:
                yield from _equal_if(self.heading[d], ahead, self.rank.get(d.ahead(cell), []))
            yield from less_than(self.pushing[cell], self.rank[cell], ahead, self._ties[cell])


def _equal_if(condition: Literal, bits: list[Literal], others: list[Literal]) -> Clauses:
    for bit, other in zip(bits, others, strict=False):
        yield [-condition, -bit, other]
        yield [-condition, bit, -other]
