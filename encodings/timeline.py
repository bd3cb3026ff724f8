"""The unrolled formula, grown a turn at a time, without what cannot be true yet.

A molecule that is five steps from a placement cannot be there before turn 5. Until then, that
placement needs no variable, and a clause that denies it is satisfied already. This is the
reachability analysis of a planning graph, done for each molecule alone.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import ceil

from planner.encodings.cnf import Clause, Literal
from planner.encodings.renaming import clause_reader, literal_table, renaming_table
from planner.encodings.turn import TurnEncoding

FALSE = 1  # the solver's variable that stands for every one left out


class Timeline:
    """The formula so far, with the solver's own numbering of its variables.

    `variables[t][v]` is the solver's variable for the turn's variable v at turn t.

    With `prune`, a variable exists only from `turn.earliest` on. Before that it is FALSE, and the
    clauses that this satisfies are left out.
    """

    def __init__(self, turn: TurnEncoding, clauses: Iterable[Clause], *, prune: bool) -> None:
        self.turn = turn
        self.turns = 0  # that it has grown to
        self.variables: list[list[Literal]] = []
        self.variable_count = FALSE
        self.clause_count = 0
        earliest = turn.earliest if prune else {}
        self._earliest = [earliest.get(v, 0) for v in range(1, turn.stride + 1)]
        clauses = list(clauses)
        highest_variable = max(map(abs, chain.from_iterable(clauses)))
        self._span = ceil(highest_variable / turn.stride)  # the turns that one clause can name
        self._sort_by_first_need(clauses)

    def new_variable(self) -> Literal:
        self.variable_count += 1
        return self.variable_count

    def at(self, t: int) -> list[Literal]:
        while len(self.variables) <= t:
            now = len(self.variables)
            row = [self.new_variable() if first <= now else FALSE for first in self._earliest]
            self.variables.append([FALSE, *row])  # there is no variable 0
        return self.variables[t]

    def start(self) -> list[Clause]:
        renamed = self._renaming_at(0)
        units = [[renamed[literal] for literal in clause] for clause in self.turn.start()]
        return [[-FALSE], *units]

    def grow(self) -> Iterator[Sequence[Literal]]:
        """The clauses of one more turn."""
        renamed = self._renaming_at(self.turns)
        needed = bisect_right(self._first_needs, self.turns)
        self.turns += 1
        self.clause_count += needed
        return (read(renamed) for read in self._readers[:needed])

    def view(self, model: Sequence[Literal], t: int) -> list[Literal]:
        """What a model says of turn t, in the turn's own variables."""
        known = len(model)  # a solver has no value for a variable that no clause names
        pairs = enumerate(self.at(t)[1:], 1)
        return [v if theirs <= known and model[theirs - 1] > 0 else -v for v, theirs in pairs]

    def _sort_by_first_need(self, clauses: list[Clause]) -> None:
        """Order the clauses by the turn at which they are first needed.

        A clause is needed from the turn at which all the variables that it negates exist.
        """
        exists_from = [first - ahead for ahead in range(self._span) for first in self._earliest]
        waits_until = literal_table(positive=[0] * len(exists_from), negative=exists_from)
        readers = list(map(clause_reader, clauses))
        first_needs = [max(read(waits_until) or [0]) for read in readers]
        order = sorted(range(len(readers)), key=first_needs.__getitem__)
        self._readers = [readers[index] for index in order]
        self._first_needs = sorted(first_needs)

    def _renaming_at(self, t: int) -> list[Literal]:
        """The solver's literal for each of the turn's."""
        return renaming_table([v for ahead in range(self._span) for v in self.at(t + ahead)[1:]])
