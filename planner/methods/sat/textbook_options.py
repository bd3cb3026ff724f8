"""The method `sat-unrolled`: the planner of `textbook.py`, with the parts that a user chooses."""

from functools import partial
from typing import Annotated

from planner.encodings.cnf import scramble
from planner.encodings.lemmas import WithDistanceLemmas
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Answer, Route
from planner.methods.declaration import Effects, declare, switched_off
from planner.methods.deepening import Deepening
from planner.methods.pausing import finish
from planner.methods.progress import Progress
from planner.methods.sat import options, textbook
from planner.methods.sat.backends.own_solver import kind_of
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.methods.sat.backends.table import PACKAGES, is_path, require_backend
from planner.methods.sat.frontier import relaxation
from planner.methods.sat.frontier.listers import ListerFactory
from planner.methods.schedules import ScheduleName, schedule_named
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level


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
    formula = Unrolled(turn)
    if bound:
        listers = ListerFactory(progress, seed=seed)
        table = finish(relaxation.distances(level, listers, bound, for_lemmas=True))
        if not table.turns:
            return Answer.locked_in(table.encoding.turn.level.ids)
        progress.rule_out(table.turns[table.encoding.start] - 1)
        formula = WithDistanceLemmas(turn, table.labelled(), progress.lower_bound)
    new_solver = partial(kind_of(solver) if is_path(solver) else PySatWrapper, solver, progress)
    deepening = Deepening(level, progress, schedule_named(schedule), route=Route.UNROLLED)
    if incremental and _can_be_kept(solver):
        return textbook.solve_incrementally(formula, new_solver(), deepening)
    return textbook.solve(formula, new_solver, deepening)
