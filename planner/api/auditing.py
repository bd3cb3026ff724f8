"""Auditing an encoding."""

from __future__ import annotations

from functools import partial

from planner.api.formulas import EncodingLike
from planner.methods.contract import Progress
from planner.methods.sat.options import encoding_named
from planner.plugins import users_faults
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Task, Watcher
from planner.studies.audit import Audit, audit_levels

LEVELS = 300


def audit(
    encoding: EncodingLike,
    *,
    levels: int = LEVELS,
    seed: int = 0,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Audit:
    """Compare an encoding's models with the rules. Finds a smallest position where they differ."""
    task = Task("audit", partial(_audit, encoding, levels, seed))
    found: Audit = Executor(Limits(timeout, memory_mib), watcher).run_one(task).required("audit")
    return found


def _audit(encoding: EncodingLike, levels: int, seed: int, progress: Progress) -> Audit:
    kind = encoding if isinstance(encoding, type) else encoding_named(str(encoding))
    with users_faults(str(encoding)):
        return audit_levels(kind, levels, seed, progress)
