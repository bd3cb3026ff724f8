"""Running every method on every level, resuming where an earlier attempt ended."""

from __future__ import annotations

import json
import random
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.api import DEFAULT_MEMORY_MIB
from planner.formats import records
from planner.formats.expected import KnownAnswers
from planner.formats.files import folder_path, protect_inputs
from planner.formats.levels import LevelLike, format_level, named_levels
from planner.formats.text import Source
from planner.methods.declaration import declaration_of
from planner.outputs.output import Output, Tell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.log import Log
from planner.running.machine import machine
from planner.running.tasks import Limits, Outcome, Watcher
from planner.solving.idle import idle_option_remarks
from planner.solving.table import Method, MethodLike, resolve
from planner.studies.labels import labelled
from planner.studies.reuse import agenda_for
from planner.studies.runs import Job, jobs_for
from planner.studies.store import (
    DERIVED,
    REPORT_FILES,
    Run,
    StudiedLevel,
    StudyDesign,
    load_study,
    study_folder,
)
from planner.views.backend import load_matplotlib

if TYPE_CHECKING:
    from planner.studies.digest import Digest

DEFAULT_CPU_LIMIT = 60.0
LEAST_DEFAULT_TIMEOUT = 60.0
WALL_SECONDS_PER_CPU_SECOND = 3  # by default, so that a busy machine does not end a run early
ATTEMPTS = 3  # at a run that is starved or suspended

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
    watcher: Watcher | None = None,
) -> list[dict[str, Any]]:
    """Run methods on levels, files or folders, write a report in `out`, and return the runs.

    To give the methods short labels, pass them as a dictionary with the labels as its keys.
    A run has 60 s of CPU time, unless `cpu_limit` or `timeout`, a limit on wall time, is given.
    """
    folder = folder_path(out)
    watcher = watcher or Watcher()
    limits = _limits(timeout, cpu_limit, memory_mib)
    chosen = _by_label(methods)
    loaded = named_levels(levels)
    if not chosen or not loaded or repeat < 1:
        raise InputError("a comparison needs a level, a method and a repeat")
    protect_inputs([folder / name for name in DERIVED], loaded)
    if max_turns is not None:
        loaded = {name: level.limited_to(max_turns) for name, level in loaded.items()}
    executor = _executor(chosen.values(), limits, watcher, jobs, scheduler)
    wanted = list(jobs_for(loaded, chosen.values(), limits, seed, repeat, vary_seed))
    assert limits.seconds is not None
    design = StudyDesign(
        methods=[method.label for method in chosen.values()],
        labels={method.label: label for label, method in chosen.items() if label != method.label},
        levels=_with_known_answers(loaded, watcher.remark),
        runs=[],  # which depends on those that are stored
        timeout=limits.seconds,
        cpu_limit=limits.cpu_seconds,
        memory_mib=memory_mib,
        repeat=repeat,
        seed=seed,
        jobs=jobs,
        machine=machine(executor.packages),
    )
    for method in chosen.values():
        for text in idle_option_remarks(method, loaded.values()):
            watcher.remark(text)
        if vary_seed and "seed" not in method.options:
            watcher.remark(f"{method.label}: --vary-seed has no effect, as it has no option seed")
    with study_folder(folder, watcher.remark) as output:
        output.require_writable(["study.json", "runs.jsonl", *REPORT_FILES, "plots/cactus.svg"])
        _run_pending(wanted, design, executor, output, watcher.remark)
        return _report(output)


def _limits(timeout: float | None, cpu_limit: float | None, memory_mib: int | None) -> Limits:
    if timeout is None:
        cpu_limit = DEFAULT_CPU_LIMIT if cpu_limit is None else cpu_limit
        timeout = max(LEAST_DEFAULT_TIMEOUT, WALL_SECONDS_PER_CPU_SECOND * cpu_limit)
    cpu_seconds = None if cpu_limit is None else float(cpu_limit)
    return Limits(float(timeout), memory_mib, cpu_seconds=cpu_seconds, attempts=ATTEMPTS)


def label_methods(methods: Iterable[tuple[str | None, MethodLike]]) -> dict[str, Method]:
    """By their labels. A method that is given none has its name, with its options."""
    return labelled([(label, resolve(method)) for label, method in methods])


def _by_label(methods: Methods) -> dict[str, Method]:
    if isinstance(methods, Mapping):
        return label_methods(methods.items())
    several = [methods] if isinstance(methods, str | Method) else methods
    return label_methods((None, method) for method in several)


def _executor(
    methods: Collection[Method],
    limits: Limits,
    watcher: Watcher,
    jobs: int | None,
    scheduler: str | None,
) -> Executor:
    packages = [name for method in methods for name in declaration_of(method.function).packages]
    return Executor(
        limits,
        watcher,
        jobs if scheduler else jobs or 1,
        scheduler,
        reuse_below_mib=0,
        files=list(dict.fromkeys(file for method in methods for file in method.files)),
        packages=tuple(packages),
    )


def _with_known_answers(levels: dict[str, Level], tell: Tell) -> list[StudiedLevel]:
    known = KnownAnswers()
    studied = [
        StudiedLevel(name, len(level.board.cells) - 1, json.loads(format_level(level)), known[name])
        for name, level in levels.items()
    ]
    for text in known.remarks:
        tell(text)
    return studied


def _run_pending(
    wanted: list[Job], design: StudyDesign, executor: Executor, output: Output, tell: Tell
) -> None:
    log = Log(output.folder / "runs.jsonl", Run)
    agenda = agenda_for(wanted, log.records.values())
    for text in agenda.remarks:
        tell(text)
    design.runs = list(agenda.jobs)
    design.renamed = agenda.renamed()

    @cache
    def store_design() -> None:
        """Not before a run has ended, so that a command that fails leaves the earlier study."""
        output.write("study.json", records.encode(design))

    def record_of(key: str, outcome: Outcome) -> Run:
        store_design()
        return agenda.jobs[key].record(outcome, design.machine)

    order = list(agenda.jobs)
    random.Random(design.seed).shuffle(order)  # a machine that slows down should hurt all alike
    tasks = {key: agenda.jobs[key].task() for key in order}
    executor.resume(log, tasks, record_of, again=tasks.keys() - agenda.reused.keys())
    store_design()


def report(out: Source, *, watcher: Watcher | None = None) -> list[dict[str, Any]]:
    """Rebuild the tables and plots of a study from its raw results, and return the runs."""
    folder = folder_path(out)
    records.load(folder / "study.json", StudyDesign)  # so that a wrong path is not made a folder
    with study_folder(folder, (watcher or Watcher()).remark) as output:
        return _report(output)


def digest(out: Source) -> Digest:
    """What a terminal shows of a study."""
    from planner.studies.analysis import Analysis  # see _report
    from planner.studies.digest import digest_of

    return digest_of(Analysis(load_study(Path(out))))


def _report(output: Output) -> list[dict[str, Any]]:
    # SciPy and matplotlib load slowly, and would be in the memory of every run.
    load_matplotlib()
    from planner.studies.analysis import Analysis
    from planner.studies.report import write_report

    study = load_study(output.folder)
    write_report(Analysis(study), output)
    return [json.loads(records.encode(run)) for run in study.runs]
