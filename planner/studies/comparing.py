"""Conducting a study and writing its report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from planner.formats.files import folder_path, protect_inputs
from planner.formats.levels import LevelLike, named_levels
from planner.formats.levels.expected import KnownAnswer, KnownAnswers
from planner.formats.text import Source
from planner.outputs.output import Remark
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher
from planner.solving.table import MethodLike, resolve
from planner.studies.record.conditions import RunLimits
from planner.studies.record.design import StudiedLevel
from planner.studies.record.folder import DERIVED, study_folder
from planner.studies.reporting import Reported, reported
from planner.studies.run.experiment import Experiment, StudySettings
from planner.studies.run.methods import StudiedMethod, named_and_labelled

DEFAULT_CPU_LIMIT = 60.0
LEAST_DEFAULT_TIMEOUT = 60.0
WALL_SECONDS_PER_CPU_SECOND = 3  # by default, so that a busy machine does not end a run early


def make_comparison(
    levels: Iterable[LevelLike],
    methods: Iterable[tuple[str | None, MethodLike]],  # each with its label, if it has one
    out: Source,
    settings: StudySettings,
    max_turns: int | None,
    metric: str,
    watcher: Watcher,
    answers: Mapping[Level, KnownAnswer] | None = None,
) -> Reported:
    """Run the study in `out` and report on it. `answers` are for levels in no expected.csv."""
    folder = folder_path(out)
    chosen = named_and_labelled([(label, resolve(method)) for label, method in methods])
    studied = _with_known_answers(levels, max_turns, answers or {}, watcher.remark)
    if not chosen or not studied or settings.repeat < 1:
        raise InputError("a comparison needs a level, a method and a repeat")
    protect_inputs([folder / name for name in DERIVED], [level.name for level in studied])
    loaded = [level.loaded() for level in studied]
    by_label = {
        label: StudiedMethod.of(name, method, loaded) for label, (name, method) in chosen.items()
    }
    experiment = Experiment(studied, by_label, settings, watcher)
    with study_folder(folder, watcher.remark) as output:
        return reported(experiment.conduct(output), metric, output)


def run_limits(timeout: float | None, cpu_limit: float | None, memory_mib: int | None) -> RunLimits:
    if timeout is None:
        cpu_limit = DEFAULT_CPU_LIMIT if cpu_limit is None else cpu_limit
        timeout = max(LEAST_DEFAULT_TIMEOUT, WALL_SECONDS_PER_CPU_SECOND * cpu_limit)
    return RunLimits(float(timeout), None if cpu_limit is None else float(cpu_limit), memory_mib)


def _with_known_answers(
    levels: Iterable[LevelLike],
    max_turns: int | None,
    answers: Mapping[Level, KnownAnswer],
    remark: Remark,
) -> list[StudiedLevel]:
    known = KnownAnswers()
    studied = []
    for name, level in named_levels(levels).items():
        limited = level if max_turns is None else level.limited_to(max_turns)
        studied.append(StudiedLevel.of(name, limited, known[name] or answers.get(level)))
    for text in known.remarks:
        remark(text)
    return studied
