"""The default method: a portfolio of routes that share one lower bound and one best plan.

Tight boards have few positions and long plans, which suits the frontier. Open boards have many
positions and short plans, which suits the unrolled formula. The frontier goes first, and is cheap
to abandon once a layer grows wide. Then two teams take turns until the bounds meet: the *bounders*
raise the lower bound, from clauses alone, and the *finders* look for plans, which are replayed.
A route's module is imported when the route begins, since most levels never need it.
"""

from math import inf
from typing import Annotated, NamedTuple

from planner.methods.contract import Answer, Pausable, Progress, Route, Status
from planner.methods.declaration import Effects, declare, switched_off
from planner.methods.sat import options, tuning
from planner.methods.sat.backends.table import PACKAGES, PAUSING_DEFAULT
from planner.methods.sat.backends.work import work_in
from planner.methods.sat.frontier.listers import ListerFactory
from planner.methods.sat.frontier.search import Frontier
from planner.methods.sat.timesharing import Contender, take_turns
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


def _effects(level: Level, *, solver: str, unroll: bool, **_: object) -> Effects:
    effects = options.listing_effects(_listing_solver(solver))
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
    prune: Annotated[bool, "on large levels, prune those formulas by the spare turns"] = True,
    beam: Annotated[bool, "take plans from the method beam on wide levels"] = True,
    parallel: Annotated[bool, "take plans from the method sat-parallel on wide levels"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """Frontier, unrolling, relaxed levels and plan finders together; reports which answered.

    It lists positions while they are few. After that, several routes take turns on one core, and
    share a lower bound and a best plan. It suits any level, and can prove "unsolvable".
    """
    listers = ListerFactory(progress, _listing_solver(solver), symmetry, seed, propagate)
    if steps_to_exit(level) is None:
        return Answer.locked_in()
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
        self.is_large = is_large(level)

    def solve(self) -> Pausable[Answer | None]:
        name = Route.BOUNDED_FRONTIER if self.options.bound else Route.FRONTIER
        share = self._frontier_share()
        frontier = Contender(name, self._frontier(), lambda: share)
        finders = Contender(None, self._finders(), self._finders_share)
        if self.is_large:
            is_open = True
            # The frontier's clauses grow with the cube of the molecules. It is charged for them
            # beforehand, so it begins only when the other routes have had their share.
            molecules = len(self.level.molecules)
            clauses = molecules**2 * (molecules + len(self.level.open_cells))
            frontier.charged = tuning.FRONTIER_WORK_PER_CLAUSE * clauses / share
        else:
            narrow = Frontier(self.listers, self.level)
            enumeration = narrow.search(0)
            if answer := (yield from self._until_wide(narrow, enumeration)):
                return answer
            if not self.options.bound:
                frontier.steps = enumeration  # without a bound, it goes on where it was
            is_open = narrow.depth < tuning.OPEN_WITHIN
            finders.charged = tuning.UNROLLING_HEAD_START
        bounders = Contender(None, self._bounders(frontier, is_open))
        return (yield from take_turns([bounders, finders], self.progress))

    def _until_wide(self, frontier: Frontier, steps: Pausable[Answer]) -> Pausable[Answer | None]:
        self.progress.route = Route.FRONTIER
        try:
            while not self._is_wide(frontier.widest_shelf):
                yield next(steps)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
        return None

    def _is_wide(self, positions: int) -> bool:
        for_this_depth = tuning.WIDE_PER_TURN * (self.progress.lower_bound + 1)
        return positions > min(tuning.WIDE_LAYER, for_this_depth)

    def _bounders(self, frontier: Contender, is_open: bool) -> Pausable[Answer | None]:
        routes = [frontier]
        if self.options.bound:
            from planner.methods.sat.frontier.relaxation import find_blockade

            work = find_blockade(self.level, self.listers)
            routes.append(Contender(Route.RELAXED, work, share=lambda: tuning.RELAXED_SHARE))
        if self.options.unroll:
            charged = -tuning.UNROLLING_HEAD_START if is_open else tuning.FRONTIER_HEAD_START
            routes.append(Contender(Route.UNROLLED, self._unrolled(), charged=charged))
        discount = tuning.LEADER_DISCOUNT
        return (yield from take_turns(routes, self.progress, leader_discount=discount))

    def _finders(self) -> Pausable[Answer | None]:
        routes = []
        if self.options.beam:
            routes.append(Contender(Route.BEAM, self._beam()))
        if self.options.parallel:
            delay = tuning.PARALLEL_DELAY if self.options.beam else 0
            routes.append(Contender(Route.PARALLEL, self._parallel(), charged=delay))
        return take_turns(routes, self.progress)

    def _frontier_share(self) -> float:
        covered = sum(len(molecule.cells) for molecule in self.level.molecules)
        is_roomy = len(self.level.open_cells) - covered > tuning.MOST_FREE_CELLS_IF_TIGHT
        if self.is_large and is_roomy:
            return tuning.FRONTIER_SHARE_IF_ROOMY
        return tuning.FRONTIER_SHARE

    def _finders_share(self) -> float:
        if not self.is_large:
            return tuning.FINDERS_SHARE
        progress = self.progress
        if progress.best_plan is None and work_in(progress.counts) < tuning.URGENT_UNTIL:
            return tuning.FINDERS_SHARE_IF_URGENT
        if progress.upper_bound == progress.lower_bound + 1:
            # The bounders' next horizon settles it either way.
            return tuning.FINDERS_SHARE_IF_LARGE / 2
        return tuning.FINDERS_SHARE_IF_LARGE

    def _frontier(self) -> Pausable[Answer]:
        return (yield from Frontier(self.listers, self.level).search(self.options.bound))

    def _unrolled(self) -> Pausable[Answer | None]:
        level = self.level
        progress = self.progress
        solver = PAUSING_DEFAULT if self.options.solver == "auto" else self.options.solver
        seed = self.options.seed
        if self.is_large and self.options.prune:
            from planner.methods.sat.unrolling.pruning import PrunedPlanner

            answer = yield from PrunedPlanner(level, progress, solver, seed).solve()
        else:
            from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner

            planner = ProbingPlanner(level, progress, ProbingOptions(solver, seed=seed))
            answer = yield from planner.solve(alone=False)
        return None if answer.status is Status.EXCEEDS_MAX_TURNS else answer

    def _beam(self) -> Pausable[Answer | None]:
        from planner.methods.explicit.beam import Beam

        yield from Beam(self.level, self.progress, seed=self.options.seed).search()
        if not self.is_large or self.progress.best_plan is not None:
            return None
        # The beam has run out of positions. That proves nothing here, but says that they are few.
        from planner.methods.sat.frontier.jams import is_jammed

        if is_jammed(self.level, self.progress, self.listers.solver):
            return Answer.exhausted(Route.FRONTIER)
        return None

    def _parallel(self) -> Pausable[None]:
        from planner.methods.sat.parallel.steps import plans

        work = plans(self.level, self.progress, self.options.solver, self.options.seed)
        # Once there is a plan, the beam improves it sooner.
        while not (self.options.beam and self.progress.best_plan):
            yield next(work)
