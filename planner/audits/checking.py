"""Following one walk through an encoding's formula, and holding each turn against the rules."""

from __future__ import annotations

from dataclasses import dataclass

from planner.encodings.cnf import Clause
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Progress
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.puzzle.level import Level, Move, Plan, Position
from planner.puzzle.rules import IllegalMove, is_won, legal_turns, play


@dataclass(frozen=True)
class Fault:
    level: Level
    played: Plan  # from its start, before the turn at fault
    cause: str
    source: str | None = None  # the user's level in which it was found, before it was made smaller

    @property
    def size(self) -> tuple[int, ...]:
        level = self.level
        covered = sum(len(molecule.cells) for molecule in level.molecules) + len(level.dead)
        return len(self.played), len(level.molecules), covered, len(level.board.cells)


def first_fault(kind: type[TurnEncoding], level: Level, walk: Plan) -> Fault | None:
    """Raises IllegalMove if the walk cannot be played."""
    formula = Unrolled(kind(level))
    solver = PySatWrapper("minisat22", Progress())
    position = level.start
    last_variable = formula.variable_count(len(walk) + 1)
    solver.add(formula.turn.start())
    for t in range(len(walk) + 1):
        solver.add(formula.turn_at(t))
        if cause := _difference(formula, solver, t, position, spare=last_variable + 1 + t):
            return Fault(level, walk[:t], cause)
        if t < len(walk):
            if is_won(level, position):
                raise IllegalMove("the game is already won")
            position = play(level, position, walk[t]).after
            solver.add([literal] for literal in _taking(formula, t, walk[t], position))
    return None


def _difference(
    formula: Unrolled, solver: PySatWrapper, t: int, position: Position, spare: int
) -> str | None:
    """Between the models of turn t and the rules. From a win, the one legal turn is to idle."""
    turn = formula.turn
    level = turn.level
    won = is_won(level, position)
    is_goal_met = not set(turn.goal()).isdisjoint(turn.literals(position))
    if won and not is_goal_met:
        return "the goal is not met here, but the Virus is out"
    if is_goal_met and not won:
        return "the goal is met here, but the Virus is not out"
    legal: dict[Move | None, Position] = {None: position}
    if not won:
        legal = {each.move: each.after for each in legal_turns(level, position)}
    takings = {move: _taking(formula, t, move, after) for move, after in legal.items()}
    for move, taking in takings.items():
        if not solver.solve(taking):
            lost = (
                f"the legal move {move} is lost" if move else "a win cannot be followed by idling"
            )
            return lost if solver.solve([]) else f"{lost}, and the formula has no model at all"
    # With the spare variable assumed, a model must take some other turn.
    solver.add([-spare, *[-literal for literal in taking]] for taking in takings.values())
    if solver.solve([spare]):
        return _illegal_turn(level, position, turn.move_in(solver.model(), t))
    solver.add([[-spare]])
    return None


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


def _taking(formula: Unrolled, t: int, move: Move | None, after: Position) -> Clause:
    """Literals that fix turn t's choice, and all of the next position."""
    turn = formula.turn
    now = t * turn.stride
    then = (t + 1) * turn.stride
    true = set(turn.literals(after))
    literals = [v + then if v in true else -(v + then) for v in range(1, turn.position_size + 1)]
    for id_, choices in zip(turn.level.ids, turn.choose, strict=True):
        literals += [v + now if move == (id_, d) else -(v + now) for d, v in choices.items()]
    return literals
