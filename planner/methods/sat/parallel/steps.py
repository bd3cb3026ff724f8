"""Planning with parallel steps, for a short plan on a board too large and full for a shortest one.

A few steps hold many turns, so a model is easy to find. It is put into a sequence of turns, which
windows then shorten. Each molecule keeps within a radius, so "unsatisfiable" proves nothing here.
"""

from collections.abc import Iterator
from itertools import count
from typing import Annotated

from planner.encodings.cnf import Literal
from planner.encodings.parallel import ParallelEncoding
from planner.encodings.pruned import DistanceBounds
from planner.encodings.timeline import Timeline
from planner.methods.contract import Answer, Route
from planner.methods.declaration import declare
from planner.methods.improving import until_stalled
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.methods.sat import options, tuning
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.methods.sat.backends.table import PACKAGES, PAUSING_DEFAULT
from planner.methods.sat.backends.work import work_in
from planner.methods.sat.parallel.confined import ConfinedFormula
from planner.methods.sat.parallel.ordering import as_turns
from planner.methods.sat.parallel.windows import Windows
from planner.methods.sat.unrolling.slices import has_model
from planner.puzzle.geometry import distances, steps_to_exit
from planner.puzzle.level import Level, Plan

STEP_SOLVER = "cadical195"  # unless another is asked for


@declare(packages=PACKAGES, check=options.require_pausing_or_auto)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = "auto",
    windows: Annotated[bool, "shorten each plan, a run of its moves at a time"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """Steps in which many molecules move, for a short plan; it need not be shortest.

    It suits large, full boards, and proves only that the Virus must walk its own distance. Without
    a time limit or a gap, it ends when it stops finding shorter plans.
    """
    if (distance := steps_to_exit(level)) is None:
        return Answer.locked_in()
    if not distance:
        return Answer.optimal(())
    progress.rule_out(distance - 1)
    work = plans(level, progress, solver, seed, windows)
    return until_stalled(work, level, progress, work_in, tuning.PARALLEL_PATIENCE)


def plans(
    level: Level, progress: Progress, solver: str, seed: int, shorten: bool = True
) -> Pausable[None]:
    """Report plans from ever larger formulas and, once there is one, from other seeds too."""
    step_solver = STEP_SOLVER if solver == "auto" else solver
    windows = Windows(level, progress, PAUSING_DEFAULT if solver == "auto" else solver)
    least_size = 0
    for attempt in count():
        progress.route = Route.PARALLEL
        if not progress.best_plan:
            least_size = attempt
        more_seed, extra_size = divmod(attempt - least_size, tuning.VARIED_SIZES)
        size = least_size + extra_size
        plan = yield from confined_plan(level, progress, size, step_solver, seed + more_seed)
        if plan:
            plan = progress.found(plan)
            progress.route = Route.WINDOWS
            if shorten:
                yield from windows.shorten(plan)


def confined_plan(
    level: Level, progress: Progress, size: int, solver: str = STEP_SOLVER, seed: int = 0
) -> Pausable[Plan | None]:
    """Look for a plan. The radius, the horizon and the conflicts grow with `size`, from 0 up."""
    bounds = DistanceBounds(level)
    radius = min(tuning.FIRST_RADIUS + size, tuning.LARGEST_RADIUS)
    horizon = bounds.distance + tuning.FIRST_SLACK + size * tuning.MORE_SLACK
    near_the_start = [distances(level, enzyme, radius) for enzyme in level.molecules[1:]]
    step = ParallelEncoding(level, steps_to=[bounds.corridor(horizon), *near_the_start])
    backend = PySatWrapper(solver, progress)
    # Step by step from the start, and standing still unless forced: the solver then moves little
    # more than it must. Left to itself, it stirs the whole board and takes many times as long.
    backend.decide_in_order()
    formula = ConfinedFormula(step, bounds, horizon, backend, seed)
    yield from formula.load()
    backend.prefer([-moving for moving in _movements(step, formula.timeline)])
    conflicts = tuning.FIRST_CONFLICTS + size * tuning.MORE_CONFLICTS
    if not (yield from has_model(backend, conflicts)):
        return None
    return as_turns(level, map(step.directions_in, formula.views()))


def _movements(step: ParallelEncoding, timeline: Timeline) -> Iterator[Literal]:
    variables = [*step.moves, *[each for steps in step.step for each in steps.values()]]
    return (timeline.at(t)[variable] for t in range(timeline.turns) for variable in variables)
