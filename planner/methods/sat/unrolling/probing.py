"""One unrolled formula, deepened, in which the solver proves mutexes for each turn.

On a tight board the textbook planner learns the same dead ends again at every turn. Here the solver
alternates between two jobs: it works on the goal for a while, and then it probes (`mutexes.py`).
Probing gets a budget from the work that the goal has cost, so an easy level never pays for it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import Annotated, NamedTuple

from planner.encodings.cnf import Clause
from planner.encodings.probed import ProbedFormula
from planner.encodings.turn import TurnEncoding
from planner.methods.contract import Answer, Route
from planner.methods.declaration import Effect, Effects, declare, switched_off
from planner.methods.deepening import Deepening
from planner.methods.pausing import Pausable, finish
from planner.methods.progress import Progress
from planner.methods.sat import options, tuning
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.backends.table import PACKAGES, PAUSING_DEFAULT, require_backend
from planner.methods.sat.unrolling.mutexes import MutexFinder
from planner.methods.sat.unrolling.slices import deepen
from planner.methods.sat.unrolling.witnesses import Witnesses
from planner.puzzle.geometry import is_large, steps_to_exit
from planner.puzzle.level import Level, Plan

AIDS = ("prune", "twins", "simulate")
SMALL_LEVEL_AIDS = ("twins", "simulate")  # quadratic in the molecules


def _check(*, solver: str, encoding: options.EncodingLike, **_: object) -> None:
    require_backend(solver, pausing=True)
    if encoding != "auto":
        options.encoding_named(encoding)


def _effects(level: Level, *, encoding: options.EncodingLike, probe: bool, **_: object) -> Effects:
    chosen = _encoding_for(level, encoding)
    effects = {"encoding": Effect(str(chosen))} if encoding == "auto" else {}
    if not probe:
        effects |= switched_off(["ration", "simulate"], "probe is off")
    return effects | _idle_aids(level, options.encoding_named(chosen))


def _encoding_for(level: Level, encoding: options.EncodingLike) -> options.EncodingLike:
    """The encoding that "auto" stands for.

    Clauses about pairs of molecules propagate well, but on a large level they are too many.
    """
    if encoding != "auto":
        return encoding
    return "compact" if is_large(level) else "placements"


def _idle_aids(level: Level, kind: type[TurnEncoding]) -> Effects:
    idle = switched_off(SMALL_LEVEL_AIDS, "the level is large") if is_large(level) else {}
    refused = [aid for aid in AIDS if aid not in kind.AIDS]
    return idle | switched_off(refused, "the encoding does not list it in its AIDS")


@declare(packages=PACKAGES, check=_check, effects=_effects)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = PAUSING_DEFAULT,
    encoding: Annotated[
        options.EncodingLike, f"auto (by size), {options.TURN_ENCODING_NAMES}"
    ] = "auto",
    probe: Annotated[bool, "prove mutexes, and add them as lemmas"] = True,
    ration: Annotated[bool, "probe only as far as the goal proves hard"] = True,
    prune: Annotated[bool, "leave out placements that are too far away to reach yet"] = True,
    twins: Annotated[bool, "relabel enzymes of one shape in order after each turn"] = True,
    simulate: Annotated[bool, "spare probes by playing on from their models"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """One unrolled formula, in which the solver proves its own mutexes for each turn.

    A mutex says that two placements cannot yet hold together. With those, unrolling copes with long
    plans on tight boards as well. It cannot prove "unsolvable".
    """
    chosen = ProbingOptions(solver, encoding, probe, ration, prune, twins, simulate, seed)
    return finish(ProbingPlanner(level, progress, chosen).solve())


class ProbingOptions(NamedTuple):
    solver: str = PAUSING_DEFAULT
    encoding: options.EncodingLike = "auto"
    probe: bool = True
    ration: bool = True
    prune: bool = True
    twins: bool = True
    simulate: bool = True
    seed: int = 0


class ProbingPlanner:
    def __init__(self, level: Level, progress: Progress, chosen: ProbingOptions) -> None:
        self.level = level
        self.progress = progress
        self._large = is_large(level)
        self._reach = -1.0  # the highest horizon for which the present formula holds
        self._kind = options.encoding_named(_encoding_for(level, chosen.encoding))
        idle = _idle_aids(level, self._kind)
        self.options = chosen._replace(
            prune=chosen.prune and "prune" not in idle,
            twins=chosen.twins and "twins" not in idle,
            simulate=chosen.simulate and "simulate" not in idle,
        )
        self.mutex_finder: MutexFinder | None = None

    @property
    def lemmas(self) -> list[Clause]:
        return self.mutex_finder.lemmas if self.mutex_finder else []

    def solve(self, *, alone: bool = True) -> Pausable[Answer]:
        if (steps := steps_to_exit(self.level)) is None:
            return Answer.locked_in()
        if self.options.prune:
            self.progress.rule_out(steps - 1)
        deepening = Deepening(self.level, self.progress, route=Route.UNROLLED, alone=alone)
        return (yield from deepen(deepening, self.plan_within))

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        self.reach(horizon)
        formula = self.formula
        backend = self._backend
        while formula.timeline.turns < horizon:
            self._load(formula.grow())
            yield
        won, goal = formula.goal_at(horizon)
        self._load([goal])
        while True:
            yield from self._probe()
            before = backend.work()
            satisfiable = backend.solve_within(tuning.CONFLICTS_PER_PAUSE, [won])
            self._goal_work += backend.work() - before
            backend.count_work()
            if satisfiable:
                return formula.plan_in(backend.model())
            if satisfiable is False:
                self._load([[-won]])
                return None
            yield

    def forbid(self, plan: Plan) -> None:
        turn = self.formula.turn
        at = self.formula.timeline.at
        choices = [turn.choose[self.level.ids.index(id_)][d] for id_, d in plan]
        self._load([[-at(t)[choice] for t, choice in enumerate(choices)]])

    def reach(self, horizon: int) -> None:
        """Have a formula for this horizon. On a large board, one holds only for twice as far."""
        if horizon <= self._reach:
            return
        chosen = self.options
        kind = self._kind
        self._reach = 2 * horizon if self._large and chosen.prune else inf
        turn = kind(self.level) if self._reach == inf else kind(self.level, reach=self._reach)
        farthest = max(max(steps.values()) for steps in turn.steps_to)
        if farthest < self._reach:  # nothing has been left out
            self._reach = inf
        self.formula = ProbedFormula(turn, prune=chosen.prune, twins=chosen.twins, seed=chosen.seed)
        self._backend = PySatCore(chosen.solver, self.progress)
        self._goal_work = self._probe_work = 0
        self._variables_counted = self._clauses_counted = 0
        self._load(self.formula.timeline.start())
        self.mutex_finder = None

    def _load(self, clauses: Iterable[Sequence[int]]) -> None:
        self._backend.add(clauses)
        timeline = self.formula.timeline
        self.progress.count(
            variables=timeline.variable_count - self._variables_counted,
            clauses=timeline.clause_count - self._clauses_counted,
        )
        self._variables_counted = timeline.variable_count
        self._clauses_counted = timeline.clause_count
        self.progress.formula_size = timeline.variable_count, timeline.clause_count

    def _budget(self) -> float:
        """The work that probing may have done by now. tuning.py explains the numbers."""
        if not self.options.ration:
            return inf
        pairs = self.formula.turn.position_size**2 // 2
        hard_work = self._goal_work - tuning.FREE_WORK * pairs
        length = min(1, self.formula.timeline.turns / tuning.LONG_PLAN)
        return float(tuning.PROBING_BUDGET * length**tuning.PROBING_BUDGET_STEEPNESS * hard_work)

    def _probe(self) -> Iterator[None]:
        budget = self._budget()
        if not self.options.probe or self._probe_work >= budget:
            return
        if self.mutex_finder is None:
            self.mutex_finder = self._new_mutex_finder()
            self._steps = self.mutex_finder.probe()
        has_more = True
        while has_more and self._probe_work < budget:
            before = self._backend.work()
            known = len(self.mutex_finder.lemmas)
            has_more = all(islice(self._steps, tuning.PROBES_PER_PAUSE))
            self._probe_work += self._backend.work() - before
            self._backend.count_work()
            self.progress.count(lemmas=len(self.mutex_finder.lemmas) - known)
            yield

    def _new_mutex_finder(self) -> MutexFinder:
        witnesses = None
        if self.options.simulate:
            witnesses = Witnesses(self.formula, self.progress, symmetry=self.options.twins)
        return MutexFinder(self.formula, self._backend, witnesses)
