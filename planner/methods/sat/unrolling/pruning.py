"""Deepening on a large level, with a new formula for each horizon that its spare turns prune."""

from __future__ import annotations

from planner.encodings.pruned import Journey, PrunedFormula
from planner.methods.contract import Answer, Pausable, Progress, Route
from planner.methods.deepening import deepen
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.unrolling.horizon import has_model, load
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.puzzle.level import Level, Plan


class PrunedPlanner:
    def __init__(self, level: Level, progress: Progress, solver: str, seed: int = 0) -> None:
        self._level = level
        self._progress = progress
        self._solver = solver
        self._seed = seed
        self._distance = Journey(level).length
        self._unpruned = ProbingPlanner(level, progress, ProbingOptions(solver, seed=seed))

    def solve(self) -> Pausable[Answer]:
        self._progress.rule_out(self._distance - 1)
        return deepen(
            self.plan_within, self._level, self._progress, route=Route.UNROLLED, alone=False
        )

    def plan_within(self, horizon: int, *, ranks: bool = False) -> Pausable[Plan | None]:
        """Most horizons fall without the ranks. A model has to be found again with them."""
        if horizon - self._distance > tuning.MOST_SPARE_TURNS:
            return (yield from self._unpruned.plan_within(horizon))
        formula = PrunedFormula(self._level, horizon, ranks=ranks)
        backend = PySatCore(self._solver, self._progress)
        yield from load(formula, horizon, backend, self._seed)
        if not (yield from has_model(backend)):
            return None
        if formula.models_are_plans:
            return formula.plan_in(backend.model(), horizon)
        return (yield from self.plan_within(horizon, ranks=True))
