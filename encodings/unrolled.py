"""The turn repeated T times: "there is a plan of at most T turns"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, compress

from planner.encodings.cnf import Clause, Clauses, Literal, shifted
from planner.encodings.renaming import ClauseReader, clause_reader, renaming_table
from planner.encodings.turn import TurnEncoding
from planner.puzzle.level import Plan


class Unrolled:
    """start(0) ∧ turn(0) ∧ ... ∧ turn(T-1) ∧ goal(T)."""

    models_are_plans = True

    def __init__(self, turn: TurnEncoding) -> None:
        self.turn = turn
        self.level = turn.level

    def turn_at(self, t: int) -> list[Clause]:
        if self.turn.PRUNED:
            return self._pruned_turn_at(t)
        return shifted(self.turn.clauses, t * self.turn.stride)

    def goal_at(self, t: int) -> Clause:
        return [out + t * self.turn.stride for out in self.turn.goal()]

    def won_at(self, t: int) -> Literal:
        """Assuming this asks for goal(t), given the clause `¬won(t) ∨ goal(t)`."""
        return self.turn.won + t * self.turn.stride

    def formula(self, horizon: int) -> Clauses:
        return chain.from_iterable(self.parts(horizon))

    def parts(self, horizon: int) -> Iterator[list[Clause]]:
        """The start, each turn, and the goal."""
        yield list(self.turn.start())
        yield from map(self.turn_at, range(horizon))
        yield self._ending(horizon)

    def goal_clauses(self, horizon: int) -> list[Clause]:
        return [self.goal_at(horizon)]

    def variable_count(self, horizon: int) -> int:
        if horizon == 0:
            return self.turn.position_size
        return horizon * self.turn.stride + self.turn.overhang

    def clause_count(self, horizon: int) -> int:
        turns = sum(map(self._clause_count_at, range(horizon)))
        return self.turn.position_size + turns + len(self._ending(horizon))

    def names(self, horizon: int) -> Iterator[tuple[int, str]]:
        for variable in range(1, self.variable_count(horizon) + 1):
            t, index = divmod(variable - 1, self.turn.stride)
            yield variable, f"{self.turn.variables.name(index + 1)}@{t}"

    def plan_in(self, model: Sequence[Literal], horizon: int) -> Plan:
        """The moves up to the first idle turn, which follows the win."""
        plan = []
        for t in range(horizon):
            if (move := self.turn.move_in(model, t)) is None:
                break
            plan.append(move)
        return tuple(plan)

    def _ending(self, horizon: int) -> list[Clause]:
        """The goal's clauses. Not every reader takes an empty clause, so that becomes x ∧ ¬x."""
        contradiction = [[1], [-1]]
        goals = ([goal] if goal else contradiction for goal in self.goal_clauses(horizon))
        return list(chain.from_iterable(goals))

    def _pruned_turn_at(self, t: int) -> list[Clause]:
        """The clauses of turn t.

        A variable that cannot be true yet has only a unit clause there.
        """
        false, denied = self._too_early_at(t)
        offset = t * self.turn.stride
        variables = range(1, self.turn.stride + self.turn.overhang + 1)
        table = renaming_table([0 if v in false else v + offset for v in variables])
        unsatisfied = compress(self._readers, self._is_unsatisfied(false))
        shortened = [[*filter(None, read(table))] for read in unsatisfied]
        return shortened + [[-(v + offset)] for v in denied]

    def _clause_count_at(self, t: int) -> int:
        if not self.turn.PRUNED:
            return len(self.turn.clauses)
        false, denied = self._too_early_at(t)
        return sum(self._is_unsatisfied(false)) + len(denied)

    def _too_early_at(self, t: int) -> tuple[set[Literal], list[Literal]]:
        """The variables that are false at turn t, and those of them that this turn has to deny."""
        turn = self.turn
        too_early = [v for v, first in turn.earliest.items() if first > t]
        # Those of this turn's own position were denied by the turn before, or by the start.
        denied = [v for v in too_early if v > turn.position_size]
        for v in too_early:
            if v <= turn.position_size and turn.earliest[v] > t + 1:
                denied.append(v + turn.stride)  # it is too early in the next position as well
        return {*too_early, *denied}, denied

    def _is_unsatisfied(self, false: set[Literal]) -> Iterator[bool]:
        """Whether each clause of the turn is still unsatisfied when these variables are false."""
        satisfying = {-v for v in false}
        return map(satisfying.isdisjoint, self.turn.clauses)

    @cached_property
    def _readers(self) -> list[ClauseReader]:
        return list(map(clause_reader, self.turn.clauses))
