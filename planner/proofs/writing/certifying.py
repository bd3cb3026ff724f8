"""Narrowing one level's interval. `Certifier.certify` is the loop."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf

from planner.encodings.frozen import STRICTER
from planner.methods.contract import Answer, Crash, Route
from planner.methods.progress import Progress
from planner.proofs.writing import layers
from planner.proofs.writing.bounds import CertifiedBounds
from planner.proofs.writing.conquering import CubeAndConquer
from planner.proofs.writing.cubes import Instance
from planner.proofs.writing.fragment_store import FragmentStore
from planner.proofs.writing.loops import Halted, TaskLoop, outcome_of
from planner.proofs.writing.options import AUTO, ProofOptions
from planner.proofs.writing.refutation import Satisfiable
from planner.proofs.writing.statistics import Statistics
from planner.proofs.writing.strategy import Strategy, UncertifiedBounds
from planner.puzzle.level import Level
from planner.puzzle.rules import IllegalMove, require_win
from planner.running.tasks import Task
from planner.solving.judging import judge
from planner.solving.monitor import RunOptions
from planner.solving.result import Result
from planner.solving.table import resolve
from planner.wording.stops import Stop


class Certifier:
    def __init__(
        self, name: str, bounds: CertifiedBounds, options: ProofOptions, timeout: float | None
    ) -> None:
        self.statistics = Statistics(name, timeout)
        self.folder = bounds.directory.folder
        self._bounds = bounds
        self._options = options
        self._strategy = Strategy(bounds, options, self.statistics)
        self._encoding = options.encoding_for(bounds.level, bounds.claim)
        self._fragments = FragmentStore(bounds.directory, bounds.level)

    def certify(self, capacity: Callable[[], int]) -> TaskLoop[None]:
        """Solve, certify the bound, publish, and go round again while the gap is too wide.

        `capacity` gives the number of tasks that the level could run at a time.
        """
        bounds = self._bounds
        strategy = self._strategy
        self._fragments.take_up(is_resumed=bounds.is_resumed)
        bounds.publish_plan(self._options.plan, Route.GIVEN)
        uncertified = UncertifiedBounds({bounds.published_lower: 0})
        if strategy.begins_with_a_list():
            yield from self._list_positions(uncertified, most=layers.CHEAP_POSITIONS)
        while bounds.lower < strategy.enough():
            if seconds := strategy.seconds_for_solving(uncertified):
                uncertified = yield from self._solve(seconds)
            bound = strategy.next_bound(uncertified, self._fragments.horizons(self._encoding))
            if bound <= bounds.lower:
                continue
            if strategy.suits_listing(uncertified):
                yield from self._list_positions(uncertified)
            else:
                yield from self._refute(int(bound) - 1, capacity())
            self._fragments.drop_outside(bounds.lower, bounds.upper)

    def show_bounds(self) -> None:
        self.statistics.show(self._bounds)

    def result(self, halted: Halted | None) -> Result:
        """The level's result, once none of its tasks runs any more."""
        bounds = self._bounds
        bounds.discard_draft()
        self._fragments.drop_outside(bounds.lower, bounds.upper)
        return self.statistics.result(bounds, halted or Halted(Stop.GAP))

    def _solve(self, seconds: float) -> TaskLoop[UncertifiedBounds]:
        bounds = self._bounds
        self.statistics.progress.activity = "solving"
        run_options = RunOptions(self._strategy.gap_for_solving(), timed=True, plan=bounds.plan)
        work = partial(_solve_from, bounds.level, int(bounds.lower), run_options)
        outcome = yield from outcome_of(Task("solving", work, seconds, travels=False))
        result = judge(bounds.level, "sat", outcome)
        if result.error:
            raise Halted(Stop.CRASH, Crash(result.error))
        bounds.publish_plan(result.best_plan, result.upper_bound_from)
        uncertified = UncertifiedBounds.of(result, outcome.progress)
        # If the level's time or the memory has run out, another try would get no further.
        ended_early = outcome.seconds < seconds
        if outcome.stopped and ended_early and not self._strategy.can_rise(uncertified):
            raise Halted(outcome.stopped)
        return uncertified

    def _list_positions(self, uncertified: UncertifiedBounds, most: float = inf) -> TaskLoop[None]:
        bounds = self._bounds
        self.statistics.progress.activity = "listing positions"
        limits = layers.ListingLimits(bounds.lower, self._strategy.seconds_for_a_new_try(), most)
        is_locked_in = uncertified.lower == inf and uncertified.route == Route.RELAXED
        work = partial(layers.write, bounds.level, limits, is_locked_in, bounds.new_draft())
        outcome = yield from outcome_of(Task("listing", work, travels=False))
        plan = outcome.progress.best_plan
        if outcome.value:
            bounds.publish_bound(outcome.value, plan, "search")
        bounds.publish_plan(plan, "search")
        if (
            outcome.stopped is Stop.MEMORY
            and self._options.kind == AUTO
            and uncertified.lower < inf
        ):
            self._strategy.may_list = False  # a refutation may fit
        elif outcome.stopped:
            raise Halted(outcome.stopped, outcome.error)

    def _refute(self, horizon: int, capacity: int) -> TaskLoop[None]:
        bounds = self._bounds
        groups = bounds.claim.groups if bounds.claim.encoding == self._encoding else ()
        instance = Instance(bounds.level, horizon, self._encoding, groups)
        splitting = self._strategy.splitting(capacity)
        cubes = CubeAndConquer(instance, self._fragments, self.statistics.progress, splitting)
        draft = bounds.new_draft()
        try:
            claim = yield from cubes.refute(self._options, draft)
        except Satisfiable as model:
            self._take_model(model)
        else:
            bounds.publish_bound(claim)

    def _take_model(self, model: Satisfiable) -> None:
        try:
            require_win(self._bounds.level, model.moves)
        except IllegalMove:
            if self._encoding not in STRICTER:
                raise Halted(Stop.CRASH, Crash("a model is no plan")) from None
            self.statistics.progress.log("a model is no plan, so the formula needs its ranks")
            self._encoding = STRICTER[self._encoding]
        else:
            self._bounds.publish_plan(model.moves, Route.UNROLLED)


def _solve_from(level: Level, lower: int, run_options: RunOptions, progress: Progress) -> Answer:
    """Run `sat`, without spending time on a horizon that is certified."""
    progress.lower_bound = lower
    return resolve("sat").run(level, progress, run_options)
