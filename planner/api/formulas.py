"""The unrolled formula, for programs that bring their own solver."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.formats.levels import LevelLike, as_level
from planner.methods.sat.options import encoding_named
from planner.plugins import users_faults
from planner.puzzle.errors import InputError
from planner.puzzle.level import Plan
from planner.puzzle.rules import IllegalMove, require_win

EncodingLike = str | type[TurnEncoding]


class Formula:
    """Satisfiable if and only if the level has a plan of at most `horizon` turns."""

    def __init__(
        self, level: LevelLike, horizon: int, encoding: EncodingLike = "placements"
    ) -> None:
        if horizon < 0:
            raise InputError(f"the horizon is negative ({horizon})")
        self.level, self.horizon = as_level(level), horizon
        self.unrolled = unrolled(self.level, encoding)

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

    def decode(self, model: Iterable[int]) -> Plan:
        """The plan in a model, replayed. Raises InputError if it does not win."""
        return decode(self.unrolled, {literal for literal in model if literal > 0}, self.horizon)


def unrolled(level: LevelLike, encoding: EncodingLike) -> Unrolled:
    loaded = as_level(level)
    if not isinstance(encoding, str):
        return Unrolled(encoding(loaded))
    kind = encoding_named(encoding)
    with users_faults(encoding):
        turn = kind(loaded)
        _ = turn.clauses
    return Unrolled(turn)


def decode(formula: Unrolled, true: set[int], horizon: int | None = None) -> Plan:
    # Every turn has a true variable, which bounds the work that a stray large number can cause.
    turns = min((max(true, default=1) - 1) // formula.turn.stride, len(true))
    turns = turns if horizon is None else min(turns, horizon)
    model = [v if v in true else -v for v in range(1, formula.variable_count(turns) + 1)]
    plan = formula.plan_in(model, turns)
    try:
        require_win(formula.turn.level, plan)
    except IllegalMove as fault:
        raise InputError(f"this is no model of this level's formula: {fault}") from None
    return plan
