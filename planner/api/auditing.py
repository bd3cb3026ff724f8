"""Auditing an encoding."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from planner.audits.auditor import (
    Audit,
    audit_encoding,
)
from planner.formats.ceilings import require_within_ceiling
from planner.formats.levels import LevelLike, named_levels
from planner.methods.sat.options import EncodingLike
from planner.puzzle.errors import InputError
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Task, Watcher

LEVELS = 300


def audit(
    encoding: EncodingLike,
    *,
    on: LevelLike | Iterable[LevelLike] | None = None,
    levels: int | None = None,
    seed: int = 0,
    optima: bool = False,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Audit:
    """Compare an encoding's models with the rules. Finds a smallest position where they differ.

    It walks the levels, files and folders in `on`, and `levels` seeded ones. Those are 300 by
    default, or none if there is an `on`. With `optima`, it may lose legal moves, but must keep a
    shortest plan. A file may be followed by keywords for its class, as in "k.py:k=3".
    """
    own = {} if on is None else named_levels(on)
    if levels is None:
        levels = LEVELS if on is None else 0
    if levels < 0 or not (own or levels):
        raise InputError("an audit needs a level")
    require_within_ceiling("--levels", levels)
    task = Task("audit", partial(audit_encoding, encoding, own, levels, seed, optima))
    found: Audit = Executor(Limits(timeout, memory_mib), watcher).run_one(task).required("audit")
    return found
