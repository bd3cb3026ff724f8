"""One turn of the game as clauses: the part that does not depend on how a position is written.

This is planning as satisfiability with a sequential encoding, which has one action in each step.
`inertia` gives the frame axioms. docs/encoding.md goes through an example, and names the sources.

Variables are numbered [position | turn | next position], so turn t is this same formula shifted
by t * stride. A prime marks the next position. m, n and k are molecules, d is a direction.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations
from math import inf
from typing import NamedTuple

from planner.encodings.cnf import Clause, Clauses, Literal, Variables, at_most_one
from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import distances
from planner.puzzle.level import Level, Move, Position

Family = Callable[[], Clauses]


class Fact(NamedTuple):
    """Something about a position that probing asks, such as "molecule m is at p"."""

    group: int  # facts about one molecule, or one set of twins, share it
    variables: tuple[Literal, ...]  # of a position: one for each twin
    cells: frozenset[Cell] = frozenset()


class TurnEncoding(ABC):
    """The clauses of one turn.

    Given a position, the models are its legal moves; from a won position, one idle turn.

    A *relaxed* turn leaves out who is chosen and who pushes whom: any set of molecules moves
    in one direction. That covers whatever the enzymes removed from a level could have done.
    """

    PRUNED = False  # whether its fixed formula leaves out what is not within reach yet
    # The techniques that stay right with these clauses, by the names of the methods' options.
    AIDS: Collection[str] = ()
    POSSIBLE_AIDS: Collection[str] = ("prune",)  # those that a subclass may list

    def __init_subclass__(cls) -> None:
        """Give a subclass only the aids that it lists itself.

        Aids are not inherited: one more clause can make any of them wrong.
        """
        cls.AIDS = vars(cls).get("AIDS", ())

    def __init__(
        self,
        level: Level,
        *,
        relaxed: bool = False,
        reach: float = inf,
        steps_to: list[dict[Cell, int]] | None = None,
    ) -> None:
        """Declare the variables.

        With a `reach`, the clauses hold only for that many turns from the start.

        With `steps_to`, each molecule keeps to those placements, given with the steps to each.
        """
        self.level = level
        self.relaxed = relaxed
        self.molecules = range(len(level.molecules))
        self.steps_to = steps_to or [distances(level, each, reach) for each in level.molecules]
        self.fits = [
            {least_cell: molecule.cells_at(least_cell) for least_cell in least_cells}
            for molecule, least_cells in zip(level.molecules, self.steps_to, strict=True)
        ]
        self.variables = Variables()
        self.earliest: dict[Literal, int] = {}  # the first turn at which a variable can be needed
        self.declare_position()
        self.position_size = len(self.variables)
        self.declare_turn()
        self.stride = len(self.variables)

    def declare_turn(self) -> None:
        new = self.variables.new
        ids = self.level.ids
        movers = () if self.relaxed else self.molecules
        self.won = new("won")
        self.choose = [{d: new("choose", ids[m], d.name) for d in DIRECTIONS} for m in movers]
        self.heading = {d: new("heading", d.name) for d in DIRECTIONS}
        self.moves = [new("moves", ids[m]) for m in self.molecules]
        self.step = [{d: new("step", ids[m], d.name) for d in DIRECTIONS} for m in self.molecules]
        self.declare_pushes()

    def declare_pushes(self) -> None:
        new = self.variables.new
        ids = self.level.ids
        movers = () if self.relaxed else self.molecules
        self.pushes = {(m, n): new("pushes", ids[m], ids[n]) for m, n in permutations(movers, 2)}
        self.earlier: dict[tuple[int, int], Literal] = {}
        for m, n in combinations(movers, 2):
            self.earlier[m, n] = new("earlier", ids[m], ids[n])
            self.earlier[n, m] = -self.earlier[m, n]

    def families(self) -> list[Family]:
        sliding: list[Family] = [
            self.shared_direction,
            self.motion,
            self.inertia,
            self.board_edge,
            self.dead_cells,
            self.collisions,
        ]
        if self.relaxed:
            return sliding
        pushing = [self.push_propagation, self.push_contact, self.push_acyclicity]
        return [self.move_choice, self.play_until_won, *sliding, *pushing]

    @cached_property
    def clauses(self) -> list[Clause]:
        return [list(clause) for family in self.families() for clause in family()]

    @cached_property
    def names(self) -> list[str]:
        """The names of the variables 1, 2, ..."""
        return list(map(self.variables.name, range(1, len(self.variables) + 1)))

    @cached_property
    def overhang(self) -> int:
        """The variables beyond one stride that a turn names: usually just the next position."""
        highest_variable = max(map(abs, chain.from_iterable(self.clauses)))
        return max(self.position_size, highest_variable - self.stride)

    def move_choice(self) -> Clauses:
        """choose(m,d) → step(m,d);  heading(d) → exactly one m has choose(m,d)."""
        for d in DIRECTIONS:
            choices = [self.choose[m][d] for m in self.molecules]
            yield [-self.heading[d], *choices]
            yield from at_most_one(choices)
            for m in self.molecules:
                yield [-self.choose[m][d], self.step[m][d]]

    def play_until_won(self) -> Clauses:
        """won ↔ goal;  won ↔ ¬⋁d heading(d).  Turns after the win idle: T means *at most* T."""
        yield [-self.won, *self.goal()]
        for out in self.goal():
            yield [-out, self.won]
        yield [self.won, *self.heading.values()]
        for heading in self.heading.values():
            yield [-self.won, -heading]

    def shared_direction(self) -> Clauses:
        """At most one heading(d);  step(m,d) ↔ moves(m) ∧ heading(d);  moves(m) → ⋁d step(m,d)."""
        yield from at_most_one(list(self.heading.values()))
        for moves, steps in zip(self.moves, self.step, strict=True):
            yield [-moves, *steps.values()]
            for d, step in steps.items():
                yield [-step, moves]
                yield [-step, self.heading[d]]
                yield [step, -moves, -self.heading[d]]

    def push_propagation(self) -> Clauses:
        """moves(n) → ⋁d choose(n,d) ∨ ⋁m pushes(m,n);  pushes(m,n) → moves(m) ∧ moves(n).

        That a bumped molecule has to move follows by unit propagation: `collisions` denies it
        its old place, and `inertia` then makes it move.
        """
        for n in self.molecules:
            pushers = [self.pushes[m, n] for m in self.molecules if m != n]
            yield [-self.moves[n], *self.choose[n].values(), *pushers]
        for (m, n), pushes in self.pushes.items():
            yield [-pushes, self.moves[m]]
            yield [-pushes, self.moves[n]]

    def push_acyclicity(self) -> Clauses:
        """pushes(m,n) → earlier(m,n), a total order: an interlocked pair cannot move itself.

        earlier(n,m) is ¬earlier(m,n), and a tournament without 3-cycles has no cycle at all.
        """
        earlier = self.earlier
        for pair, pushes in self.pushes.items():
            yield [-pushes, earlier[pair]]
        for m, n, k in combinations(self.molecules if self.pushes else (), 3):
            yield [earlier[m, n], earlier[n, k], earlier[k, m]]
            yield [earlier[n, m], earlier[k, n], earlier[m, k]]

    def start(self) -> Clauses:
        """One unit clause for each position variable."""
        true = set(self.literals(self.level.start))
        for variable in range(1, self.position_size + 1):
            yield [variable if variable in true else -variable]

    def move_in(self, model: Sequence[Literal], turn: int = 0) -> Move | None:
        """The move that a model plays in a turn, or None if that turn is idle."""
        offset = turn * self.stride - 1
        for molecule, choices in zip(self.level.molecules, self.choose, strict=True):
            for d, choice in choices.items():
                if model[offset + choice] > 0:
                    return Move(molecule.id, d)
        return None

    def on_cell(self, m: int, cell: Cell) -> Clause:
        """The clause "molecule m covers the cell". Only another goal than the exit needs it."""
        raise InputError(f"{type(self).__name__} needs a method on_cell for another goal")

    # What the aids ask of an encoding. One that has placements can answer more.

    def facts_to_probe(self, twins: list[list[int]]) -> list[Fact]:
        """The facts that probing asks about. Here, each is one variable of a position."""
        return [Fact(variable, (variable,)) for variable in range(1, self.position_size + 1)]

    def sortable_twins(self) -> list[list[int]]:
        """The groups of molecules that may be relabelled after each turn."""
        return []

    def placement_variables(self, m: int) -> dict[Cell, Literal]:
        """The variables at(m,p), by p."""
        raise NotImplementedError

    # What each way of writing a position has to give.

    @abstractmethod
    def declare_position(self) -> None:
        """Create the variables that describe one position."""

    @abstractmethod
    def literals(self, position: Position) -> list[Literal]:
        """The position variables that are true in a position."""

    @abstractmethod
    def goal(self) -> Clause:
        """The Virus covers the exit. If this clause is empty, it never can."""

    @abstractmethod
    def motion(self) -> Clauses:
        """A molecule that steps is one cell further on."""

    @abstractmethod
    def inertia(self) -> Clauses:
        """A molecule that does not move stays where it is."""

    @abstractmethod
    def board_edge(self) -> Clauses:
        """No step off the board."""

    @abstractmethod
    def dead_cells(self) -> Clauses:
        """No step onto a dead cell."""

    @abstractmethod
    def collisions(self) -> Clauses:
        """No two molecules share a cell in the next position."""

    @abstractmethod
    def push_contact(self) -> Clauses:
        """m pushes n only by entering a cell that n covered."""
