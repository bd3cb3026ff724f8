"""The default method: a portfolio of routes that share one lower bound and one best plan.

Tight boards have few positions and long plans, which suits the frontier. Open boards have many
positions and short plans, which suits an unrolled formula. So the frontier lists layers for as long
as they are narrow, and how fast they have grown decides its share of the work from then on. Bounds
come from clauses alone, and the plans of the other routes are replayed.
A route's module is imported when the route begins, since most levels never need it.
"""

from collections.abc import Callable
from math import inf
from typing import Annotated, NamedTuple

from planner.methods.contract import Answer, Route, Status
from planner.methods.declaration import Effects, declare, switched_off
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.methods.sat import options, tuning
from planner.methods.sat.backends.table import PACKAGES, PAUSING_DEFAULT
from planner.methods.sat.backends.work import work_in
from planner.methods.sat.frontier.listers import ListerFactory
from planner.methods.sat.frontier.search import Frontier
from planner.methods.sat.timesharing import RunningRoute, take_turns, until
from planner.puzzle.geometry import is_large, steps_to_exit
from planner.puzzle.level import Level


class PortfolioOptions(NamedTuple):
    bound: int
    unroll: bool
    prune: bool
    beam: bool
    parallel: bool
    solver: str
    seed: int


def _listing_solver(solver: str) -> str:
    return "minisat22" if solver == "auto" else solver


def _effects(level: Level, *, solver: str, unroll: bool, beam: bool, **_: object) -> Effects:
    effects = options.listing_effects(_listing_solver(solver))
    if beam:
        effects |= switched_off(["parallel"], "beam is on")
    if not unroll:
        return effects | switched_off(["prune"], "unroll is off")
    if not is_large(level):
        return effects | switched_off(["prune"], "the level is not large")
    return effects


@declare(packages=PACKAGES, check=options.require_pausing_or_auto, effects=_effects)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = "auto",
    symmetry: options.Symmetry = True,
    bound: options.Bound = 20_000,
    propagate: options.Propagate = True,
    unroll: Annotated[bool, "let unrolled formulas compete on wide levels"] = True,
    prune: Annotated[bool, "on large levels, prune those formulas by the slack"] = True,
    beam: Annotated[bool, "take plans from the method beam on wide levels"] = True,
    parallel: Annotated[bool, "without the beam, take plans from the method sat-parallel"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """Frontier, unrolling, relaxed levels and plan finders together; reports which answered.

    It lists positions while they are few. After that, several routes take turns on one core, and
    share a lower bound and a best plan. It suits any level, and can prove "unsolvable".
    """
    listers = ListerFactory(progress, _listing_solver(solver), symmetry, seed, propagate)
    if (distance := steps_to_exit(level)) is None:
        return Answer.locked_in()
    if not distance:
        return Answer.optimal((), Route.FRONTIER)
    progress.route = Route.RELAXED
    progress.rule_out(distance - 1)
    chosen = PortfolioOptions(bound, unroll, prune, beam, parallel, solver, seed)
    work = Portfolio(level, listers, chosen).solve()
    deadline = inf
    try:
        while True:
            next(work)  # one slice; the answer comes with StopIteration
            if progress.exceeds(level):
                deadline = min(deadline, work_in(progress.counts) + tuning.OVERTIME)
                if progress.best_plan or work_in(progress.counts) > deadline:
                    return Answer(Status.EXCEEDS_MAX_TURNS)
    except StopIteration as end:
        answer: Answer = end.value
        return answer


class Portfolio:
    def __init__(self, level: Level, listers: ListerFactory, chosen: PortfolioOptions) -> None:
        self.level = level
        self.listers = listers
        self.options = chosen
        self.progress = listers.progress
        self.routes: list[RunningRoute] = []

    def solve(self) -> Pausable[Answer | None]:
        chosen = self.options
        level = self.level
        late = tuning.HEAD_START
        # The frontier goes first, unless it would take long to set up.
        size = len(level.molecules) * len(level.open_cells)
        setup = tuning.FRONTIER_DELAY * (size - tuning.FRONTIER_FIRST_UP_TO)
        self._add(Route.FRONTIER, self._narrow_frontier(max(0, setup)), lambda: inf, setup)
        if chosen.unroll:
            self._add(Route.UNROLLED, self._unrolled(), lambda: 1, 0)
        if chosen.bound:
            self._add(Route.RELAXED, self._relaxed(), lambda: tuning.RELAXED_SHARE, late)
        # The flow encoding aims just below the best plan, so there a plan comes first.
        delay = -tuning.HEAD_START_FOR_PLANS if is_large(level) else late
        if chosen.beam:
            self._add(Route.BEAM, self._beam(), self._share_for_plans, delay)
        elif chosen.parallel:
            self._add(Route.PARALLEL, self._parallel(), self._share_for_plans, delay)
        return take_turns(self.routes, self.progress)

    def _add(
        self, name: Route, steps: Pausable[Answer | None], share: Callable[[], float], delay: float
    ) -> None:
        self.routes.append(RunningRoute(name, steps, share, charged=delay))

    def _share_for_plans(self) -> float:
        """The share of the route that only finds plans.

        A shorter plan is likelier the more turns lie strictly between the two bounds.
        """
        between = (self.progress.upper_bound or inf) - self.progress.lower_bound - 1
        least, most = tuning.SHARES_FOR_PLANS
        return min(most, max(least, tuning.SHARE_FOR_EACH_TURN * between))

    def _narrow_frontier(self, began_at: float) -> Pausable[Answer | None]:
        """List layers while they are narrow.

        Once one is wide, the frontier goes on as a route like the others.
        """
        frontier = Frontier(self.listers, self.listers.make(self.level))
        steps = frontier.search(0)
        if answer := (yield from until(lambda: _is_wide(frontier.layer_sizes), steps)):
            return answer
        name = Route.FRONTIER
        if self.options.bound:
            name = Route.BOUNDED_FRONTIER
            steps = Frontier(self.listers, frontier.lister).search(self.options.bound)
        growth = _growth(frontier.layer_sizes)
        share = (tuning.EVEN_GROWTH / growth) ** tuning.SHARE_STEEPNESS
        delay = tuning.HEAD_START if growth > tuning.OPEN_GROWTH else -tuning.HEAD_START
        self._add(name, steps, lambda: min(share, tuning.MOST_FRONTIER_SHARE), began_at + delay)
        return None

    def _unrolled(self) -> Pausable[Answer | None]:
        level = self.level
        progress = self.progress
        solver = PAUSING_DEFAULT if self.options.solver == "auto" else self.options.solver
        seed = self.options.seed
        if is_large(level):
            from planner.encodings.unrolled_flow import UnrolledFlow
            from planner.methods.sat.unrolling.flowing import FlowPlanner

            formula = UnrolledFlow(level, prune=self.options.prune, seed=seed)
            flow = FlowPlanner(formula, solver, progress)
            answer = yield from flow.solve(flow.skipping, alone=False)
        else:
            from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner

            probing = ProbingPlanner(level, progress, ProbingOptions(solver, seed=seed))
            answer = yield from probing.solve(alone=False)
        return None if answer.status is Status.EXCEEDS_MAX_TURNS else answer

    def _relaxed(self) -> Pausable[Answer | None]:
        from planner.methods.sat.frontier.relaxation import find_unsolvable_relaxation

        work = find_unsolvable_relaxation(self.level, self.listers)
        return (yield from until(lambda: self.progress.best_plan is not None, work))

    def _beam(self) -> Pausable[None]:
        from planner.methods.explicit.beam import Beam

        yield from Beam(self.level, self.progress, seed=self.options.seed).search()

    def _parallel(self) -> Pausable[None]:
        from planner.methods.sat.parallel.steps import plans

        yield from plans(self.level, self.progress, self.options.solver, self.options.seed)


def _growth(layer_sizes: list[int]) -> float:
    """The size of the last layer over that of the one before."""
    return layer_sizes[-1] / layer_sizes[-2] if len(layer_sizes) > 1 else 1


def _is_wide(layer_sizes: list[int]) -> bool:
    """Whether the next layer will be."""
    return bool(layer_sizes) and layer_sizes[-1] * _growth(layer_sizes) > tuning.WIDE_LAYER
