"""Listing the positions that lie one turn away with one call of unit propagation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from planner.encodings.chains import ChainEncoding
from planner.encodings.cnf import scramble
from planner.encodings.frontier import FrontierEncoding, State
from planner.methods.contract import Progress
from planner.methods.sat.backends import PySat
from planner.puzzle.board import DIRECTIONS, Direction
from planner.puzzle.level import Move


class Propagator:
    """An `Enumerator` that blocks nothing, so it lists known positions too."""

    is_sluggish = False

    def __init__(
        self, encoding: FrontierEncoding, solver: str, progress: Progress, seed: int
    ) -> None:
        self.encoding, self.progress, self._listed = encoding, progress, 0
        chains, order = ChainEncoding(encoding.turn), encoding.molecule_order
        scramble(chains.clauses, seed)
        self._backend = PySat(solver, progress)
        self._backend.add(chains.clauses)
        progress.count(variables=chains.variable_count, clauses=len(chains.clauses))
        # By stuck(m,d): m's entry in a state, d, and its takes(m,n,d), each with n's entry.
        self._moves: dict[int, tuple[int, Direction, dict[int, int], frozenset[int]]] = {}
        self._entry_of: dict[int, int] = {}
        for d in DIRECTIONS:
            step = encoding.stepping(d)
            for entry, m in enumerate(order):
                takes = {chains.takes[d][m, n]: i for i, n in enumerate(order) if n != m}
                self._entry_of |= takes
                self._moves[chains.stuck[d][m]] = entry, d, step, frozenset(takes)
        self._all_stuck = frozenset(self._moves)

    def successors(self, state: State) -> list[State]:
        implied = set(self._backend.propagate(self.encoding.before(state)) or ())
        list_them = self._after_any_set if self.encoding.turn.relaxed else self._after_moves
        found = list_them(state, implied)
        self._listed += len(found)
        return list(map(tuple, map(sorted, found) if self.encoding.merges else found))

    def moves_along(self, path: Sequence[State]) -> Iterator[Move]:
        """The moves, with the user's ids, that lead from the start through these states."""
        encoding = self.encoding
        labelled = encoding.labelled_start
        for state in path:
            implied = set(self._backend.propagate(encoding.before(labelled)) or ())
            legal = zip(
                self._all_stuck - implied, self._after_moves(labelled, implied), strict=True
            )
            stuck, labelled = next(each for each in legal if tuple(sorted(each[1])) == state)
            entry, direction, _, _ = self._moves[stuck]
            yield Move(encoding.turn.level.ids[encoding.molecule_order[entry]], direction)

    def block(self, states: Iterable[State]) -> None:
        pass

    def unblock_all(self) -> None:
        pass

    def count_work(self) -> None:
        self._backend.count_work()
        self.progress.count(successors=self._listed)
        self._listed = 0

    def _after_moves(self, state: Sequence[int], implied: set[int]) -> list[list[int]]:
        found, moves, entry_of = [], self._moves, self._entry_of
        for stuck in self._all_stuck - implied:
            entry, _, step, takes = moves[stuck]
            after = list(state)
            after[entry] = step[after[entry]]
            for taken in takes & implied:
                after[entry_of[taken]] = step[state[entry_of[taken]]]
            found.append(after)
        return found

    def _after_any_set(self, state: Sequence[int], implied: set[int]) -> list[list[int]]:
        """A set that can move together is a union of chains."""
        unions: dict[Direction, dict[int, list[int]]] = {}  # by the entries that move, as bits
        for stuck in self._all_stuck - implied:
            entry, direction, step, takes = self._moves[stuck]
            chain = [entry, *[self._entry_of[taken] for taken in takes & implied]]
            bits, sets = (
                sum([1 << i for i in chain]),
                unions.setdefault(direction, {0: list(state)}),
            )
            for moved, before in list(sets.items()):
                if moved | bits not in sets:
                    sets[moved | bits] = after = before.copy()
                    for i in chain:
                        after[i] = step[state[i]]
        return [after for sets in unions.values() for moved, after in sets.items() if moved]
