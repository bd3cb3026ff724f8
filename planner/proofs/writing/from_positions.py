"""A DRAT refutation from the reachable positions, for levels too deep for a solver to refute.

From the last turn back to the first, one lemma for each position reachable by then: it does not
occur at that turn. The lemma follows by a case split on the move, as each move leads to a position
refuted at the next turn. The split is found once for each position and shifted in time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pysat.solvers import Solver

from planner.encodings.cnf import Clause, Clauses, Literal
from planner.encodings.placements import PlacementEncoding
from planner.methods.progress import Progress
from planner.puzzle.level import Position


class _NegatedCube(NamedTuple):
    """The lemma that one position does not occur.

    A position is a *cube*: a conjunction of literals.
    """

    depth: int  # the first turn at which it could
    cases: list[Clause]  # the lemmas that lead up to it
    lemma: Clause


def write_proof(
    turn: PlacementEncoding,
    depths: dict[Position, int],
    horizon: int,
    path: Path,
    progress: Progress,
) -> None:
    """Write the DRAT proof.

    `depths` holds every position reachable within the horizon, none of them a win.
    """
    splitter = CaseSplitter(turn)
    negated_cubes = []
    for position, depth in depths.items():
        cube = turn.literals(position)
        cases = list(splitter.cases(cube)) if depth < horizon else []
        negated_cubes.append(_NegatedCube(depth, cases, [-at for at in cube]))
    negated_cubes.sort(key=lambda negated: negated.lemma)
    with path.open("w", encoding="ascii", newline="") as file:
        for t in reversed(range(horizon + 1)):
            is_last = t == horizon  # there, the goal alone denies every position
            lemmas = [] if is_last else list(splitter.shared)
            for negated in negated_cubes:
                if negated.depth <= t:
                    lemmas += [negated.lemma] if is_last else [*negated.cases, negated.lemma]
            file.writelines(_lines(lemmas, t * turn.stride, 2 * turn.stride))
            progress.count(proof_steps=len(lemmas))
        file.write("0\n")


class CaseSplitter:
    """Finds lemmas after which unit propagation takes a position to a conflict or a successor."""

    def __init__(self, turn: PlacementEncoding) -> None:
        self.turn = turn
        self.shared: list[Clause] = []  # lemmas about any turn, each one implied by those before
        self._next_position = {at + turn.stride for placed in turn.at for at in placed.values()}
        self._choices = [choice for choices in turn.choose for choice in choices.values()]
        self._splits = [*self._choices, *turn.moves, *turn.pushes.values()]
        self._solver = Solver(name="minisat22")
        # The solver does not report what units imply, so they are made to hang on an assumption.
        self._units = 2 * turn.stride + 1
        for clause in [*turn.clauses, *turn.one_origin(count(self._units + 1))]:
            self._add(clause)
        for clause in turn.telltale_steps():
            self._share(clause)

    def cases(self, cube: list[Literal]) -> Clauses:
        """Lemmas that make "not this cube" follow by unit propagation."""
        open_cube = list(cube)
        while (implied := self._propagate(open_cube)) is not None:
            if len(implied & self._next_position) == len(self.turn.at):
                return
            split = next(v for v in self._splits if v not in implied and -v not in implied)
            if self._propagate([*cube, split]) is None:
                self._share([-literal for literal in self._shrunk([*cube, split])])
            else:
                # A choice denies the choices before it by itself, so its lemma can be shorter.
                branch = [*cube, split] if split in self._choices else [*open_cube, split]
                yield from self.cases(branch)
                yield [-literal for literal in reversed(branch)]
                open_cube.append(-split)

    def _shrunk(self, conflict: list[Literal]) -> list[Literal]:
        """Leave out the molecules that play no part, so that the lemma serves many positions."""
        for literal in conflict[:-1]:
            rest = [other for other in conflict if other != literal]
            if self._propagate(rest) is None:
                conflict = rest
        return conflict

    def _propagate(self, cube: list[Literal]) -> set[Literal] | None:
        is_consistent, implied = self._solver.propagate([self._units, *cube])
        return set(implied) if is_consistent else None

    def _share(self, clause: Clause) -> None:
        self.shared.append(clause)
        self._add(clause)

    def _add(self, clause: Clause) -> None:
        self._solver.add_clause(clause if len(clause) > 1 else [*clause, -self._units])


def _lines(clauses: Iterable[Clause], offset: int, variables: int) -> Iterator[str]:
    """The clauses as text, shifted by the offset.

    Each literal is formatted once, since a proof repeats them all.
    """
    words = {}
    for v in range(1, variables + 1):
        words[v] = f"{v + offset} "
        words[-v] = f"-{v + offset} "
    return ("".join(map(words.__getitem__, clause)) + "0\n" for clause in clauses)
