"""The cell encoding: covers(m,c) says that molecule m covers cell c.

It knows nothing of shapes. A molecule stays rigid because all its cells take the same step.
"""

from __future__ import annotations

from itertools import permutations

from planner.encodings.cnf import Clause, Clauses, Literal, at_most_one
from planner.encodings.turn import TurnEncoding
from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.level import VIRUS, Position


class CellEncoding(TurnEncoding):
    AIDS = ("prune",)

    def declare_position(self) -> None:
        self.cells = sorted(self.level.open_cells)
        self.covers = [
            {cell: self.variables.new("covers", molecule.id, cell) for cell in self.cells}
            for molecule in self.level.molecules
        ]

    def declare_turn(self) -> None:
        super().declare_turn()
        new = self.variables.new
        ids = self.level.ids
        self.contact = {
            (m, n): {cell: new("contact", ids[m], ids[n], cell) for cell in self.cells}
            for m, n in permutations(self.molecules, 2)
        }

    def literals(self, position: Position) -> list[Literal]:
        placed = zip(self.level.molecules, self.covers, position, strict=True)
        return [covers[cell] for m, covers, least_cell in placed for cell in m.cells_at(least_cell)]

    def goal(self) -> Clause:
        return self.on_cell(VIRUS, self.level.board.exit)

    def on_cell(self, m: int, cell: Cell) -> Clause:
        """covers(m,c), which a dead cell does not have."""
        return [self.covers[m][cell]] if cell in self.covers[m] else []

    def motion(self) -> Clauses:
        """step(m,d) → (covers(m,c) ↔ covers'(m,c+d))."""
        for covers, step in zip(self.covers, self.step, strict=True):
            for cell, here in covers.items():
                for d in DIRECTIONS:
                    if origin := covers.get(d.behind(cell)):
                        yield [-step[d], -origin, here + self.stride]
                        yield [-step[d], origin, -(here + self.stride)]
                    else:
                        yield [-step[d], -(here + self.stride)]

    def inertia(self) -> Clauses:
        """¬moves(m) → (covers(m,c) ↔ covers'(m,c))."""
        for covers, moves in zip(self.covers, self.moves, strict=True):
            for here in covers.values():
                yield [moves, -here, here + self.stride]
                yield [moves, here, -(here + self.stride)]

    def board_edge(self) -> Clauses:
        """¬covers(m,c) ∨ ¬step(m,d), where c+d is off the board."""
        for covers, step in zip(self.covers, self.step, strict=True):
            for cell, here in covers.items():
                edges = [d for d in DIRECTIONS if d.ahead(cell) not in self.level.board.cells]
                yield from ([-here, -step[d]] for d in edges)

    def dead_cells(self) -> Clauses:
        """¬covers(m,c) ∨ ¬step(m,d), where c+d is dead."""
        for covers, step in zip(self.covers, self.step, strict=True):
            for cell, here in covers.items():
                walls = [d for d in DIRECTIONS if d.ahead(cell) in self.level.dead]
                yield from ([-here, -step[d]] for d in walls)

    def collisions(self) -> Clauses:
        """At most one covers'(m,c) for each c."""
        for cell in self.cells:
            yield from at_most_one([covers[cell] + self.stride for covers in self.covers])

    def push_contact(self) -> Clauses:
        """pushes(m,n) → ⋁c contact(m,n,c);  contact(m,n,c) → covers'(m,c) ∧ covers(n,c)."""
        for (m, n), pushes in self.pushes.items():
            yield [-pushes, *self.contact[m, n].values()]
            for cell, contact in self.contact[m, n].items():
                yield [-contact, self.covers[m][cell] + self.stride]
                yield [-contact, self.covers[n][cell]]
