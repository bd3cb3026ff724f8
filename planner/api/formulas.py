"""The unrolled formula, for programs that bring their own solver or their own question."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from planner.encodings.cnf import name_of
from planner.encodings.flow import FlowEncoding
from planner.encodings.frozen import FOR_ONE_HORIZON
from planner.encodings.goals import UnrolledTowards, open_ended
from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import AnyUnrolled, UnrolledFlow
from planner.formats.formulas.horizons import require_horizon
from planner.formats.levels import LevelLike, as_level
from planner.methods.declaration import spelled
from planner.methods.plugins import users_faults
from planner.methods.sat.options import EncodingLike, any_encoding_named
from planner.puzzle.board import Cell, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import IllegalMove, play, require_win


class Formula:
    """Satisfiable if and only if the level has a plan of at most `horizon` turns.

    A `goal` such as {3: (2, 1)} asks that the molecules with those ids end on those cells, and the
    exit is then a cell like any other. With an empty one, the goal is yours to add to `cnf`.
    The encodings "flow" and "pruned" have a model for every such plan, but may have others too.
    """

    def __init__(
        self,
        level: LevelLike,
        horizon: int,
        encoding: EncodingLike = "placements",
        *,
        goal: Mapping[int, Cell] | None = None,
    ) -> None:
        require_horizon(horizon)
        self.level = as_level(level)
        self.horizon = horizon
        self._targets = None if goal is None else _by_index(self.level, goal)
        self.unrolled = unrolled(self.level, encoding, horizon, self._targets)

    @cached_property
    def cnf(self) -> Any:
        """A `pysat.formula.CNF`."""
        from pysat.formula import CNF

        cnf = CNF(from_clauses=list(self.unrolled.formula(self.horizon)), by_ref=True)
        cnf.nv = self.unrolled.variable_count(self.horizon)
        return cnf

    @cached_property
    def names(self) -> dict[int, str]:
        """For each variable, a name such as choose(0,LEFT)@3."""
        return dict(self.unrolled.names(self.horizon))

    def variable(self, predicate: str, *arguments: object, turn: int) -> int:
        """The one named predicate(arguments)@turn, as in `variable("moves", 3, turn=0)`.

        Molecules go by their ids. A position has a turn up to the horizon, and a move one below it.
        """
        encoding = self.unrolled.turn
        plain = [each.name if isinstance(each, Direction) else each for each in arguments]
        name = name_of(predicate, plain)
        if not (first := self._first_turns_variables.get(name)):
            examples = {each.partition("(")[0]: each for each in reversed(encoding.names)}
            similar = examples.get(predicate) or ", ".join(sorted(examples.values()))
            raise InputError(f"this level has no variable {name}; it has others such as {similar}")
        last_turn = self.horizon if first <= encoding.position_size else self.horizon - 1
        if turn not in range(last_turn + 1):
            turns = f"turns 0 to {last_turn}" if last_turn >= 0 else "no turn at horizon 0"
            raise InputError(f"{name} exists for {turns}, not {turn!r}")
        return first + turn * encoding.stride

    @cached_property
    def _first_turns_variables(self) -> dict[str, int]:
        return {name: variable for variable, name in enumerate(self.unrolled.turn.names, 1)}

    @cached_property
    def projection(self) -> list[int]:
        """The variables for each turn's move. Two models are one plan if they agree on these."""
        turn = self.unrolled.turn
        if isinstance(turn, FlowEncoding):
            choices = [*turn.heading.values(), *turn.chosen.values()]
        else:
            choices = [choice for by_direction in turn.choose for choice in by_direction.values()]
        return [choice + t * turn.stride for t in range(self.horizon) for choice in choices]

    def decode(self, model: Iterable[int]) -> Plan:
        """The plan in a model, replayed. Raises InputError if it does not reach the goal."""
        true = {literal for literal in model if literal > 0}
        return plan_in_model(self.unrolled, true, self.horizon, self._targets)

    def loop_clauses(self, model: Iterable[int]) -> list[list[int]]:
        """Clauses to add if a model of a flow formula is no plan. They hold in every plan."""
        formula = self.unrolled
        if not isinstance(formula, UnrolledFlow):
            return []
        whole = _as_model({literal for literal in model if literal > 0}, formula, self.horizon)
        groups = formula.unfounded_groups(whole, self.horizon)
        return [clause for t in range(self.horizon) for clause in formula.loops_at(t, groups)]


def unrolled(
    level: Level,
    encoding: EncodingLike,
    horizon: int | None,
    targets: Mapping[int, Cell] | None = None,
) -> AnyUnrolled:
    if isinstance(encoding, str) and encoding in FOR_ONE_HORIZON and targets is None:
        if horizon is None:
            cause = f"the encoding {encoding} differs for each horizon"
            raise InputError(f"{cause}, so it needs --horizon")
        return FOR_ONE_HORIZON[encoding](level, horizon)
    kind = any_encoding_named(encoding)
    # A fault in a file becomes a message. In a class, it is the calling program's exception.
    faults = nullcontext() if isinstance(encoding, type) else users_faults(spelled(encoding))
    if issubclass(kind, FlowEncoding):
        if targets is not None:
            raise InputError("a flow encoding knows no enzyme's id, so its only goal is the exit")
        with faults:
            flow = UnrolledFlow(level, kind)
            flow.clause_count(0)  # a fault in its start or its goal would show only later
        return flow
    with faults:
        turn = (kind if targets is None else open_ended(kind))(level)
        _ = turn.clauses  # they are made on first use, which is where a fault would show
    return Unrolled(turn) if targets is None else UnrolledTowards(turn, targets)


def plan_in_model(
    formula: AnyUnrolled,
    true: set[int],
    horizon: int | None = None,
    targets: Mapping[int, Cell] | None = None,
) -> Plan:
    # Every turn has a true variable, which bounds the work that a stray large number can cause.
    turns_named = (max(true, default=1) - 1) // formula.turn.stride
    turns = min(turns_named, len(true))
    if horizon is not None:
        turns = min(turns, horizon)
    plan = formula.plan_in(_as_model(true, formula, turns), turns)
    try:
        if targets is None:
            require_win(formula.level, plan)
        else:
            _require_arrival(formula.level, plan, targets)
    except IllegalMove as fault:
        if not formula.models_are_plans:
            cure = "every model of pruned-ranked is one"
            raise InputError(f"this is no plan: {fault}; {cure}") from None
        raise InputError(f"this is no model of this level's formula: {fault}") from None
    return plan


def _as_model(true: set[int], formula: AnyUnrolled, turns: int) -> list[int]:
    return [v if v in true else -v for v in range(1, formula.variable_count(turns) + 1)]


def _by_index(level: Level, goal: Mapping[int, Cell]) -> dict[int, Cell]:
    if not isinstance(goal, Mapping):
        raise InputError(f"a goal gives cells by molecule, as in {{3: (2, 1)}}, not {goal!r}")
    targets = {}
    for id_, given in goal.items():
        cell = tuple(given) if isinstance(given, list) else given
        if id_ not in level.ids:
            raise InputError(f"the goal names molecule {id_!r}, which the level does not have")
        if cell not in level.open_cells:
            raise InputError(f"the goal of molecule {id_}, {cell!r}, is no open cell of the board")
        targets[level.ids.index(id_)] = cell
    return targets


def _require_arrival(level: Level, plan: Plan, targets: Mapping[int, Cell]) -> None:
    position = level.start
    for move in plan:
        position = play(level, position, move).after
    for m, cell in targets.items():
        if cell not in level.molecules[m].cells_at(position[m]):
            raise IllegalMove(f"the plan ends before molecule {level.ids[m]} is on {cell}")
