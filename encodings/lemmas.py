"""The unrolled formula with lemmas from a relaxed level. Every plan satisfies them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, product

from planner.encodings.cnf import Clause, Clauses, Literal, shifted
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.puzzle.board import Cell


class WithDistanceLemmas(Unrolled):
    """The formula with lemmas from a relaxed level's positions and their turns to go."""

    def __init__(
        self,
        turn: TurnEncoding,
        positions: Iterable[tuple[dict[int, Cell], int]],
        least_horizon: int,
    ) -> None:
        super().__init__(turn)
        self._least_horizon = least_horizon
        self._at = [turn.placement_variables(m) for m in turn.molecules]
        at = dict(zip(turn.level.ids, self._at, strict=True))
        self._distance = {
            tuple(sorted(at[id_][p] for id_, p in position.items())): turns
            for position, turns in positions
        }
        self._nearest: dict[tuple[Literal, ...], int] = {}  # over the positions with a prefix
        for position, turns in sorted(self._distance.items(), key=lambda entry: entry[1]):
            for length in range(len(position) + 1):
                self._nearest.setdefault(position[:length], turns)
        self._farthest = max(self._distance.values())
        self._clauses = [*self.mutexes(), *self.winning_lasts()]

    def turn_at(self, t: int) -> list[Clause]:
        lemmas = shifted([*self._clauses, *self.turns_to_go(t)], t * self.turn.stride)
        return super().turn_at(t) + lemmas

    def mutexes(self) -> Clauses:
        """¬at(m,p) ∨ ¬at(n,q), for kept m and n that are never so placed in the relaxed level."""
        together = {pair for position in self._distance for pair in combinations(position, 2)}
        sample = set(next(iter(self._distance)))
        kept = [at.values() for at in self._at if sample & set(at.values())]
        for first, second in combinations(kept, 2):
            yield from ([-a, -b] for a, b in product(first, second) if (a, b) not in together)

    def turns_to_go(self, t: int) -> Clauses:
        """at(m,p) ∧ at(n,q) ∧ ... → not won k-1 turns later, if every relaxed position that
        begins with these placements is k turns or more from the exit."""
        idle_up_to = max(1, self._least_horizon - t)  # no horizon would violate these
        for prefix, turns in self._nearest.items():
            if turns > max(idle_up_to, self._nearest[prefix[:-1]]):
                won_too_soon = self.turn.won + (turns - 1) * self.turn.stride
                yield [*[-at for at in prefix], -won_too_soon]

    def winning_lasts(self) -> Clauses:
        """won → won', also for the turns beyond the horizon that `turns_to_go` mentions."""
        for ahead in range(self._farthest):
            won = self.turn.won + ahead * self.turn.stride
            yield [-won, won + self.turn.stride]
