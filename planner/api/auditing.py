"""Auditing an encoding."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from planner.api import DEFAULT_MEMORY_MIB
from planner.audits.auditor import Audit, audit_moves, audit_optima
from planner.audits.checking import Fault
from planner.audits.coverage import SIZES
from planner.audits.openings import forced_openings
from planner.audits.walks import seeded_walks, starts_on, walks_on
from planner.formats.ceilings import require_within_ceiling
from planner.formats.levels import LevelLike, named_levels
from planner.methods.contract import Progress
from planner.methods.declaration import spelled
from planner.methods.plugins import users_faults
from planner.methods.sat.options import EncodingLike, any_encoding_named
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import Limits, Task, Watcher
from planner.solving.parameters import accepted, bound
from planner.solving.table import name_and_settings

__all__ = ["LEVELS", "SIZES", "Audit", "Fault", "audit"]

LEVELS = 300
LAYOUTS_PER_LEVEL = 5  # most have no opening that is new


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
    task = Task("audit", partial(_audit, encoding, own, levels, seed, optima))
    found: Audit = Executor(Limits(timeout, memory_mib), watcher).run_one(task).required("audit")
    return found


def _audit(
    encoding: EncodingLike,
    own: dict[str, Level],
    seeded: int,
    seed: int,
    optima: bool,
    progress: Progress,
) -> Audit:
    source, kind = _loaded(encoding)
    walks = [walk for name, level in own.items() for walk in walks_on(name, level, seed)]
    walks += seeded_walks(seeded, seed)
    if not optima:
        with users_faults(source):
            return audit_moves(kind, walks, progress)
    starts = [start for name, level in own.items() for start in starts_on(name, level)]
    starts += forced_openings(LAYOUTS_PER_LEVEL * seeded, seed)
    if not starts:
        raise InputError("a brief search finds no optimum to check; add --levels for seeded ones")
    with users_faults(source):
        return audit_optima(kind, starts, walks, progress)


def _loaded(encoding: EncodingLike) -> tuple[str, Any]:
    """Its name, and its class with the keywords that were given."""
    if isinstance(encoding, type):
        return spelled(encoding), any_encoding_named(encoding)
    name, keywords = name_and_settings(str(encoding))
    kind = any_encoding_named(name)
    if len(dict(keywords)) < len(keywords):
        raise InputError("a parameter is given twice", source=name)
    return name, bound(kind, accepted(kind, dict(keywords), f"the encoding {name}"))
