"""Comparing methods on levels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.generating import Generated
from planner.api.reporting import TIME, Reported, reported
from planner.formats.files import folder_path, protect_inputs
from planner.formats.levels import LevelLike, named_levels
from planner.formats.levels.expected import Known, KnownAnswers
from planner.formats.text import Source
from planner.outputs.output import Tell
from planner.puzzle.errors import InputError
from planner.running.tasks import Watcher
from planner.solving.table import Method, MethodLike, resolve
from planner.studies.record.conditions import RunLimits
from planner.studies.record.design import StudiedLevel
from planner.studies.record.folder import DERIVED, study_folder
from planner.studies.run.entrants import Entrant, named_and_labelled
from planner.studies.run.experiment import Experiment, StudySettings

__all__ = ["StudySettings", "compare", "make_comparison", "run_limits"]

DEFAULT_CPU_LIMIT = 60.0
LEAST_DEFAULT_TIMEOUT = 60.0
WALL_SECONDS_PER_CPU_SECOND = 3  # by default, so that a busy machine does not end a run early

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
    made = make_comparison(levels, labelled, out, settings, max_turns, metric, watcher or Watcher())
    return made.runs


def make_comparison(
    levels: Levels,
    methods: Iterable[tuple[str | None, MethodLike]],  # each with its label, if it has one
    out: Source,
    settings: StudySettings,
    max_turns: int | None,
    metric: str,
    watcher: Watcher,
) -> Reported:
    folder = folder_path(out)
    chosen = named_and_labelled([(label, resolve(method)) for label, method in methods])
    studied = _with_known_answers(levels, max_turns, watcher.remark)
    if not chosen or not studied or settings.repeat < 1:
        raise InputError("a comparison needs a level, a method and a repeat")
    protect_inputs([folder / name for name in DERIVED], [level.name for level in studied])
    loaded = [level.loaded() for level in studied]
    entrants = {label: Entrant.of(name, method, loaded) for label, (name, method) in chosen.items()}
    experiment = Experiment(studied, entrants, settings, watcher)
    with study_folder(folder, watcher.remark) as output:
        return reported(experiment.conduct(output), metric, output)


def run_limits(timeout: float | None, cpu_limit: float | None, memory_mib: int | None) -> RunLimits:
    if timeout is None:
        cpu_limit = DEFAULT_CPU_LIMIT if cpu_limit is None else cpu_limit
        timeout = max(LEAST_DEFAULT_TIMEOUT, WALL_SECONDS_PER_CPU_SECOND * cpu_limit)
    return RunLimits(float(timeout), None if cpu_limit is None else float(cpu_limit), memory_mib)


def _with_labels(methods: Methods) -> Iterable[tuple[str | None, MethodLike]]:
    if isinstance(methods, Mapping):
        return methods.items()
    several = [methods] if isinstance(methods, str | Method) else methods
    return [(None, method) for method in several]


def _with_known_answers(levels: Levels, max_turns: int | None, tell: Tell) -> list[StudiedLevel]:
    is_several = isinstance(levels, Iterable) and not isinstance(levels, str | Generated)
    given: list[Any] = list(levels) if is_several else [levels]  # type: ignore[arg-type]
    generated = [each for each in given if isinstance(each, Generated)]
    answers = {each.level: Known(each.turns, "generate") for each in generated if each.turns}
    sources = [each.path or each.level if isinstance(each, Generated) else each for each in given]
    known = KnownAnswers()
    studied = []
    for name, level in named_levels(sources).items():
        limited = level if max_turns is None else level.limited_to(max_turns)
        studied.append(StudiedLevel.of(name, limited, known[name] or answers.get(level)))
    for text in known.remarks:
        tell(text)
    return studied
