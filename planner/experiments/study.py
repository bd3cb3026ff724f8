"""Running every method on every level, resuming where an earlier attempt ended."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from planner.experiments.runs import Job, machine, run_here
from planner.experiments.store import Run, Study, load_study, recording
from planner.formats.files import level_paths
from planner.formats.levels import format_level, load_level
from planner.formats.text import Source, name_of
from planner.methods.table import resolve
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.solving import checked_limits
from planner.running.supervisor import DEFAULT_MEMORY_MIB

DEFAULT_TIMEOUT = 60.0


def compare(
    levels: Iterable[Source],
    methods: Iterable[str],
    out: Source,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    max_turns: int | None = None,
    jobs: int | None = None,
    repeat: int = 1,
    seed: int = 0,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_remark: Callable[[str], None] = lambda text: None,
) -> list[Run]:
    """Run methods on level files or folders, write the report in `out`, and return the runs."""
    folder, limits = Path(out), checked_limits(float(timeout), memory_mib)
    chosen = list({method.label: method for method in map(resolve, methods)}.values())
    loaded = _load(levels, folder, max_turns)
    if not chosen or not loaded or repeat < 1 or (jobs or 1) < 1:
        raise InputError("a comparison needs a level, a method, a repeat and a job")
    planned = [
        Job(name, level, method, limits, seed, number)
        for name, level in loaded.items()
        for method in chosen
        for number in range(1, repeat + 1)
    ]
    identities = {id(job): job.identity() for job in planned}
    settings = {
        "methods": [method.label for method in chosen],
        "timeout": limits.seconds,
        "memory_mib": memory_mib,
        "repeat": repeat,
        "seed": seed,
        "jobs": jobs,
        "machine": machine(),
        "levels": [_described(name, level) for name, level in loaded.items()],
        "runs": [identity["key"] for identity in identities.values()],
    }
    with recording(folder, settings) as (finished, record):
        pending = [job for job in planned if identities[id(job)]["key"] not in finished]
        random.Random(seed).shuffle(pending)  # a machine that slows down should hurt all alike
        done = len(planned) - len(pending)
        if done:
            on_remark(f"{done} of {len(planned)} runs are in {folder} already")
        on_progress(done, len(planned))
        if scheduler and pending:
            from planner.experiments.cluster import run_on_cluster

            ending = run_on_cluster(pending, scheduler, jobs, on_remark)
        else:
            ending = run_here(pending, jobs or 1, lambda _: on_progress(done, len(planned)))
        for job, run in ending:
            record(run | identities[id(job)])
            done += 1
            on_progress(done, len(planned))
        return rebuild_report(folder).runs


def rebuild_report(folder: Path) -> Study:
    from planner.experiments.report import write_report  # matplotlib would swell every child

    study = load_study(folder)
    write_report(study, folder)
    return study


def _load(sources: Iterable[Source], out: Path, max_turns: int | None) -> dict[str, Level]:
    """By name. A file that is given twice counts once, and the study's own file not at all."""
    paths: dict[Path, str] = {}
    for path in level_paths(sources):
        paths.setdefault(Path(path).resolve(), path)
    paths.pop((out / "study.json").resolve(), None)
    levels = {name_of(path): load_level(path) for path in paths.values()}
    if max_turns is None:
        return levels
    return {name: level.limited_to(max_turns) for name, level in levels.items()}


def _described(name: str, level: Level) -> dict[str, Any]:
    return {
        "name": name,
        "cells": len(level.board.cells) - 1,
        "level": json.loads(format_level(level)),
    }
