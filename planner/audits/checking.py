"""Holding an encoding's formula against the rules: each turn of a walk, or a level's optimum."""

from __future__ import annotations

from dataclasses import dataclass

from planner.audits.formulas import AuditedFormula, Outcomes, audited
from planner.encodings.table import EncodingClass
from planner.puzzle.level import Level, Move, Plan, Position
from planner.puzzle.rules import IllegalMove, is_won, legal_turns, play
from planner.wording.phrases import counted


@dataclass(frozen=True)
class Fault:
    level: Level
    played: Plan  # from its start, before the turn at fault
    cause: str
    source: str | None = None  # the user's level in which it was found, before it was made smaller
    lost_plan: Plan = ()  # a shortest one, if the fault is that they are all lost

    @property
    def size(self) -> tuple[int, ...]:
        level = self.level
        covered = sum(len(molecule.cells) for molecule in level.molecules) + len(level.dead)
        turns = len(self.played) + len(self.lost_plan)
        return turns, len(level.molecules), covered, len(level.board.cells)


def first_fault(
    kind: EncodingClass, level: Level, walk: Plan, *, may_prune: bool = False
) -> Fault | None:
    """The first turn of a walk at which the models differ from the legal moves, if any.

    Raises IllegalMove if the walk cannot be played.
    """
    formula = audited(level, kind, len(walk) + 1)
    position = level.start
    for t in range(len(walk) + 1):
        if cause := _difference(formula, level, t, position, may_prune):
            return Fault(level, walk[:t], cause)
        if t < len(walk):
            if is_won(level, position):
                raise IllegalMove("the game is already won")
            after = play(level, position, walk[t]).after
            taking = formula.taking(t, position, walk[t], after)
            if may_prune and not formula.solver.solve(taking):
                return None
            formula.solver.add([each] for each in taking)
            position = after
    return None


def lost_optimum(kind: EncodingClass, level: Level, shortest: Plan) -> Fault | None:
    """A fault, if the formula has no plan as short as this one.

    It also tries a turn more, which a schedule may ask about first.
    """
    formula = audited(level, kind, len(shortest) + 1)
    for t in range(len(shortest) + 1):
        formula.add_turn(t)
        if (horizon := t + 1) >= len(shortest) and not formula.has_plan_within(horizon):
            lost = f"every plan within {counted(horizon, 'turn')} is lost"
            example = ", ".join(map(str, shortest))
            return Fault(level, (), f"{lost}, such as {example}", lost_plan=shortest)
    return None


def _difference(
    formula: AuditedFormula, level: Level, t: int, position: Position, may_prune: bool
) -> str | None:
    """Add turn t, and compare its models with the rules. From a win, it must be able to idle."""
    solver = formula.solver
    won = is_won(level, position)
    is_goal_met = formula.is_goal_met(t, position)
    if won and not is_goal_met and not may_prune:
        return "the goal is not met here, but the Virus is out"
    if is_goal_met and not won:
        return "the goal is met here, but the Virus is not out"
    formula.add_turn(t)
    idling: Outcomes = {None: position}
    moving: Outcomes = {each.move: each.after for each in legal_turns(level, position)}
    legal = idling if won else moving
    allowed = {**idling, **moving} if formula.is_free else legal
    needed = {} if may_prune else legal
    for move, after in needed.items():
        if not solver.solve(formula.taking(t, position, move, after)):
            lost = _lost_turn(move)
            return lost if solver.solve([]) else f"{lost}, and the formula has no model at all"
    if formula.has_other_turn(t, position, allowed):
        return _illegal_turn(level, position, formula.move_in_model(t, position))
    return None


def _lost_turn(move: Move | None) -> str:
    return f"the legal move {move} is lost" if move else "a win cannot be followed by idling"


def _illegal_turn(level: Level, position: Position, move: Move | None) -> str:
    if move is None:
        return "an illegal turn is allowed, in which no move is chosen"
    try:
        play(level, position, move)
    except IllegalMove as fault:
        return f"the illegal move {move} is allowed: {fault}"
    if is_won(level, position):
        return f"an illegal turn is allowed, {move} although the game is won"
    return f"an illegal turn is allowed, {move} with a wrong outcome: the wrong molecules move"
