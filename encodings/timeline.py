"""The unrolled formula, grown a turn at a time, without what cannot be true yet."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import call, itemgetter

from planner.encodings.cnf import Clause, Literal
from planner.encodings.turn import TurnEncoding

FALSE = 1  # the variable that stands for every one left out


class Timeline:
    """`variables[t][v]` is the solver's variable for the turn's variable v at turn t.

    With `prune`, a variable exists only from `turn.earliest` on. Before that it is FALSE, and the
    clauses that this satisfies are left out.
    """

    def __init__(self, turn: TurnEncoding, clauses: Iterable[Clause], *, prune: bool) -> None:
        self.turn, self.turns = turn, 0
        self.variables: list[list[Literal]] = []
        self.variable_count, self.clause_count = FALSE, 0
        stride, clauses = turn.stride, list(clauses)
        self._earliest = [turn.earliest.get(v, 0) if prune else 0 for v in range(stride + 1)]
        self._span = -(-max(map(abs, chain.from_iterable(clauses))) // stride)  # in turns
        # Indexed like a table: a clause with ¬v is needed once v can be true.
        since = [t - ahead for ahead in range(self._span) for t in self._earliest[1:]]
        since = [0] * (len(since) + 1) + since[::-1]
        # A getter of one item would not return a tuple.
        getters = [itemgetter(*c) if len(c) > 1 else itemgetter(*c or [0], 0) for c in clauses]
        needed = [max(get(since)) for get in getters]
        order = sorted(range(len(getters)), key=needed.__getitem__)
        self._getters, self._needed = [getters[i] for i in order], sorted(needed)

    def new_variable(self) -> Literal:
        self.variable_count += 1
        return self.variable_count

    def at(self, t: int) -> list[Literal]:
        while len(self.variables) <= t:
            now, new = len(self.variables), self.new_variable
            self.variables.append(
                [FALSE, *[new() if e <= now else FALSE for e in self._earliest[1:]]]
            )
        return self.variables[t]

    def start(self) -> list[Clause]:
        table = self._table(0)
        return [[-FALSE], *[[table[literal] for literal in clause] for clause in self.turn.start()]]

    def grow(self) -> Iterator[Sequence[Literal]]:
        """The clauses of one more turn."""
        table = self._table(self.turns)
        needed = self._getters[: bisect_right(self._needed, self.turns)]
        self.turns += 1
        self.clause_count += len(needed)
        return map(call, needed, repeat(table))

    def view(self, model: Sequence[Literal], t: int) -> list[Literal]:
        """What a model says of turn t, in the turn's own variables."""
        known = len(model)
        mine = enumerate(self.at(t)[1:], 1)
        return [v if theirs <= known and model[theirs - 1] > 0 else -v for v, theirs in mine]

    def _table(self, t: int) -> list[Literal]:
        """The solver's literal for each of the turn's. A negative one indexes from the end."""
        positive = [v for ahead in range(self._span) for v in self.at(t + ahead)[1:]]
        return [FALSE, *positive, *[-v for v in reversed(positive)]]
