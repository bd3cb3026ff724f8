"""Comparing methods on levels, running such a study again, and reporting on it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from planner.formats.levels import LevelLike
from planner.formats.levels.expected import KnownAnswer
from planner.formats.text import Source
from planner.generators.sets import Generated
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import DEFAULT_MEMORY_MIB, Watcher
from planner.solving.table import Method, MethodLike
from planner.studies.comparing import (
    make_comparison,
    run_limits,
)
from planner.studies.report.reruns import Rerun
from planner.studies.report.scores import TIME
from planner.studies.reporting import Selection, make_report
from planner.studies.rerunning import Original
from planner.studies.run.experiment import StudySettings

Levels = LevelLike | Generated | Iterable[LevelLike | Generated]
Methods = MethodLike | Iterable[MethodLike] | Mapping[str, MethodLike]


def compare(
    levels: Levels,
    methods: Methods,
    out: Source,
    *,
    timeout: float | None = None,
    cpu_limit: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    max_turns: int | None = None,
    jobs: int | None = None,
    repeat: int = 1,
    seed: int = 0,
    vary_seed: bool = False,
    metric: str = TIME,
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
) -> list[dict[str, Any]]:
    """Run methods on levels, files or folders, write a report in `out`, and return the runs.

    It also takes what `generate` returns. The same design resumes, and any other is a new study.
    To give the methods short labels, pass them as a dictionary with the labels as its keys.
    A run has 60 s of CPU time, unless `cpu_limit` or `timeout`, a limit on wall time, is given.
    `command` is kept with the study, to say how it was started.
    """
    limits = run_limits(timeout, cpu_limit, memory_mib)
    settings = StudySettings(limits, repeat, seed, vary_seed, jobs, scheduler, command)
    labelled = _with_labels(methods)
    sources, answers = _with_generated_answers(levels)
    watcher = watcher or Watcher()
    made = make_comparison(sources, labelled, out, settings, max_turns, metric, watcher, answers)
    return made.runs


def compare_like(
    study: Source,
    out: Source,
    *,
    trust: bool = False,
    jobs: int | None = None,
    metric: str = TIME,
    scheduler: str | None = None,
    watcher: Watcher | None = None,
) -> Rerun:
    """Run a study again in `out`, and say what differs.

    If that would run stored code or an outside program, it raises InputError unless you `trust` it.
    """
    original = Original(study, out)
    if original.code and not trust:
        listing = ", ".join(original.code)
        raise InputError(f"this would run {listing}; read that, and pass trust=True")
    rerun, _ = original.run_again(jobs, scheduler, None, metric, watcher or Watcher())
    return rerun


def report(
    out: Source,
    *,
    studies: Source | Iterable[Source] = (),
    all: bool = False,
    only: str | Iterable[str] = (),
    rename: Mapping[str, str] | None = None,
    metric: str = TIME,
    watcher: Watcher | None = None,
) -> list[dict[str, Any]]:
    """Rebuild the tables and plots of a study from its raw results, and return the runs.

    With `studies`, it joins those into the new study `out`. `rename` gives new labels for old ones.
    """
    folders = [studies] if isinstance(studies, str | PathLike) else list(studies)
    labels = [only] if isinstance(only, str) else list(only)
    renamings = [f"{old}={new}" for old, new in (rename or {}).items()]
    selection = Selection(all, labels, renamings, metric)
    return make_report(out, folders, selection, (watcher or Watcher()).remark).runs


def _with_labels(methods: Methods) -> Iterable[tuple[str | None, MethodLike]]:
    if isinstance(methods, Mapping):
        return methods.items()
    several = [methods] if isinstance(methods, str | Method) else methods
    return [(None, method) for method in several]


def _with_generated_answers(levels: Levels) -> tuple[list[LevelLike], dict[Level, KnownAnswer]]:
    """The levels or their paths, and the fewest turns of those that come from `generate`."""
    is_several = isinstance(levels, Iterable) and not isinstance(levels, str | Generated)
    given: list[Any] = list(levels) if is_several else [levels]  # type: ignore[arg-type]
    generated = [each for each in given if isinstance(each, Generated)]
    answers = {each.level: KnownAnswer(each.turns, "generate") for each in generated if each.turns}
    sources = [each.path or each.level if isinstance(each, Generated) else each for each in given]
    return sources, answers
