"""The placement encoding: at(m,p) says that molecule m has its least cell on cell p."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property, partial
from itertools import combinations, permutations

from planner.encodings.cnf import AtMostOne, Clause, Clauses, Literal
from planner.encodings.turn import Fact, Family, TurnEncoding
from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.geometry import interchangeable
from planner.puzzle.level import VIRUS, Position


class PlacementEncoding(TurnEncoding):
    AIDS: Collection[str] = ("prune", "twins", "simulate", "bound")
    POSSIBLE_AIDS = AIDS

    def declare_position(self) -> None:
        self.at = [
            {
                least_cell: self.variables.new("at", molecule.id, least_cell)
                for least_cell in placements
            }
            for molecule, placements in zip(self.level.molecules, self.fits, strict=True)
        ]
        for at, steps in zip(self.at, self.steps_to, strict=True):
            self.earliest.update(zip(at.values(), steps.values(), strict=True))
        self._overlaps: dict[tuple[int, int], list[tuple[Literal, list[Literal]]]] = {}

    def declare_turn(self) -> None:
        super().declare_turn()
        self.declare_counters()

    def declare_counters(self) -> None:
        self._at_most_one = [
            AtMostOne(len(at), partial(self._grid_variable, id_))
            for id_, at in zip(self.level.ids, self.at, strict=True)
        ]

    def _grid_variable(self, id_: int, line: str, index: int) -> Literal:
        return self.variables.new(line, id_, index)

    def families(self) -> list[Family]:
        return [*super().families(), self.one_placement]

    def literals(self, position: Position) -> list[Literal]:
        return [at[least_cell] for at, least_cell in zip(self.at, position, strict=True)]

    def goal(self) -> Clause:
        return self.on_cell(VIRUS, self.level.board.exit)

    def on_cell(self, m: int, cell: Cell) -> Clause:
        """⋁ at(m,p) over the placements p that cover the cell."""
        return [self.at[m][p] for p, cells in self.fits[m].items() if cell in cells]

    def one_placement(self) -> Clauses:
        """Exactly one at'(m,p) for each m.

        Each turn would inherit this from the last, but a solver is several times faster if told.
        """
        for at, at_most_one in zip(self.at, self._at_most_one, strict=True):
            placements = [here + self.stride for here in at.values()]
            yield placements
            yield from at_most_one.clauses(placements)

    def one_origin(self, spare: Iterator[Literal]) -> Clauses:
        """At most one at(m,p) for each m. For a turn on its own, which has none before it to say
        so; a position is then one assumption per molecule. `spare` gives unused variables."""
        for at in self.at:
            yield from AtMostOne(len(at), lambda *_: next(spare)).clauses(list(at.values()))

    def motion(self) -> Clauses:
        """step(m,d) → (at(m,p) ↔ at'(m,p+d)), and two implied clauses that propagate without d:

        at'(m,p) → at(m,p) ∨ ⋁d at(m,p-d);  at(m,p) → at'(m,p) ∨ ⋁d at'(m,p+d).
        """
        for at, step in zip(self.at, self.step, strict=True):
            for p, here in at.items():
                arrived = here + self.stride
                origins = [here]
                for d in DIRECTIONS:
                    if origin := at.get(d.behind(p)):
                        origins.append(origin)
                        yield [-step[d], -origin, arrived]
                        yield [-step[d], origin, -arrived]
                    else:
                        yield [-step[d], -arrived]
                yield [-arrived, *origins]
                yield [-here, *[neighbour + self.stride for neighbour in origins]]

    def inertia(self) -> Clauses:
        """¬moves(m) → (at(m,p) ↔ at'(m,p))."""
        for at, moves in zip(self.at, self.moves, strict=True):
            for here in at.values():
                yield [moves, -here, here + self.stride]
                yield [moves, here, -(here + self.stride)]

    def board_edge(self) -> Clauses:
        """¬at(m,p) ∨ ¬step(m,d), where m at p+d is not wholly on the board."""
        return (clause for clause, on_board in self._blocked_steps() if not on_board)

    def dead_cells(self) -> Clauses:
        """¬at(m,p) ∨ ¬step(m,d), where m at p+d covers a dead cell."""
        return (clause for clause, on_board in self._blocked_steps() if on_board)

    def collisions(self) -> Clauses:
        """¬at'(m,p) ∨ ¬at'(n,q), where m at p and n at q share a cell."""
        for m, n in combinations(self.molecules, 2):
            for here, rivals in self.overlaps(m, n):
                for rival in rivals:
                    yield [-(here + self.stride), -(rival + self.stride)]

    def push_contact(self) -> Clauses:
        """pushes(m,n) ∧ at(n,q) → ⋁ at'(m,p) over the p where m shares a cell with n at q."""
        for m, n in permutations(self.molecules, 2):
            for here, rivals in self.overlaps(n, m):
                yield [-self.pushes[m, n], -here, *[rival + self.stride for rival in rivals]]

    def telltale_steps(self) -> Clauses:
        """at(m,p) ∧ at'(m,p+d) → step(m,d).

        Implied, and no part of the plain formula. With it, unit propagation knows that the
        directions not taken lead nowhere, which helps wherever the position is given.
        """
        for at, step in zip(self.at, self.step, strict=True):
            for p, here in at.items():
                for d in DIRECTIONS:
                    if target := at.get(d.ahead(p)):
                        yield [-here, -(target + self.stride), step[d]]

    def facts_to_probe(self, twins: list[list[int]]) -> list[Fact]:
        """The facts "m is at p" or, for a group of twins, "one of them is at p"."""
        alone = [[m] for m in self._worth_aiding() if not any(m in group for group in twins)]
        return [
            Fact(group[0], tuple(self.at[m][p] for m in group), frozenset(cells))
            for group in [*twins, *alone]
            for p, cells in self.fits[group[0]].items()
        ]

    def sortable_twins(self) -> list[list[int]]:
        groups = interchangeable(self.fits)
        return [group for group in groups if len(group) > 1 and group[0] in self._worth_aiding()]

    def placement_variables(self, m: int) -> dict[Cell, Literal]:
        return self.at[m]

    def _worth_aiding(self) -> list[int]:
        """The Virus, and the enzymes of several cells.

        For an enzyme of one cell, the aids cost more than they save.
        """
        return [m for m in self.molecules if m == VIRUS or len(self.level.molecules[m].cells) > 1]

    def _blocked_steps(self) -> Iterator[tuple[Clause, bool]]:
        """A clause against each, and whether the step would at least stay on the board."""
        board = self.level.board.cells
        for molecule, at, step in zip(self.level.molecules, self.at, self.step, strict=True):
            for p, here in at.items():
                for d in DIRECTIONS:
                    if (target := d.ahead(p)) not in at:
                        yield [-here, -step[d]], board.issuperset(molecule.cells_at(target))

    def overlaps(self, m: int, n: int) -> list[tuple[Literal, list[Literal]]]:
        """Each placement of m, with the placements of n that it overlaps."""
        if (m, n) not in self._overlaps:
            covering = self._covering[n]
            self._overlaps[m, n] = [
                (self.at[m][p], sorted({at for cell in cells for at in covering.get(cell, ())}))
                for p, cells in self.fits[m].items()
            ]
        return self._overlaps[m, n]

    @cached_property
    def _covering(self) -> list[dict[Cell, list[Literal]]]:
        covering: list[dict[Cell, list[Literal]]] = [{} for _ in self.molecules]
        for m in self.molecules:
            for p, cells in self.fits[m].items():
                for cell in cells:
                    covering[m].setdefault(cell, []).append(self.at[m][p])
        return covering
