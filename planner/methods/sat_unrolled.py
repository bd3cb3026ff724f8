"""The textbook planner: unroll the turn, and deepen the horizon until a plan appears."""

from __future__ import annotations

from planner.encodings.cells import CellEncoding
from planner.encodings.lemmas import DistanceLemmas
from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods import relaxation
from planner.methods.backends import Backend, require_backend
from planner.methods.contract import Answer, Pausable, Progress, Status, finish
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan


def run(
    level: Level,
    progress: Progress,
    *,
    solver: str = "cadical195",
    encoding: str = "placements",
    schedule: str = "linear",
    incremental: bool = True,
    bound: int = 0,
) -> Answer:
    """The puzzle unrolled over T turns, with T deepened until a plan appears."""
    turn = PlacementEncoding(level) if encoding == "placements" else CellEncoding(level)
    lemmas = []
    if bound and isinstance(turn, PlacementEncoding):
        table = finish(relaxation.distances(level, "minisat22", progress, bound, for_lemmas=True))
        if not table.turns:
            return Answer(Status.UNSOLVABLE, route="relaxed")
        progress.rule_out(table.turns[table.encoding.start] - 1)
        lemmas.append(DistanceLemmas(turn, table.labelled(), progress.lower_bound))
    formula = Unrolled(turn, lemmas)
    planner = (Incremental if incremental else Rebuilt)(formula, solver, progress)
    return finish(deepen(planner) if schedule == "linear" else double_then_bisect(planner))


def check(*, solver: str, encoding: str, incremental: bool, bound: int, **_: object) -> None:
    require_backend(solver, incremental=incremental)
    if bound and encoding != "placements":
        raise InputError("the option bound needs encoding=placements")


class Rebuilt:
    """A new formula and a new solver for each horizon."""

    def __init__(self, formula: Unrolled, solver: str, progress: Progress) -> None:
        self.formula, self.solver, self.progress = formula, solver, progress
        self.level = formula.turn.level
        self._size = 0, 0

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        backend = Backend(self.solver, self.progress)
        clauses = list(self.formula.formula(horizon))
        backend.add(clauses)
        self._record_size(horizon, len(clauses))
        if (yield from backend.solve([])):
            return self.formula.plan_in(backend.solver.get_model(), horizon)
        return None

    def _record_size(self, horizon: int, clauses: int) -> None:
        """The counts are those of the largest formula, not a sum over the horizons."""
        variables = self.formula.variable_count(horizon)
        if clauses > self._size[1]:
            self.progress.count(
                variables=variables - self._size[0], clauses=clauses - self._size[1]
            )
            self._size = variables, clauses


class Incremental(Rebuilt):
    """One solver that keeps what it learnt. The goal is an assumption."""

    def __init__(
        self, formula: Unrolled, solver: str, progress: Progress, pause_after: int | None = None
    ) -> None:
        super().__init__(formula, solver, progress)
        self._backend, self._pause_after = Backend(solver, progress), pause_after
        self._backend.add(formula.turn.start())
        self._turns, self._clauses = 0, formula.turn.position_size

    def plan_within(self, horizon: int) -> Pausable[Plan | None]:
        formula, backend = self.formula, self._backend
        while self._turns < horizon:
            clauses = formula.turn_at(self._turns)
            backend.add(clauses)
            self._turns, self._clauses = self._turns + 1, self._clauses + len(clauses)
            yield
        self._record_size(horizon, self._clauses + 1)
        won = formula.won_at(horizon)
        backend.add([[-won, *formula.goal_at(horizon)]])
        if (yield from backend.solve([won], self._pause_after)):
            return formula.plan_in(backend.solver.get_model(), horizon)
        backend.add([[-won]])
        return None


def deepen(planner: Rebuilt) -> Pausable[Answer]:
    """Try the fewest turns not yet ruled out, by us or by a route that shares our progress."""
    progress = planner.progress
    if not planner.formula.turn.goal():
        return Answer(Status.UNSOLVABLE, route="relaxed")
    while not progress.exceeds(planner.level):
        horizon = progress.lower_bound
        if (plan := (yield from planner.plan_within(horizon))) is not None:
            return Answer.optimal(plan, "unrolled")
        progress.rule_out(horizon)
    return Answer(Status.EXCEEDS_MAX_TURNS, route="unrolled")


def double_then_bisect(planner: Rebuilt) -> Pausable[Answer]:
    progress, limit = planner.progress, planner.level.max_turns
    if not planner.formula.turn.goal():
        return Answer(Status.UNSOLVABLE, route="relaxed")
    best: Plan | None = None
    while best is None or len(best) > progress.lower_bound:
        if progress.exceeds(planner.level):
            return Answer(Status.EXCEEDS_MAX_TURNS, route="unrolled")
        if best is None:
            horizon = max(1, 2 * (progress.lower_bound - 1))
            horizon = horizon if limit is None else min(horizon, limit)
        else:
            horizon = (progress.lower_bound + len(best) - 1) // 2
        if (plan := (yield from planner.plan_within(horizon))) is None:
            progress.rule_out(horizon)
        else:
            best = plan
    return Answer.optimal(best, "unrolled")
