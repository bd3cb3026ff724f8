"""What an audit asks of a formula, in the variables of each kind of encoding."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from itertools import count

from planner.encodings.cnf import Clause, Literal, shifted
from planner.encodings.flow import FlowEncoding, Group, Placement
from planner.encodings.table import EncodingClass
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import Motion, UnrolledFlow
from planner.methods.progress import Progress
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move, Position

Outcomes = Mapping[Move | None, Position]  # of the moves from one position; None is an idle turn


class AuditedFormula(ABC):
    """A formula in a solver, which grows by a turn at a time."""

    is_free = False  # whether it may idle before the win, and move after it

    def __init__(self, start: Iterable[Clause], variable_count: int) -> None:
        self.solver = PySatWrapper("minisat22", Progress())
        self.solver.add(start)
        self._unused = count(variable_count + 1)

    def _switch_for(self, clauses: Iterable[Clause]) -> Literal:
        """A new variable. The clauses hold only while it is assumed."""
        switch = next(self._unused)
        self.solver.add([-switch, *clause] for clause in clauses)
        return switch

    @abstractmethod
    def add_turn(self, t: int) -> None: ...

    @abstractmethod
    def taking(self, t: int, before: Position, move: Move | None, after: Position) -> Clause:
        """Literals that fix turn t's choice, and all of the next position."""

    @abstractmethod
    def is_goal_met(self, t: int, position: Position) -> bool: ...

    @abstractmethod
    def has_plan_within(self, horizon: int) -> bool: ...

    @abstractmethod
    def has_other_turn(self, t: int, before: Position, legal: Outcomes) -> bool:
        """Whether it has a model with none of these. That is then the solver's model."""

    @abstractmethod
    def move_in_model(self, t: int, before: Position) -> Move | None: ...


class AuditedTurns(AuditedFormula):
    def __init__(self, level: Level, kind: type[TurnEncoding], turns: int) -> None:
        self._turn = kind(level)
        self._formula = Unrolled(self._turn)
        super().__init__(self._turn.start(), self._formula.variable_count(turns))

    def add_turn(self, t: int) -> None:
        self.solver.add(self._formula.turn_at(t))

    def taking(self, t: int, before: Position, move: Move | None, after: Position) -> Clause:
        turn = self._turn
        now = t * turn.stride
        then = now + turn.stride
        true = set(turn.literals(after))
        literals = [_literal(v + then, v in true) for v in range(1, turn.position_size + 1)]
        for id_, choices in zip(turn.level.ids, turn.choose, strict=True):
            literals += [_literal(v + now, move == (id_, d)) for d, v in choices.items()]
        return literals

    def is_goal_met(self, t: int, position: Position) -> bool:
        return not set(self._turn.goal()).isdisjoint(self._turn.literals(position))

    def has_plan_within(self, horizon: int) -> bool:
        return self.solver.solve([self._switch_for([self._formula.goal_at(horizon)])])

    def has_other_turn(self, t: int, before: Position, legal: Outcomes) -> bool:
        takings = (self.taking(t, before, move, after) for move, after in legal.items())
        return self.solver.solve([self._switch_for(map(_denial, takings))])

    def move_in_model(self, t: int, before: Position) -> Move | None:
        return self._turn.move_in(self.solver.model(), t)


class AuditedFlow(AuditedFormula):
    is_free = True

    def __init__(self, level: Level, kind: type[FlowEncoding], turns: int) -> None:
        self._formula = UnrolledFlow(level, kind)
        self._turn = self._formula.turn
        super().__init__(self._turn.start(), self._formula.variable_count(turns))

    def add_turn(self, t: int) -> None:
        self.solver.add(self._formula.turn_at(t))

    def taking(self, t: int, before: Position, move: Move | None, after: Position) -> Clause:
        """The literals of that turn, with every at'(k,p) as its meaning has it."""
        turn = self._turn
        placed = set(self._placements(after).values())
        absent = [-(at + (t + 1) * turn.stride) for p, at in turn.at.items() if p not in placed]
        return self._essentials(t, before, move, after) + absent

    def _essentials(self, t: int, before: Position, move: Move | None, after: Position) -> Clause:
        """The literals that a model has to get right. A false at(k,p) can only hinder it."""
        turn = self._turn
        old = self._placements(before)
        new = self._placements(after)
        leaving = {c for id_ in old if old[id_] != new[id_] for c in turn.cells[old[id_]]}
        covered = {c for placement in new.values() for c in turn.cells[placement]}
        literals = [_literal(v, c in leaving) for c, v in turn.leaves.items()]
        if move:
            _, least_cell = old[move.molecule]
            literals += [turn.heading[move.direction.name], turn.chosen[least_cell]]
        literals += [_literal(v + turn.stride, c in covered) for c, v in turn.occupied.items()]
        literals += [turn.at[placement] + turn.stride for placement in new.values()]
        return shifted([literals], t * turn.stride)[0]

    def is_goal_met(self, t: int, position: Position) -> bool:
        return self.solver.solve([self._switch_for_goal(t)])

    def has_plan_within(self, horizon: int) -> bool:
        goal = self._switch_for_goal(horizon)
        groups: set[Group] = set()
        while self.solver.solve([goal]):
            new = set(self._formula.unfounded_groups(self.solver.model(), horizon)) - groups
            if not new:
                return True
            groups |= new
            for t in range(horizon):
                self.solver.add(self._formula.loops_at(t, sorted(new)))
        return False

    def _switch_for_goal(self, horizon: int) -> Literal:
        turn = self._turn
        goals = (shifted(turn.goal(t, horizon), t * turn.stride) for t in range(horizon + 1))
        return self._switch_for(clause for goal in goals for clause in goal)

    def has_other_turn(self, t: int, before: Position, legal: Outcomes) -> bool:
        """Whether there is another model, even with the loop clauses that its models call for."""
        essentials = (self._essentials(t, before, move, after) for move, after in legal.items())
        switch = self._switch_for(map(_denial, essentials))
        groups: set[Group] = set()
        while self.solver.solve([switch]):
            motion = self._motion(t, before)
            new = set(self._formula.unfounded_in(motion)) - groups if motion else set()
            if not new:
                return True
            groups |= new
            self.solver.add(self._formula.loops_at(t, sorted(new)))
        return False

    def move_in_model(self, t: int, before: Position) -> Move | None:
        motion = self._motion(t, before)
        if motion is None or motion.chosen is None:
            return None
        return Move(motion.chosen, Direction[motion.direction])

    def _motion(self, t: int, before: Position) -> Motion | None:
        return self._formula.motion_at(t, self.solver.model(), self._placements(before))

    def _placements(self, position: Position) -> dict[int, Placement]:
        starts = zip(self._turn.starts.items(), position, strict=True)
        return {id_: (kind, p) for (id_, (kind, _)), p in starts}


def audited(level: Level, kind: EncodingClass, turns: int) -> AuditedFormula:
    """The formula to audit, with room for so many turns."""
    if issubclass(kind, FlowEncoding):
        return AuditedFlow(level, kind, turns)
    return AuditedTurns(level, kind, turns)


def _literal(variable: int, is_true: bool) -> Literal:
    return variable if is_true else -variable


def _denial(literals: Clause) -> Clause:
    return [-literal for literal in literals]
