"""The textbook planner: unroll the turn, and deepen the horizon until a plan appears.

This is planning as satisfiability. examples/whole_planner.py is the same idea
in one file. Here its parts can be exchanged: the encoding, the solver, the schedule of horizons,
and whether one solver serves them all.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from planner.encodings.cnf import scramble
from planner.encodings.lemmas import DistanceLemmas
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Answer, Pausable, Progress, Route, finish
from planner.methods.declaration import Effects, declare, switched_off
from planner.methods.deepening import deepen
from planner.methods.sat import options
from planner.methods.sat.backends.interface import Backend
from planner.methods.sat.backends.own_solver import kind_of
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.methods.sat.backends.table import PACKAGES, is_path, require_backend
from planner.methods.sat.frontier import relaxation
from planner.methods.sat.frontier.listers import ListerFactory
from planner.methods.schedules import ScheduleName, schedule_named
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan


def _check(
    *,
    solver: str,
    encoding: options.EncodingLike,
    schedule: str,
    incremental: bool,
    bound: int,
    **_: object,
) -> dict[str, str]:
    schedule_named(schedule)
    kind = options.encoding_named(encoding)
    if bound and "bound" not in kind.AIDS:
        raise InputError("the option bound needs encoding=placements, or one with it in its AIDS")
    if is_path(solver):
        return {solver: kind_of(solver).version_of(solver)}
    require_backend(solver, incremental=incremental)
    return {}


def _effects(level: Level, *, solver: str, **_: object) -> Effects:
    if _can_be_kept(solver):
        return {}
    return switched_off(["incremental"], "a program starts afresh at each horizon")


def _can_be_kept(solver: str) -> bool:
    return not is_path(solver) or kind_of(solver).IS_INCREMENTAL


@declare(packages=PACKAGES, check=_check, effects=_effects)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: Annotated[
        str, "the SAT back end, a program with its flags, or an IPASIR library"
    ] = "cadical195",
    encoding: options.Encoding = "placements",
    schedule: ScheduleName = "linear",
    incremental: Annotated[bool, "keep one solver; off starts afresh at each horizon"] = True,
    bound: options.Bound = 0,
    seed: options.Seed = 0,
) -> Answer:
    """The puzzle unrolled over T turns, with T deepened until a plan appears.

    This is the textbook planner. It suits short plans on open boards, and is the one to change when
    you try an encoding or a solver. Without `bound` it cannot prove "unsolvable".
    """
    turn = options.encoding_named(encoding)(level)
    if not turn.goal():
        return Answer.locked_in()
    scramble(turn.clauses, seed)
    lemmas = []
    if bound:
        listers = ListerFactory(progress, seed=seed)
        table = finish(relaxation.distances(level, listers, bound, for_lemmas=True))
        if not table.turns:
            return Answer.locked_in(table.encoding.turn.level.ids)
        progress.rule_out(table.turns[table.encoding.start] - 1)
        lemmas.append(DistanceLemmas(turn, table.labelled(), progress.lower_bound))
    new_backend = partial(kind_of(solver) if is_path(solver) else PySatWrapper, solver, progress)
    planner_kind = IncrementalPlanner if incremental and _can_be_kept(solver) else RebuildingPlanner
    planner = planner_kind(Unrolled(turn, lemmas), new_backend, progress)
    order = schedule_named(schedule)
    return finish(deepen(planner.plan_within, level, progress, order, route=Route.UNROLLED))


class RebuildingPlanner:
    """A new formula and a new solver for each horizon."""

    def __init__(
        self, formula: Unrolled, new_backend: Callable[[], Backend], progress: Progress
    ) -> None:
        self.formula = formula
        self.new_backend = new_backend
        self.progress = progress

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        backend = self.new_backend()
        clauses = list(self.formula.formula(horizon))
        backend.add(clauses)
        self._note_size(horizon, len(clauses))
        yield
        if backend.decide([]):
            return self.formula.plan_in(backend.model(), horizon)
        return None

    def _note_size(self, turns: int, clauses: int) -> None:
        variables = self.formula.variable_count(turns)
        self.progress.formula_size = variables, clauses
        self.progress.note(variables=variables, clauses=clauses)


class IncrementalPlanner(RebuildingPlanner):
    """One solver that keeps what it learnt. The goal is an assumption."""

    def __init__(
        self, formula: Unrolled, new_backend: Callable[[], Backend], progress: Progress
    ) -> None:
        super().__init__(formula, new_backend, progress)
        self._backend = new_backend()
        self._backend.add(formula.turn.start())
        self._turns = 0
        self._clauses = formula.turn.position_size

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        formula = self.formula
        backend = self._backend
        while self._turns < horizon:
            clauses = formula.turn_at(self._turns)
            backend.add(clauses)
            self._turns += 1
            self._clauses += len(clauses)
            yield
        self._note_size(self._turns, self._clauses + 1)
        won = formula.won_at(horizon)
        backend.add([[-won, *formula.goal_at(horizon)]])
        if backend.decide([won]):
            return formula.plan_in(backend.model(), horizon)
        backend.add([[-won]])  # now known, and a help at later horizons
        return None
