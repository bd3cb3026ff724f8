"""A DRAT refutation as CaDiCaL logs it."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

from planner.encodings.unrolled import Unrolled
from planner.formats import drat
from planner.methods.contract import Progress
from planner.methods.sat.backends import Tracing


def write_proof(
    formula: Unrolled, horizon: int, path: Path, progress: Progress, conflicts: int | None = None
) -> bool:
    """Refute the formula and write the proof. False if that takes more than `conflicts`."""
    log = path.with_name("solver.log")
    with Tracing(log, progress) as backend:
        backend.add(formula.formula(horizon))
        satisfiable = backend.solve([], conflicts)
    if satisfiable:
        raise RuntimeError(f"the formula for {horizon} turns is satisfiable after all")
    if satisfiable is not None:
        drat.write_steps(chain(drat.read_steps(log), [(False, [])]), path)
    return satisfiable is not None
