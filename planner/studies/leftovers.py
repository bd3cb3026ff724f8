"""Runs that no stored design asks for. A study of version 1 kept only its latest command's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from planner.formats.plans import parse_plan
from planner.outputs.output import Tell
from planner.puzzle.errors import InputError
from planner.puzzle.rules import require_win
from planner.studies.store import Run, StudiedLevel, Study, StudyDesign
from planner.wording.phrases import counted


def studies_of_leftovers(
    runs: Sequence[Run], designs: Sequence[StudyDesign], tell: Tell
) -> list[Study]:
    """One for each version of a method. Such a run has only the name of its level."""
    levels = {level.name: level for design in reversed(designs) for level in design.levels}
    placed = [run for run in runs if run.level in levels and _fits(run, levels[run.level])]
    if placed:
        earlier = f"{counted(len(placed), 'run')} of an earlier release"
        tell(f"the levels of {earlier} are known only by name, and may have been edited since")
    if lost := len(runs) - len(placed):
        tell(f"left out {counted(lost, 'run')} of an earlier release, whose levels were not kept")
    versions = defaultdict(list)
    times_run = Counter[object]()
    for run in placed:
        setting = run.method, run.code, run.timeout, run.cpu_limit, run.memory_mib, run.seed
        times_run[setting, run.level, run.repeat] += 1  # a second time, its code had changed
        versions[setting, times_run[setting, run.level, run.repeat]].append(run)
    return [_study_of(some, levels, designs[0]) for some in versions.values()]


def _fits(run: Run, level: StudiedLevel) -> bool:
    try:
        if run.best_plan:
            require_win(level.loaded(), parse_plan("\n".join(run.best_plan)))
    except InputError:
        return False
    return True


def _study_of(runs: list[Run], levels: dict[str, StudiedLevel], oldest: StudyDesign) -> Study:
    first = runs[0]
    design = StudyDesign(
        methods=[first.method],
        labels=oldest.labels,
        levels=[levels[name] for name in dict.fromkeys(run.level for run in runs)],
        runs=[run.key for run in runs],
        timeout=first.timeout or oldest.timeout,
        cpu_limit=first.cpu_limit,
        memory_mib=first.memory_mib,
        repeat=max(run.repeat for run in runs),
        seed=first.seed,
        jobs=None,
        machine=first.machine,
    )
    return Study(design, runs)
