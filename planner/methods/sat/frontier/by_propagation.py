"""Listing the positions that lie one turn away with one call of unit propagation.

With a position assumed, the Horn clauses of `encodings/chains.py` imply stuck(m,d) for each illegal
move, and takes(m,n,d) for each molecule that a move takes along. A state has an *entry* for each
molecule, and a successor is that state with the entries of one chain stepped on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from planner.encodings.chains import ChainEncoding
from planner.encodings.cnf import scramble
from planner.encodings.frontier import FrontierEncoding, State
from planner.methods.progress import Progress
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.puzzle.board import DIRECTIONS, Direction
from planner.puzzle.level import Move

# A move, which is legal unless its stuck(m,d) is implied: the chosen molecule's entry, the
# direction, each value of an entry one step on, and its takes(m,n,d). It is a plain tuple, which
# Python unpacks faster than a named one, and that is the innermost loop.
_Candidate = tuple[int, Direction, dict[int, int], frozenset[int]]


class PropagationLister:
    """Lists successors by unit propagation. It blocks nothing, so it lists known positions too."""

    is_sluggish = False

    def __init__(
        self, encoding: FrontierEncoding, solver: str, progress: Progress, seed: int
    ) -> None:
        self.encoding = encoding
        self.progress = progress
        self._listed = 0
        self._seed = seed
        self._chains = chains = ChainEncoding(encoding.turn)
        order = encoding.molecule_order
        self._backend = PySatCore(solver, progress)
        progress.count(variables=chains.variable_count)
        self._moves: dict[int, _Candidate] = {}  # by stuck(m,d)
        self._entry_of: dict[int, int] = {}  # by takes(m,n,d): the entry of n
        for d in DIRECTIONS:
            step = encoding.stepping(d)
            for entry, m in enumerate(order):
                takes = {chains.takes[d][m, n]: i for i, n in enumerate(order) if n != m}
                self._entry_of |= takes
                self._moves[chains.stuck[d][m]] = entry, d, step, frozenset(takes)
        self._all_stuck = frozenset(self._moves)

    def successors(self, state: State) -> list[State]:
        implied = self._implied_by(state)
        list_them = self._after_any_set if self.encoding.turn.relaxed else self._after_moves
        found = list_them(state, implied)
        self._listed += len(found)
        if self.encoding.merges:
            found = list(map(sorted, found))
        return list(map(tuple, found))

    def moves_along(self, path: Sequence[State]) -> Iterator[Move]:
        """The moves, with the user's ids, that lead from the start through these states."""
        encoding = self.encoding
        labelled = encoding.labelled_start
        for state in path:
            implied = self._implied_by(labelled)
            legal = [self._moves[stuck] for stuck in self._all_stuck - implied]
            successors = self._after_moves(labelled, implied)
            index = [tuple(sorted(after)) for after in successors].index(state)
            labelled = successors[index]
            entry, direction, _, _ = legal[index]
            yield Move(encoding.turn.level.ids[encoding.molecule_order[entry]], direction)

    def block(self, states: Iterable[State]) -> None:
        pass

    def unblock_all(self) -> None:
        pass

    def count_work(self) -> None:
        self._backend.count_work()
        self.progress.count(successors=self._listed)
        self._listed = 0

    def _implied_by(self, state: Sequence[int]) -> set[int]:
        position = self.encoding.before(state)
        chains = self._chains
        if not chains.introduced.issuperset(position):
            new = [at for at in position if at not in chains.introduced]
            clauses = [clause for at in new for clause in chains.introduce(at)]
            scramble(clauses, self._seed)
            self._backend.add(clauses)
            self.progress.count(clauses=len(clauses))
        return set(self._backend.propagate(position) or ())

    def _after_moves(self, state: Sequence[int], implied: set[int]) -> list[list[int]]:
        found = []
        moves = self._moves
        entry_of = self._entry_of
        for stuck in self._all_stuck - implied:
            entry, _, step, takes = moves[stuck]
            after = list(state)
            after[entry] = step[after[entry]]
            for taken in takes & implied:
                other = entry_of[taken]
                after[other] = step[state[other]]
            found.append(after)
        return found

    def _after_any_set(self, state: Sequence[int], implied: set[int]) -> list[list[int]]:
        """The states after each set of molecules that can move together.

        A set that can move together is a union of chains.
        """
        # For each direction: the state after a set has moved, by that set's entries as bits.
        unions: dict[Direction, dict[int, list[int]]] = {}
        for stuck in self._all_stuck - implied:
            entry, direction, step, takes = self._moves[stuck]
            chain = [entry, *[self._entry_of[taken] for taken in takes & implied]]
            chain_bits = sum([1 << member for member in chain])
            sets = unions.setdefault(direction, {0: list(state)})
            for moved, before in list(sets.items()):
                if (moved | chain_bits) not in sets:
                    after = before.copy()
                    for member in chain:
                        after[member] = step[state[member]]
                    sets[moved | chain_bits] = after
        return [after for sets in unions.values() for moved, after in sets.items() if moved]
