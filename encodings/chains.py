"""Every move from one position at once, as Horn clauses.

With the position assumed, unit propagation alone finds their least model, and a least model has no
cycle that supports itself: exactly the push chains. So this needs no order and no search.

On a full board, most placements are never reached. So a placement gets its clauses only when a
position first has it, and those name only placements that have come before.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import count, permutations, product

from planner.encodings.cnf import Clauses, Literal
from planner.encodings.placements import PlacementEncoding
from planner.puzzle.board import DIRECTIONS, Cell, Direction


class ChainEncoding:
    """The Horn clauses of a position's moves.

    stuck(m,d): that move is illegal. takes(m,n,d): it takes n along.
    """

    def __init__(self, turn: PlacementEncoding) -> None:
        self.turn = turn
        unused = count(turn.position_size + 1)
        pairs = list(permutations(turn.molecules, 2))
        self.stuck = {d: [next(unused) for _ in turn.molecules] for d in DIRECTIONS}
        self.takes = {d: {pair: next(unused) for pair in pairs} for d in DIRECTIONS}
        self.variable_count = next(unused) - 1
        self._meaning = {at: (m, p) for m in turn.molecules for p, at in turn.at[m].items()}
        self.introduced: set[Literal] = set()  # the at(m,p) that have their clauses
        self._covering: defaultdict[Cell, list[Literal]] = defaultdict(list)  # those, by cell
        # For each direction, those that would cover each cell after a step.
        self._entering = {d: defaultdict[Cell, list[Literal]](list) for d in DIRECTIONS}
        self._chained: set[Literal] = set()  # the takes(m,n,d) that have their clauses

    def introduce(self, here: Literal) -> Clauses:
        """The clauses of one more at(m,p). If m does not fit at p+d:  at(m,p) → stuck(m,d)."""
        m, p = self._meaning[here]
        fits = self.turn.fits[m]
        overlapping = {other for cell in fits[p] for other in self._covering[cell]}
        for d, entering in self._entering.items():
            entered = fits.get(d.ahead(p), ())
            if not entered:
                yield [-here, self.stuck[d][m]]
            bumped = {other for cell in entered for other in self._covering[cell]} - overlapping
            pushers = {other for cell in fits[p] for other in entering[cell]} - overlapping
            yield from self.bumps(d, [*product([here], bumped), *product(pushers, [here])])
            for cell in entered:
                entering[cell].append(here)
        self.introduced.add(here)
        for cell in fits[p]:
            self._covering[cell].append(here)

    def bumps(self, d: Direction, pairs: list[tuple[Literal, Literal]]) -> Clauses:
        """at(m,p) ∧ at(n,q) → takes(m,n,d), where m overlaps n at p+d but not at p."""
        for pusher, bumped in pairs:
            m, _ = self._meaning[pusher]
            n, _ = self._meaning[bumped]
            if takes := self.takes[d].get((m, n)):  # unless both are of one molecule
                yield [-pusher, -bumped, takes]
                if takes not in self._chained:
                    self._chained.add(takes)
                    yield from self.chains(m, n, d)

    def chains(self, m: int, n: int, d: Direction) -> Clauses:
        """takes(m,n,d) ∧ stuck(n,d) → stuck(m,d);  takes(k,m,d) ∧ takes(m,n,d) → takes(k,n,d)."""
        takes = self.takes[d]
        yield [-takes[m, n], -self.stuck[d][n], self.stuck[d][m]]
        for k in self.turn.molecules:
            if k not in (m, n):
                yield [-takes[k, m], -takes[m, n], takes[k, n]]
