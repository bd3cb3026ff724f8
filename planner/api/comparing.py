"""Comparing methods on levels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.reporting import reported
from planner.formats.expected import KnownAnswers
from planner.formats.files import folder_path, protect_inputs
from planner.formats.levels import LevelLike, named_levels
from planner.formats.text import Source
from planner.outputs.output import Tell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher
from planner.solving.table import Method, MethodLike, resolve
from planner.studies.archive import Archive
from planner.studies.conditions import RunLimits
from planner.studies.experiment import Experiment
from planner.studies.labels import labelled
from planner.studies.store import DERIVED, StudiedLevel, study_folder

DEFAULT_CPU_LIMIT = 60.0
LEAST_DEFAULT_TIMEOUT = 60.0
WALL_SECONDS_PER_CPU_SECOND = 3  # by default, so that a busy machine does not end a run early

Methods = MethodLike | Iterable[MethodLike] | Mapping[str, MethodLike]


def compare(
    levels: LevelLike | Iterable[LevelLike],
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
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
) -> list[dict[str, Any]]:
    """Run methods on levels, files or folders, write a report in `out`, and return the runs.

    To give the methods short labels, pass them as a dictionary with the labels as its keys.
    A run has 60 s of CPU time, unless `cpu_limit` or `timeout`, a limit on wall time, is given.
    `command` is kept with the study, to say how it was started.
    """
    folder = folder_path(out)
    watcher = watcher or Watcher()
    chosen = _by_label(methods)
    loaded = named_levels(levels)
    if not chosen or not loaded or repeat < 1:
        raise InputError("a comparison needs a level, a method and a repeat")
    protect_inputs([folder / name for name in DERIVED], loaded)
    if max_turns is not None:
        loaded = {name: level.limited_to(max_turns) for name, level in loaded.items()}
    experiment = Experiment(
        _with_known_answers(loaded, watcher.remark),
        chosen,
        _limits(timeout, cpu_limit, memory_mib),
        repeat=repeat,
        seed=seed,
        vary_seed=vary_seed,
        jobs=jobs,
        scheduler=scheduler,
        command=command,
        watcher=watcher,
    )
    with study_folder(folder, watcher.remark) as output:
        experiment.conduct(output)
        return reported(Archive(folder).latest(watcher.remark), output).runs


def _limits(timeout: float | None, cpu_limit: float | None, memory_mib: int | None) -> RunLimits:
    if timeout is None:
        cpu_limit = DEFAULT_CPU_LIMIT if cpu_limit is None else cpu_limit
        timeout = max(LEAST_DEFAULT_TIMEOUT, WALL_SECONDS_PER_CPU_SECOND * cpu_limit)
    return RunLimits(float(timeout), None if cpu_limit is None else float(cpu_limit), memory_mib)


def label_methods(methods: Iterable[tuple[str | None, MethodLike]]) -> dict[str, Method]:
    """By their labels. A method that is given none has its name, with its options."""
    return labelled([(label, resolve(method)) for label, method in methods])


def _by_label(methods: Methods) -> dict[str, Method]:
    if isinstance(methods, Mapping):
        return label_methods(methods.items())
    several = [methods] if isinstance(methods, str | Method) else methods
    return label_methods((None, method) for method in several)


def _with_known_answers(levels: dict[str, Level], tell: Tell) -> list[StudiedLevel]:
    known = KnownAnswers()
    studied = [StudiedLevel.of(name, level, known[name]) for name, level in levels.items()]
    for text in known.remarks:
        tell(text)
    return studied
