"""The unrolled formula, for programs that bring their own solver or their own question."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from planner.encodings.cnf import name_of
from planner.encodings.flow import FlowEncoding
from planner.encodings.unrolled_flow import UnrolledFlow
from planner.exports.formulas import as_model, plan_in_model, unrolled
from planner.formats.formulas.horizons import require_horizon
from planner.formats.levels import LevelLike, as_level
from planner.methods.sat.options import EncodingLike
from planner.puzzle.board import Cell, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan


class Formula:
    """The formula that is satisfiable exactly if a plan of at most `horizon` turns exists.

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
        """The name of each variable, such as choose(0,LEFT)@3."""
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
        whole = as_model({literal for literal in model if literal > 0}, formula, self.horizon)
        groups = formula.unfounded_groups(whole, self.horizon)
        return [clause for t in range(self.horizon) for clause in formula.loops_at(t, groups)]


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
