"""Classical planners, from the optional `planners` extra, run on the PDDL model.

This general planner gets what `export --format pddl` writes. It can prove "unsolvable". Its
plan is replayed, but that none is shorter rests on the planner.
"""

import re
import subprocess
import sys
import time
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from planner.formats.formulas import pddl
from planner.methods.contract import Answer, Status
from planner.methods.declaration import Effect, Effects, declare
from planner.methods.extras import Extra
from planner.methods.progress import Progress
from planner.outputs.scratch import scratch_folder
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.wording.stops import Stop

_FAST_DOWNWARD = "up_fast_downward", "downward"
_SYMK = "up_symk", "symk"
# Exit codes of their common driver.
_PROVED_UNSOLVABLE = (10, 11)  # by the translation, or by the search
_SEARCH_EXHAUSTED = 12  # which is how SymK, whose search is complete, says the same
_OUT_OF_MEMORY = (20, 22)
_OUT_OF_TIME = (21, 23)  # at a limit that the system has set
_BOUNDS = re.compile(r"\] (?:f = (\d+),|BOUND: (\d+) < (\d+))")  # in Fast Downward's log, in SymK's
_INFINITY = 2**31 - 1  # SymK's bound, once it has run out of positions


class _Search(NamedTuple):
    home: tuple[str, str]  # the package, and its folder with the driver
    arguments: list[str]
    unsolvable: tuple[int, ...]  # exit codes
    is_optimal: bool = True


def _check(*, heuristic: str, search: str, **_: object) -> None:
    if search == "lama-first" and heuristic != "blind":
        raise InputError("lama-first has heuristics of its own; heuristic is for search=astar")


def _effects(level: Level, *, search: str, **_: object) -> Effects:
    if search == "lama-first":
        return {"heuristic": Effect("lama", "lama-first has heuristics of its own")}
    return {}


@declare(
    needs=Extra("planners", "up_fast_downward", "up-fast-downward>=1.0", imported=False),
    packages=("up-fast-downward",),
    check=_check,
    effects=_effects,
)
def fast_downward(
    level: Level,
    progress: Progress,
    *,
    heuristic: Annotated[Literal["blind", "hmax", "ipdb"], "for A*"] = "blind",
    search: Annotated[
        Literal["astar", "lama-first"], "lama-first gives a plan that need not be shortest"
    ] = "astar",
) -> Answer:
    """Fast Downward's A*, or LAMA's search for a first plan, on the PDDL model.

    This general planner gets what `export --format pddl` writes. It can prove "unsolvable". Its
    plan is replayed, but that none is shorter rests on the planner.
    """
    if search == "lama-first":
        arguments = ["--alias", "lama-first", "output.sas"]
    else:
        arguments = ["output.sas", "--search", f"astar({heuristic}())"]
    is_optimal = search == "astar"
    return _plan(
        level, progress, _Search(_FAST_DOWNWARD, arguments, _PROVED_UNSOLVABLE, is_optimal)
    )


@declare(needs=Extra("planners", "up_symk", "up-symk>=1.6", imported=False), packages=("up-symk",))
def symk(
    level: Level,
    progress: Progress,
    *,
    direction: Annotated[Literal["both", "forward", "backward"], "of the search"] = "forward",
) -> Answer:
    """SymK's symbolic search on the PDDL model.

    This general planner gets what `export --format pddl` writes. It can prove "unsolvable". Its
    plan is replayed, but that none is shorter rests on the planner.
    """
    search = {"both": "sym_bd()", "forward": "sym_fw()", "backward": "sym_bw()"}[direction]
    unsolvable = (*_PROVED_UNSOLVABLE, _SEARCH_EXHAUSTED)
    return _plan(level, progress, _Search(_SYMK, ["output.sas", "--search", search], unsolvable))


def _driver(package: str, folder: str) -> Path:
    spec = find_spec(package)  # not imported: that would need unified-planning
    assert spec and spec.origin
    return Path(spec.origin).parent / folder / "fast-downward.py"


def _plan(level: Level, progress: Progress, search: _Search) -> Answer:
    driver = [sys.executable, str(_driver(*search.home))]
    progress_for_bounds = progress if search.is_optimal else None
    # The planners write output.sas where they run.
    with scratch_folder() as scratch:
        Path(scratch, "domain.pddl").write_text(pddl.domain(level))
        Path(scratch, "problem.pddl").write_text(pddl.problem(level))
        for phase, arguments in (
            ("translation", ["--translate", "domain.pddl", "problem.pddl"]),
            ("search", search.arguments),
        ):
            started = time.perf_counter()
            code, last_lines = _run([*driver, *arguments], scratch, progress_for_bounds)
            progress.count(**{f"{phase}_seconds": round(time.perf_counter() - started, 4)})
            if code in search.unsolvable:
                return Answer(Status.UNSOLVABLE)
            if code in _OUT_OF_MEMORY:
                return Answer(Status.UNKNOWN, limit=Stop.MEMORY)
            if code in _OUT_OF_TIME:
                return Answer(Status.UNKNOWN, limit=Stop.TIMEOUT)
            if code:
                raise RuntimeError(f"the {phase} ended with exit code {code}: {last_lines}")
        plan = pddl.plan_in(Path(scratch, "sas_plan").read_text())
    if search.is_optimal:
        return Answer.optimal(plan)
    progress.found(plan)
    return Answer(Status.UNKNOWN, limit=Stop.FIRST_PLAN)


def _run(command: list[str], folder: str, progress: Progress | None) -> tuple[int, str]:
    """The exit code and the last lines. The bounds in the log go to `progress`, if it is given."""
    tail: deque[str] = deque(maxlen=5)
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or ():
            tail.append(line.strip())
            if progress and (bound := _bound_in(line)):
                progress.rule_out(bound - 1)
    return process.returncode, " ".join(tail)


def _bound_in(line: str) -> int | None:
    if not (found := _BOUNDS.search(line)):
        return None
    bound = min(int(each) for each in found.groups() if each)
    return None if bound == _INFINITY else bound
