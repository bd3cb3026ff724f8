"""Deepening on a large level, with a new formula for each horizon that its spare turns prune."""

from __future__ import annotations

from planner.encodings.compact import CompactEncoding
from planner.encodings.pruned import Journey, UnrankedEncoding
from planner.methods.contract import Answer, Pausable, Progress, Route
from planner.methods.deepening import deepen
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.unrolling.horizon import HorizonFormula
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.puzzle.geometry import can_interlock
from planner.puzzle.level import Level, Plan


class PrunedPlanner:
    def __init__(self, level: Level, progress: Progress, solver: str, seed: int = 0) -> None:
        self._level = level
        self._progress = progress
        self._solver = solver
        self._seed = seed
        self._journey = Journey(level)
        self._unpruned = ProbingPlanner(level, progress, ProbingOptions(solver, seed=seed))
        # Most horizons fall without the ranks. A model has to be found again with them.
        self._encodings: list[type[CompactEncoding]] = [UnrankedEncoding]
        if any(can_interlock(molecule.shape) for molecule in level.molecules):
            self._encodings.append(CompactEncoding)

    def solve(self) -> Pausable[Answer]:
        self._progress.rule_out(self._journey.length - 1)
        return deepen(
            self.plan_within, self._level, self._progress, route=Route.UNROLLED, alone=False
        )

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        if horizon - self._journey.length > tuning.MOST_SPARE_TURNS:
            return (yield from self._unpruned.plan_within(horizon))
        usable = self._journey.usable_placements(horizon)
        for encoding in self._encodings:
            turn = encoding(self._level, steps_to=usable)
            backend = PySatCore(self._solver, self._progress)
            formula = HorizonFormula(turn, self._journey, horizon, backend, self._seed)
            yield from formula.load()
            if not (yield from formula.solve()):
                return None
        return formula.plan()
