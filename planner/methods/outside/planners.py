"""Classical planners, from the optional `planners` extra, run on the PDDL model."""

import re
import subprocess
import sys
import time
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from planner.formats import pddl
from planner.methods.contract import Answer, Progress, Status
from planner.methods.declaration import Extra, declare
from planner.puzzle.level import Level
from planner.scratch import scratch_folder

_FAST_DOWNWARD = "up_fast_downward", "downward"
_SYMK = "up_symk", "symk"
_OUT_OF_MEMORY = (20, 22)
_BOUNDS = re.compile(r"\] (?:f = (\d+),|BOUND: (\d+) < (\d+))")  # in Fast Downward's log, in SymK's


@declare(
    needs=Extra("planners", "up_fast_downward", imported=False), packages=("up-fast-downward",)
)
def fast_downward(
    level: Level,
    progress: Progress,
    *,
    heuristic: Annotated[Literal["blind", "hmax", "ipdb"], "for A*"] = "blind",
) -> Answer:
    """Fast Downward's A* on the PDDL model."""
    return _plan(level, progress, _FAST_DOWNWARD, f"astar({heuristic}())", unsolvable=(10, 11))


@declare(needs=Extra("planners", "up_symk", imported=False), packages=("up-symk",))
def symk(
    level: Level,
    progress: Progress,
    *,
    direction: Annotated[Literal["both", "forward", "backward"], "of the search"] = "forward",
) -> Answer:
    """SymK's symbolic search on the PDDL model."""
    search = {"both": "sym_bd()", "forward": "sym_fw()", "backward": "sym_bw()"}[direction]
    return _plan(level, progress, _SYMK, search, unsolvable=(10, 11, 12))


def _driver(package: str, folder: str) -> Path:
    spec = find_spec(package)  # not imported: that would need unified-planning
    assert spec and spec.origin
    return Path(spec.origin).parent / folder / "fast-downward.py"


def _plan(
    level: Level,
    progress: Progress,
    home: tuple[str, str],
    search: str,
    unsolvable: tuple[int, ...],
) -> Answer:
    driver = [sys.executable, str(_driver(*home))]
    # The planners write output.sas where they run.
    with scratch_folder() as scratch:
        Path(scratch, "domain.pddl").write_text(pddl.domain(level))
        Path(scratch, "problem.pddl").write_text(pddl.problem(level))
        for phase, arguments in (
            ("translation", ["--translate", "domain.pddl", "problem.pddl"]),
            ("search", ["output.sas", "--search", search]),
        ):
            started = time.perf_counter()
            code, last_lines = _run([*driver, *arguments], scratch, progress)
            progress.count(**{f"{phase}_seconds": round(time.perf_counter() - started, 4)})
            if code in unsolvable:
                return Answer(Status.UNSOLVABLE)
            if code in _OUT_OF_MEMORY:
                return Answer(Status.UNKNOWN, limit="memory")
            if code:
                raise RuntimeError(f"the {phase} ended with exit code {code}: {last_lines}")
        return Answer.optimal(pddl.plan_in(Path(scratch, "sas_plan").read_text()))


def _run(command: list[str], folder: str, progress: Progress) -> tuple[int, str]:
    tail: deque[str] = deque(maxlen=5)
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or ():
            tail.append(line.strip())
            if bounds := _BOUNDS.search(line):
                progress.rule_out(min(int(bound) for bound in bounds.groups() if bound) - 1)
    return process.returncode, " ".join(tail)
