"""Deepening the flow encoding, with a new solver for each horizon and loop clauses on demand.

This is how ASSAT solves answer set programs: solve without the loop formulas, add those that the
model breaks, and solve again. The groups that one horizon has needed are kept for the next.
"""

from collections.abc import Sequence
from typing import Annotated

from planner.encodings.cnf import Literal
from planner.encodings.unrolled_flow import Section, UnrolledFlow
from planner.methods.contract import Answer, Crash, Route
from planner.methods.declaration import declare
from planner.methods.deepening import Deepening
from planner.methods.pausing import Pausable, finish
from planner.methods.progress import Progress
from planner.methods.sat import options
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.backends.table import PACKAGES, PAUSING_DEFAULT, require_backend
from planner.methods.sat.backends.work import work_in
from planner.methods.sat.unrolling.slices import deepen, has_model, load
from planner.methods.schedules import Schedule, ScheduleName, schedule_named
from planner.puzzle.geometry import steps_to_exit
from planner.puzzle.level import Level, Plan


def _check(*, solver: str, encoding: options.EncodingLike, schedule: str, **_: object) -> None:
    require_backend(solver, pausing=True)
    options.flow_encoding_named(encoding)
    schedule_named(schedule)


@declare(packages=PACKAGES, check=_check)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = PAUSING_DEFAULT,
    encoding: Annotated[options.EncodingLike, "flow, or a .py file with a subclass"] = "flow",
    schedule: ScheduleName = "linear",
    prune: Annotated[bool, "leave out placements that there is no time to use"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """The flow encoding, which is about cells more than molecules, deepened until a plan appears.

    Its formulas are small, so it suits large boards with short plans. It cannot prove "unsolvable".
    """
    formula = UnrolledFlow(level, options.flow_encoding_named(encoding), prune=prune, seed=seed)
    return finish(FlowPlanner(formula, solver, progress).solve(schedule_named(schedule)))


class FlowPlanner:
    def __init__(self, formula: UnrolledFlow, solver: str, progress: Progress) -> None:
        self._formula = formula
        self._solver = solver
        self._progress = progress
        self._was_easy = True  # whether the last horizon took less to solve than to load

    def solve(self, schedule: Schedule, *, alone: bool = True) -> Pausable[Answer]:
        level = self._formula.level
        progress = self._progress
        if (distance := steps_to_exit(level)) is None:
            return Answer.locked_in()
        progress.rule_out(distance - 1)
        deepening = Deepening(level, progress, schedule, route=Route.UNROLLED, alone=alone)
        return (yield from deepen(deepening, self.plan_within))

    def skipping(self, lower_bound: int, upper_bound: int | None) -> int:
        """A schedule that goes straight to one turn below the best plan, if that skips just one
        horizon and the last was easy. Each turn costs several times the one before."""
        is_near = self._progress.upper_bound == lower_bound + 2
        return lower_bound + 1 if is_near and self._was_easy else lower_bound

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        formula = self._formula
        backend = PySatCore(self._solver, self._progress)
        clauses = yield from load(formula.parts(horizon), formula.variable_count(horizon), backend)
        self._was_easy = False
        while (yield from has_model(backend)):
            model = backend.model()
            if not add_loop_clauses(formula, model, horizon, backend):
                return formula.plan_in(model, horizon)
        self._was_easy = backend.work() < work_in({"clauses": clauses})
        return None


def add_loop_clauses(
    formula: UnrolledFlow, model: Sequence[Literal], horizon: int, backend: PySatCore
) -> list[Section]:
    """Forbid the groups that move without cause in a model. There are none if it is a plan."""
    groups = formula.unfounded_groups(model, horizon)
    if not groups:
        return []
    if set(groups).intersection(formula.groups):
        raise Crash("a molecule moves unchosen and unpushed, despite its loop clauses")
    formula.groups += groups
    backend.progress.count(groups=len(groups))
    sections = [Section("loop", t, formula.loops_at(t, groups)) for t in range(horizon)]
    for section in sections:
        backend.add(section.clauses)
    return sections
