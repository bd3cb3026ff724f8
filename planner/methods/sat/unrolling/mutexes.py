"""The solver proves its own mutexes: pairs of facts that cannot yet hold together at a turn.

A planning graph derives such pairs by a fixed rule. Here each is *probed*
instead: the solver assumes both facts, and if it refutes that, their mutex becomes a lemma. A model
shows many pairs together at once, and those need no probe, now or at any later turn. Each lemma
follows from the formula, so it changes no answer.

Facts go by their index. A set of them is an integer with a bit for each, since the sets of pairs
are large and are intersected for every probe.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count

from planner.encodings.cnf import Clause
from planner.encodings.probed import ProbedFormula
from planner.encodings.timeline import FALSE
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.unrolling.witnesses import Witnesses


class MutexFinder:
    """Probes facts and pairs of them, and keeps the lemmas.

    A candidate stays open for the next turn for as long as it is refuted.
    """

    def __init__(
        self, formula: ProbedFormula, backend: PySatCore, witnesses: Witnesses | None = None
    ) -> None:
        self.formula = formula
        self.backend = backend
        self._witnesses = witnesses
        self.lemmas: list[Clause] = []  # in the order of their proofs
        self._facts = formula.facts
        self._open = _set_of(range(len(self._facts)))  # not yet seen in any model
        self._settled = [0] * len(self._facts)  # for each fact, those seen with it or given up on
        self._partners: dict[int, int] = {}
        start = set(formula.turn.literals(formula.turn.level.start))
        self._strike([i for i, fact in enumerate(self._facts) if start & set(fact.variables)])

    def probe(self) -> Iterator[bool]:
        """Probe turn after turn, a little at each step.

        Yields False while it waits for the formula to grow.
        """
        for t in count(1):
            while t >= self.formula.timeline.turns:
                yield False
            if self._witnesses:
                self._witnesses.advance(self._strike)
            self._turn = t
            self._literals = self.formula.facts_at(t)
            possible = _set_of(i for i, literal in enumerate(self._literals) if literal != FALSE)
            for i in _members(self._open & possible):
                if _has(self._open, i) and self._refutes(i):
                    possible &= ~_set_of([i])
                yield True
            for i in _members(possible):
                yield from self._probe_pairs(i, _from(i, possible))

    def _probe_pairs(self, i: int, others: int) -> Iterator[bool]:
        others &= self._partners_of(i) & ~self._settled[i]
        if not others:
            return
        literals = self._literals
        implied = set(self.backend.propagate([literals[i]]) or ())  # settles a third in one call
        for j in _members(others):
            if -literals[j] in implied:
                self._add([-literals[i], -literals[j]])
            elif not _has(self._settled[i], j):
                self._refutes(i, j)
                yield True

    def _refutes(self, *candidate: int) -> bool:
        assumptions = [self._literals[i] for i in candidate]
        satisfiable = self.backend.solve_within(tuning.PROBE_CONFLICTS, assumptions)
        if satisfiable:
            model = self.backend.model()
            self._strike([i for i, literal in enumerate(self._literals) if model[literal - 1] > 0])
            if self._witnesses:
                self._witnesses.follow(model, self._turn)
        elif satisfiable is None:
            self._strike(list(candidate))
        else:
            self._add([-literal for literal in assumptions])
        return satisfiable is False

    def _partners_of(self, i: int) -> int:
        """The facts that could stand beside it, as far as shapes go."""
        if i not in self._partners:
            group, variables, cells = self._facts[i]
            self._partners[i] = _set_of(
                j
                for j, other in enumerate(self._facts)
                if (other.group != group or len(variables) > 1) and cells.isdisjoint(other.cells)
            )
        return self._partners[i]

    def _strike(self, together: list[int]) -> bool:
        """Probe these facts, and their pairs, no more. Returns whether one was still open."""
        mask = _set_of(together)
        is_news = any(mask & ~self._settled[i] for i in together)
        self._open &= ~mask
        for i in together:
            self._settled[i] |= mask
        return is_news

    def _add(self, lemma: Clause) -> None:
        self.lemmas.append(lemma)
        self.backend.add([lemma])


def _set_of(indices: Iterable[int]) -> int:
    return sum(1 << index for index in indices)


def _has(facts: int, index: int) -> bool:
    return bool(facts >> index & 1)


def _from(index: int, facts: int) -> int:
    """The facts from the index on. The pairs of those before it have had their turn."""
    return facts >> index << index


def _members(facts: int) -> Iterator[int]:
    while facts:
        lowest_bit = facts & -facts
        yield lowest_bit.bit_length() - 1
        facts ^= lowest_bit
