"""The textbook planner: unroll the turn, and deepen the horizon until a plan appears."""

from typing import Annotated, Literal

from planner.encodings.cnf import scramble
from planner.encodings.lemmas import DistanceLemmas
from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods import deepening
from planner.methods.contract import Answer, Pausable, Progress, Status, finish
from planner.methods.declaration import declare
from planner.methods.sat import options, relaxation
from planner.methods.sat.backends import PACKAGES, PySat, require_backend
from planner.methods.sat.enumeration import Lister
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan


def _check(*, solver: str, encoding: str, incremental: bool, bound: int, **_: object) -> None:
    require_backend(solver, incremental=incremental)
    options.encoding_named(encoding)
    if bound and encoding != "placements":
        raise InputError("the option bound needs encoding=placements")


@declare(packages=PACKAGES, check=_check)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = "cadical195",
    encoding: options.Encoding = "placements",
    schedule: Annotated[Literal["linear", "doubling"], "how the horizon grows"] = "linear",
    incremental: Annotated[bool, "keep one solver; off starts afresh at each horizon"] = True,
    bound: options.Bound = 0,
    seed: options.Seed = 0,
) -> Answer:
    """The puzzle unrolled over T turns, with T deepened until a plan appears."""
    turn = options.encoding_named(encoding)(level)
    if not turn.goal():
        return Answer(Status.UNSOLVABLE, route="relaxed")
    scramble(turn.clauses, seed)
    lemmas = []
    if bound and isinstance(turn, PlacementEncoding):
        lister = Lister(progress, seed=seed)
        table = finish(relaxation.distances(level, lister, bound, for_lemmas=True))
        if not table.turns:
            return Answer(Status.UNSOLVABLE, route="relaxed")
        progress.rule_out(table.turns[table.encoding.start] - 1)
        lemmas.append(DistanceLemmas(turn, table.labelled(), progress.lower_bound))
    planner = (Incremental if incremental else Rebuilt)(Unrolled(turn, lemmas), solver, progress)
    order = deepening.linear if schedule == "linear" else deepening.doubling
    return finish(deepening.deepen(planner.plan_within, level, progress, order, route="unrolled"))


class Rebuilt:
    """A new formula and a new solver for each horizon."""

    def __init__(self, formula: Unrolled, solver: str, progress: Progress) -> None:
        self.formula, self.solver, self.progress = formula, solver, progress
        self._size = 0, 0

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        backend = PySat(self.solver, self.progress)
        clauses = list(self.formula.formula(horizon))
        backend.add(clauses)
        self._record_size(horizon, len(clauses))
        if (yield from backend.decide([])):
            return self.formula.plan_in(backend.model(), horizon)
        return None

    def _record_size(self, horizon: int, clauses: int) -> None:
        """The counts are those of the latest formula, not a sum over the horizons."""
        variables = self.formula.variable_count(horizon)
        self.progress.count(variables=variables - self._size[0], clauses=clauses - self._size[1])
        self._size = variables, clauses


class Incremental(Rebuilt):
    """One solver that keeps what it learnt. The goal is an assumption."""

    def __init__(self, formula: Unrolled, solver: str, progress: Progress) -> None:
        super().__init__(formula, solver, progress)
        self._backend = PySat(solver, progress)
        self._backend.add(formula.turn.start())
        self._turns, self._clauses = 0, formula.turn.position_size

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        formula, backend = self.formula, self._backend
        while self._turns < horizon:
            clauses = formula.turn_at(self._turns)
            backend.add(clauses)
            self._turns, self._clauses = self._turns + 1, self._clauses + len(clauses)
            yield
        self._record_size(self._turns, self._clauses + 1)
        won = formula.won_at(horizon)
        backend.add([[-won, *formula.goal_at(horizon)]])
        if (yield from backend.decide([won])):
            return formula.plan_in(backend.model(), horizon)
        backend.add([[-won]])
        return None
