"""The census: the fewest turns of every level that the box, or one level's pieces, can make."""

from __future__ import annotations

import json
from math import inf
from pathlib import Path
from typing import Any

from planner.censuses.capacity import most_positions
from planner.censuses.pieces import Pieces
from planner.formats import records
from planner.formats.ceilings import require_within_ceiling
from planner.formats.files import folder_path
from planner.formats.levels import LevelLike, as_level
from planner.formats.ranges import Span, as_range
from planner.formats.text import Source
from planner.methods.extras import Extra
from planner.puzzle.box import GAME_ENZYMES
from planner.puzzle.errors import InputError
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Watcher

NUMBA = Extra("census", "numba", "numba>=0.60", imported=False)


def census(
    out: Source,
    *,
    enzymes: Span | None = None,
    like: LevelLike | None = None,
    sample: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> dict[str, Any]:
    """Count the levels with so many of the box's `enzymes`, or with the pieces of a level.

    Writes the folder `out`, where the same call resumes, and returns what census.json holds.
    """
    folder = folder_path(out)
    level = None if like is None else as_level(like)
    if (enzymes is None) == (level is None) or (level and sample):
        raise InputError("give either --enzymes, with --sample if you wish, or --like")
    numbers = as_range(enzymes, 0) if enzymes is not None else range(0)
    if numbers.stop > len(GAME_ENZYMES) + 1:
        raise InputError(f"the box has {len(GAME_ENZYMES)} enzymes")
    require_within_ceiling("--sample", sample)
    NUMBA.require("census")
    most = most_positions(Pieces.of(level), memory_mib) if level else inf
    if isinstance(like, str | Path) and _is_below(Path(like), folder / "deepest"):
        cause = "this input file would be replaced; choose another --out"
        raise InputError(cause, source=str(like))
    from planner.censuses.taking import take_census  # only now that numba is known to be there

    executor = Executor(Limits(None, memory_mib), watcher, jobs, scheduler, reuse_below_mib=inf)
    result = take_census(folder, numbers, level, sample, executor, most)
    return dict(json.loads(records.encode(result)))


def _is_below(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
