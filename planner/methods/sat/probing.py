"""One unrolled formula, deepened, in which the solver proves mutexes for each turn."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from typing import Annotated, NamedTuple

from planner.encodings.cnf import Clause
from planner.encodings.geometry import is_large, steps_to_exit
from planner.encodings.probed import ProbedFormula, Techniques
from planner.encodings.turn import TurnEncoding
from planner.methods.contract import Answer, Pausable, Progress, Status, finish
from planner.methods.declaration import Effect, Effects, declare, switched_off
from planner.methods.deepening import deepen
from planner.methods.sat import options
from planner.methods.sat.backends import PACKAGES, PAUSING_DEFAULT, PySat, require_backend
from planner.methods.sat.mutexes import Prober
from planner.methods.sat.witnesses import Witnesses
from planner.puzzle.level import Level, Plan

GOAL_SLICE = 200  # conflicts
# Probing may do RATION times the work that the goal has taken beyond FREE_WORK for each pair of
# placements. Well short of LONG_PLAN it gets far less: on open boards it would only cost.
LONG_PLAN = 25
RATION = 20
FREE_WORK = 100

AIDS = ("prune", "twins", "support", "across", "simulate")
SMALL_LEVEL_AIDS = AIDS[1:]  # these grow with the square of the molecules


def _check(*, solver: str, encoding: options.EncodingLike, **_: object) -> None:
    require_backend(solver, pausing=True)
    if encoding != "auto":
        options.encoding_named(encoding)


def _effects(level: Level, *, encoding: options.EncodingLike, probe: bool, **_: object) -> Effects:
    chosen = _encoding_for(level, encoding)
    effects = {"encoding": Effect(str(chosen))} if encoding == "auto" else {}
    if not probe:
        effects |= switched_off(["ration", "support", "simulate"], "probe is off")
    return effects | _idle_aids(level, options.encoding_named(chosen))


def _encoding_for(level: Level, encoding: options.EncodingLike) -> options.EncodingLike:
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
    encoding: Annotated[options.EncodingLike, f"auto (by size), {options.ENCODING_NAMES}"] = "auto",
    probe: Annotated[bool, "prove mutexes, and add them as lemmas"] = True,
    ration: Annotated[bool, "probe only as far as the goal proves hard"] = True,
    prune: Annotated[bool, "leave out placements that are too far away to reach yet"] = True,
    twins: Annotated[bool, "relabel enzymes of one shape in order after each turn"] = True,
    support: Annotated[
        bool, "a placement needs, of each other molecule, one that it may go with"
    ] = True,
    across: Annotated[bool, "a molecule enters another's place only by pushing it"] = True,
    simulate: Annotated[bool, "spare probes by playing on from their models"] = True,
    seed: options.Seed = 0,
) -> Answer:
    """One unrolled formula, in which the solver proves its own mutexes for each turn."""
    techniques = Techniques(prune, twins, support, across)
    settings = Settings(solver, encoding, probe, ration, techniques, seed, simulate)
    return finish(Probing(level, progress, settings).solve())


class Settings(NamedTuple):
    solver: str = PAUSING_DEFAULT
    encoding: options.EncodingLike = "auto"
    probe: bool = True
    ration: bool = True
    techniques: Techniques = Techniques(prune=True, twins=True, support=True, across=True)
    seed: int = 0
    simulate: bool = True


class Probing:
    def __init__(self, level: Level, progress: Progress, settings: Settings) -> None:
        self.level, self.progress, self.settings = level, progress, settings
        self._large, self._reach = is_large(level), -1.0
        self._kind = options.encoding_named(_encoding_for(level, settings.encoding))
        idle = _idle_aids(level, self._kind)
        wanted = settings.techniques._asdict()
        self._techniques = Techniques(*[on and aid not in idle for aid, on in wanted.items()])
        self._simulate = settings.simulate and "simulate" not in idle
        self.prober: Prober | None = None

    @property
    def lemmas(self) -> list[Clause]:
        return self.prober.lemmas if self.prober else []

    def solve(self, *, alone: bool = True) -> Pausable[Answer]:
        if (steps := steps_to_exit(self.level)) is None:
            return Answer(Status.UNSOLVABLE, route="relaxed")
        if self._techniques.prune:
            self.progress.rule_out(steps - 1)
        work = deepen(self.plan_within, self.level, self.progress, route="unrolled", alone=alone)
        return (yield from work)

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        self.reach(horizon)
        formula, backend = self.formula, self._backend
        while formula.timeline.turns < horizon:
            self._load(formula.grow())
            yield
        won, goal = formula.goal_at(horizon)
        self._load([goal])
        while True:
            yield from self._probe()
            before = backend.work()
            satisfiable = backend.solve([won], GOAL_SLICE)
            self._goal_work += backend.work() - before
            backend.count_work()
            if satisfiable:
                return formula.plan_in(backend.model())
            if satisfiable is False:
                self._load([[-won]])
                return None
            yield

    def forbid(self, plan: Plan) -> None:
        turn, at = self.formula.turn, self.formula.timeline.at
        choices = [turn.choose[self.level.ids.index(id_)][d] for id_, d in plan]
        self._load([[-at(t)[choice] for t, choice in enumerate(choices)]])

    def reach(self, horizon: int) -> None:
        """Have a formula for this horizon. On a large board, one holds only for twice as far."""
        if horizon <= self._reach:
            return
        settings, kind = self.settings, self._kind
        self._reach = 2 * horizon if self._large and self._techniques.prune else inf
        turn = kind(self.level) if self._reach == inf else kind(self.level, reach=self._reach)
        if max(max(steps.values()) for steps in turn.steps_to) < self._reach:
            self._reach = inf
        self.formula = ProbedFormula(turn, self._techniques, settings.seed)
        self._backend = PySat(settings.solver, self.progress)
        self._goal_work, self._probe_work, self._size = 0, 0, (0, 0)
        self._load(self.formula.timeline.start())
        self.prober = None

    def _load(self, clauses: Iterable[Sequence[int]]) -> None:
        self._backend.add(clauses)
        (variables, loaded), timeline = self._size, self.formula.timeline
        self._size = timeline.variable_count, timeline.clause_count
        self.progress.count(variables=self._size[0] - variables, clauses=self._size[1] - loaded)

    def _probe(self) -> Iterator[None]:
        pairs = self.formula.turn.position_size**2 // 2
        ration = RATION * min(1, self.formula.timeline.turns / LONG_PLAN) ** 6
        allowance = ration * (self._goal_work - FREE_WORK * pairs) if self.settings.ration else inf
        if not self.settings.probe or self._probe_work >= allowance:
            return
        if self.prober is None:
            self.prober = self._new_prober()
            self._steps = self.prober.probe()
        going = True
        while going and self._probe_work < allowance:
            before, known = self._backend.work(), len(self.prober.lemmas)
            going = all(islice(self._steps, 16))
            self._probe_work += self._backend.work() - before
            self._backend.count_work()
            self.progress.count(lemmas=len(self.prober.lemmas) - known)
            yield

    def _new_prober(self) -> Prober:
        formula, techniques, witnesses = self.formula, self._techniques, None
        if self._simulate:
            witnesses = Witnesses(formula, self.progress, symmetry=techniques.twins)
        return Prober(formula, self._backend, witnesses, supports=techniques.support)
