"""The comparisons in the manual:  python -m benchmarks.study OUT [STUDY...]

It only calls `compare`, so running it again resumes it.
A whole study replaces its file in `results/`, for `benchmarks.pages`.
"""

from __future__ import annotations

import sys
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks import results
from benchmarks.samples import sample
from planner import compare
from planner.cli.console import console
from planner.studies.record.folder import StudyFolder
from planner.studies.report.analysis import Analysis

JOBS = 2


class Design(NamedTuple):
    methods: dict[str, str]  # by label
    levels: dict[str, int]  # how many of each kind
    cpu_limit: float


def _named(*methods: str) -> dict[str, str]:
    return {method: method for method in methods}


def _variants(method: str, *changes: str) -> dict[str, str]:
    return {method: method} | {change: f"{method}:{change}" for change in changes}


STUDIES = {
    "methods": Design(
        _named(
            *("sat", "sat-flow", "sat-probing", "sat-unrolled", "sat-frontier", "sat-parallel"),
            *("beam", "search", "bfs", "asp", "cp-sat", "bdd", "fast-downward", "symk"),
        ),
        {"census": 12, "pairs": 6, "crowded": 6, "loose": 10, "large": 8, "dense": 10},
        cpu_limit=20,
    ),
    "plans": Design(
        _named("sat", "sat-flow", "beam", "sat-parallel", "sat-parallel:windows=off", "search"),
        {"dense": 10},
        cpu_limit=20,
    ),
    "loose": Design(
        _named("search", "sat", "sat-probing", "sat-unrolled"),
        {"loose": 60, "deeper": 20},
        cpu_limit=20,
    ),
    "sat": Design(
        _variants(
            "sat",
            "symmetry=off",
            "bound=0",
            "unroll=off",
            "propagate=off",
            "prune=off",
            "beam=off",
            "beam=off,parallel=off",
        ),
        {"census": 12, "pairs": 18, "crowded": 12, "picked": 12, "loose": 12, "large": 12},
        cpu_limit=10,
    ),
    "sat-probing": Design(
        _variants(
            "sat-probing",
            *("probe=off", "ration=off", "simulate=off", "prune=off"),
            *("twins=off", "encoding=compact"),
        ),
        {"census": 12, "pairs": 18, "picked": 12, "loose": 12},
        cpu_limit=10,
    ),
}


def run(out: Path, name: str) -> None:
    design = STUDIES[name]
    out.mkdir(parents=True, exist_ok=True)
    with chdir(out):  # so that the levels have the same names on every machine
        levels = sample(Path(), design.levels)
        folder = Path("studies", name)
        compare(
            levels, design.methods, folder, cpu_limit=design.cpu_limit, jobs=JOBS, watcher=console
        )
    _keep(name, out / folder)


def _keep(name: str, folder: Path) -> None:
    analysis = Analysis(StudyFolder(folder).study)
    if analysis.alarms:
        sys.exit("\n".join(analysis.alarms))
    if any(run.was_cut_short for run in analysis.study.runs):
        console.remark(f"{name}: some runs were cut short; run this again to repeat those")
    else:
        results.save(name, analysis)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(STUDIES):
        sys.exit(f"usage: python -m benchmarks.study OUT [{'] ['.join(STUDIES)}]")
    for chosen in sys.argv[2:] or STUDIES:
        run(Path(sys.argv[1]), chosen)
