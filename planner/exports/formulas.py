"""The unrolled formula in any encoding, and the plan in one of its models."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext

from planner.encodings.flow import FlowEncoding
from planner.encodings.frozen import FOR_ONE_HORIZON
from planner.encodings.goals import UnrolledTowards, open_ended
from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import AnyUnrolled, UnrolledFlow
from planner.methods.declaration import spelled
from planner.methods.plugins import users_faults
from planner.methods.sat.options import EncodingLike, any_encoding_named
from planner.puzzle.board import Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import IllegalMove, play, require_win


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
    plan = formula.plan_in(as_model(true, formula, turns), turns)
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


def as_model(true: set[int], formula: AnyUnrolled, turns: int) -> list[int]:
    return [v if v in true else -v for v in range(1, formula.variable_count(turns) + 1)]


def _require_arrival(level: Level, plan: Plan, targets: Mapping[int, Cell]) -> None:
    position = level.start
    for move in plan:
        position = play(level, position, move).after
    for m, cell in targets.items():
        if cell not in level.molecules[m].cells_at(position[m]):
            raise IllegalMove(f"the plan ends before molecule {level.ids[m]} is on {cell}")
