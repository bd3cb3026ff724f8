"""The default method: several routes that share one lower bound and one best plan.

Tight boards have few positions and long plans, which suits the frontier. Open boards have many
positions and short plans, which suits the unrolled formula. The frontier goes first, and is cheap
to abandon once a layer grows wide. Then two teams take turns until the bounds meet: the *provers*
raise the lower bound, from clauses alone, and the *finders* look for plans, which are replayed.
"""

from math import inf
from typing import Annotated, NamedTuple

from planner.encodings.geometry import is_large, steps_to_exit
from planner.methods.contract import Answer, Pausable, Progress, Status
from planner.methods.declaration import Effects, declare, switched_off
from planner.methods.sat import options
from planner.methods.sat.backends import PACKAGES, PAUSING_DEFAULT, work_in
from planner.methods.sat.enumeration import Lister
from planner.methods.sat.frontier import Frontier
from planner.methods.sat.sharing import Route, take_turns
from planner.puzzle.level import Level

WIDE_LAYER = 900  # positions, or
WIDE_PER_TURN = 60  # so many for each turn so far
OPEN_WITHIN = 6  # turns; a board that is wide so soon is likely to have a short plan
# Amounts of work, of which a second has some six million.
HEAD_START = 2_000_000  # for the unrolled formula on an open board
FRONTIER_HEAD_START = 4_000_000  # on any other
PARALLEL_DELAY = 10_000_000  # most levels have a plan from the beam by then
URGENT_UNTIL = 15_000_000  # on a large level, the first plan comes before all else for so long
OVERTIME = 15_000_000  # spent beyond the turn limit on showing that there is no plan at all
# Shares of the work, where the other routes have 1.
RELAXED_SHARE = 0.1
FINDERS_SHARE, FINDERS_SHARE_IF_LARGE, FINDERS_SHARE_IF_URGENT = 0.1, 0.5, 8


class Settings(NamedTuple):
    bound: int
    unroll: bool
    prune: bool
    beam: bool
    parallel: bool
    solver: str
    seed: int


def _listing_solver(solver: str) -> str:
    return "minisat22" if solver == "auto" else solver


def _effects(level: Level, *, solver: str, propagate: bool, unroll: bool, **_: object) -> Effects:
    effects = options.listing_effects(_listing_solver(solver), propagate)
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
    bound: options.Bound = 5000,
    propagate: options.Propagate = True,
    refresh: options.Refresh = True,
    warm: options.Warm = True,
    unroll: Annotated[bool, "let unrolled formulas compete on wide levels"] = True,
    prune: Annotated[bool, "on large levels, prune those formulas by the spare turns"] = True,
    beam: Annotated[bool, "take plans from the method beam on wide levels"] = True,
    parallel: Annotated[bool, "take plans from the method sat-parallel on wide levels"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """Frontier, unrolling, relaxed levels and plan finders together; reports which answered."""
    lister = Lister(progress, _listing_solver(solver), symmetry, refresh, warm, seed, propagate)
    if steps_to_exit(level) is None:
        return Answer(Status.UNSOLVABLE, route="relaxed")
    settings = Settings(bound, unroll, prune, beam, parallel, solver, seed)
    work, deadline = Portfolio(level, lister, settings).solve(), inf
    try:
        while True:
            next(work)
            if progress.exceeds(level):
                deadline = min(deadline, work_in(progress.counts) + OVERTIME)
                if progress.best_plan or work_in(progress.counts) > deadline:
                    return Answer(Status.EXCEEDS_MAX_TURNS)
    except StopIteration as end:
        answer: Answer = end.value
        return answer


class Portfolio:
    def __init__(self, level: Level, lister: Lister, settings: Settings) -> None:
        self.level, self.lister, self.settings = level, lister, settings
        self.progress, self.is_large = lister.progress, is_large(level)

    def solve(self) -> Pausable[Answer | None]:
        name = "bounded-frontier" if self.settings.bound else "frontier"
        frontier = Route(name, self._frontier())
        finders = Route(None, self._finders(), self._finders_share)
        if self.is_large:
            is_open = True
            # Its clauses grow with the cube of the molecules: not before the others spend as much.
            molecules = len(self.level.molecules)
            frontier.charged = 100 * molecules**2 * (molecules + len(self.level.open_cells))
        else:
            narrow = Frontier(self.lister, self.level)
            enumeration = narrow.search(0)
            if answer := (yield from self._until_wide(narrow, enumeration)):
                return answer
            if not self.settings.bound:
                frontier.steps = enumeration
            is_open = narrow.depth < OPEN_WITHIN
            finders.charged = HEAD_START
        provers = Route(None, self._provers(frontier, is_open))
        return (yield from take_turns([provers, finders], self.progress, leader_discount=1))

    def _until_wide(self, frontier: Frontier, steps: Pausable[Answer]) -> Pausable[Answer | None]:
        self.progress.route = "frontier"
        try:
            while not self._is_wide(frontier.widest_shelf):
                yield next(steps)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
        return None

    def _is_wide(self, positions: int) -> bool:
        return positions > min(WIDE_LAYER, WIDE_PER_TURN * (self.progress.lower_bound + 1))

    def _provers(self, frontier: Route, is_open: bool) -> Pausable[Answer | None]:
        routes = [frontier]
        if self.settings.bound:
            from planner.methods.sat.relaxation import refute

            routes.append(Route("relaxed", refute(self.level, self.lister), lambda: RELAXED_SHARE))
        if self.settings.unroll:
            charged = -HEAD_START if is_open else FRONTIER_HEAD_START
            routes.append(Route("unrolled", self._unrolled(), charged=charged))
        return (yield from take_turns(routes, self.progress))

    def _finders(self) -> Pausable[Answer | None]:
        routes = []
        if self.settings.beam:
            routes.append(Route("beam", self._beam()))
        if self.settings.parallel:
            delay = PARALLEL_DELAY if self.settings.beam else 0
            routes.append(Route("parallel", self._parallel(), charged=delay))
        return take_turns(routes, self.progress)

    def _finders_share(self) -> float:
        if not self.is_large:
            return FINDERS_SHARE
        progress = self.progress
        if progress.best_plan is None and work_in(progress.counts) < URGENT_UNTIL:
            return FINDERS_SHARE_IF_URGENT
        if progress.upper_bound == progress.lower_bound + 1:
            return FINDERS_SHARE_IF_LARGE / 2  # the provers' next horizon settles it either way
        return FINDERS_SHARE_IF_LARGE

    def _frontier(self) -> Pausable[Answer]:
        return (yield from Frontier(self.lister, self.level).search(self.settings.bound))

    def _unrolled(self) -> Pausable[Answer | None]:
        level, progress = self.level, self.progress
        solver, seed = self.settings.solver, self.settings.seed
        solver = PAUSING_DEFAULT if solver == "auto" else solver
        if self.is_large and self.settings.prune:
            from planner.methods.sat.refuting import Refuter

            answer = yield from Refuter(level, progress, solver, seed).solve()
        else:
            from planner.methods.sat import probing

            prover = probing.Probing(level, progress, probing.Settings(solver, seed=seed))
            answer = yield from prover.solve(alone=False)
        return None if answer.status is Status.EXCEEDS_MAX_TURNS else answer

    def _beam(self) -> Pausable[None]:
        from planner.methods.explicit.beam import Beam

        yield from Beam(self.level, self.progress, seed=self.settings.seed).search()

    def _parallel(self) -> Pausable[None]:
        from planner.methods.sat.parallel import plans

        work = plans(self.level, self.progress, self.settings.solver, self.settings.seed)
        while not (self.settings.beam and self.progress.best_plan):  # which it improves sooner
            yield next(work)
