"""The textbook planner: unroll, solve, deepen, decode. This is planning as satisfiability.

The formula for a horizon T says "there is a plan of at most T turns". By default, T goes through
0, 1, 2 and so on. Each formula without a model rules its horizon out, and so the first model is a
shortest plan. examples/whole_planner.py is the same idea, with its clauses in the same file.
"""

from __future__ import annotations

from collections.abc import Callable

from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Answer
from planner.methods.deepening import Deepening
from planner.methods.sat.backends.interface import Backend


def solve(formula: Unrolled, new_solver: Callable[[], Backend], deepening: Deepening) -> Answer:
    """Give each horizon's whole formula to a new solver."""
    for horizon in deepening.horizons():  # deepen
        clauses = list(formula.formula(horizon))  # unroll
        deepening.progress.note_formula(formula.variable_count(horizon), len(clauses))
        solver = new_solver()
        solver.add(clauses)
        if solver.decide([]):  # solve
            deepening.record(horizon, formula.plan_in(solver.model(), horizon))  # decode
        else:
            deepening.record(horizon, None)
    return deepening.answer()


def solve_incrementally(formula: Unrolled, solver: Backend, deepening: Deepening) -> Answer:
    """Keep one solver, with all that it has learnt, and give it only the turns that it lacks.

    A clause cannot be taken back, so each horizon's goal holds only under an assumption.
    """
    solver.add(formula.turn.start())
    turns = 0
    size = formula.turn.position_size  # the start has a unit clause for each of those variables
    for horizon in deepening.horizons():
        while turns < horizon:
            clauses = formula.turn_at(turns)
            solver.add(clauses)
            size += len(clauses)
            turns += 1
        won = formula.won_at(horizon)
        solver.add([[-won, *formula.goal_at(horizon)]])
        deepening.progress.note_formula(formula.variable_count(turns), size + 1)
        if solver.decide([won]):
            deepening.record(horizon, formula.plan_in(solver.model(), horizon))
        else:
            solver.add([[-won]])  # now known, and a help at later horizons
            deepening.record(horizon, None)
    return deepening.answer()
