"""Running every method on every level. The same design resumes, and any other is a new study."""

from __future__ import annotations

import random
from collections import Counter
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from planner.formats import records
from planner.formats.ceilings import require_within_ceiling
from planner.outputs.output import Output
from planner.puzzle.errors import InputError
from planner.running.executor import Executor
from planner.running.machine import machine
from planner.running.tasks import Limits, Watcher
from planner.studies.record.conditions import RunLimits
from planner.studies.record.design import Design, StudiedLevel, Study
from planner.studies.record.folder import RECORDS, REPORT_FILES, StudyFolder, move_aside, store
from planner.studies.record.runs import Run
from planner.studies.run.methods import StudiedMethod
from planner.studies.run.planned import PlannedRun, planned_runs
from planner.studies.run.resuming import difference_in_design
from planner.wording.stops import Stop

ATTEMPTS = 3  # at a run that the wall limit cuts short while it waits


class StudySettings(NamedTuple):
    run_limits: RunLimits
    repeat: int
    seed: int
    vary_seed: bool
    # The rest is no part of the design.
    jobs: int | None
    scheduler: str | None
    command: str | None


class Experiment:
    def __init__(
        self,
        levels: list[StudiedLevel],
        methods: dict[str, StudiedMethod],  # by label
        settings: StudySettings,
        watcher: Watcher,
    ) -> None:
        require_within_ceiling("--repeat", settings.repeat)
        self._methods = list(methods.values())
        self._watcher = watcher
        loaded = {level.name: level.loaded() for level in levels}
        runs = planned_runs(loaded, self._methods, settings.repeat, settings.vary_seed)
        self._planned = {planned.key: planned for planned in runs}
        packages = tuple(name for each in self._methods for name in each.facts.packages)
        timeout, cpu_limit, memory_mib = structs.astuple(settings.run_limits)
        self._executor = Executor(
            Limits(timeout, memory_mib and int(memory_mib), None, cpu_limit, ATTEMPTS),
            watcher,
            settings.jobs if settings.scheduler else settings.jobs or 1,
            settings.scheduler,
            reuse_below_mib=0,
            packages=packages,
        )
        self._design = Design(
            methods=[studied.name for studied in self._methods],
            labels={each.name: label for label, each in methods.items() if label != each.name},
            recipes={studied.name: studied.recipe for studied in self._methods},
            levels=levels,
            runs=list(self._planned),
            timeout=timeout,
            cpu_limit=cpu_limit,
            memory_mib=memory_mib,
            repeat=settings.repeat,
            seed=settings.seed,
            vary_seed=settings.vary_seed,
            jobs=settings.jobs,
            machine=machine(packages),
            commands=[settings.command] if settings.command else [],
        )
        self._runs: dict[str, Run] = {}
        self._done: set[str] = set()  # the runs that are not to be repeated
        self._must_make_room = False
        self._stored_recipes: str | None = None  # as they are in study.json
        self._known_as_unpinned: set[StudiedMethod] = set()
        self._changes = Counter[tuple[str, str]]()  # by the run's key and the file

    def conduct(self, output: Output) -> Study:
        """Do the runs that the folder lacks."""
        output.require_writable([*RECORDS, *REPORT_FILES, "plots/cactus.svg"])
        self._remark_on_idle_options()
        if (output.folder / "study.json").exists():
            self._take_up(StudyFolder(output.folder), output)
        if self._executor.scheduler:
            for studied in self._methods:
                studied.pack_for_a_cluster()
        order = list(self._planned.values())
        random.Random(self._design.seed).shuffle(order)  # a machine that slows down hurts all alike
        while pending := [planned for planned in order if planned.key not in self._done]:
            self._run(pending, output)
        return Study(self._design, [self._runs[key] for key in self._planned])

    def _remark_on_idle_options(self) -> None:
        for studied in self._methods:
            for text in studied.facts.remarks:
                self._watcher.remark(text)
            if self._design.vary_seed and "seed" not in studied.facts.options:
                idle = "--vary-seed has no effect, as it has no option seed"
                self._watcher.remark(f"{studied.name}: {idle}")

    def _take_up(self, folder: StudyFolder, output: Output) -> None:
        """Resume its study, if that is this one."""
        if folder.is_empty:
            return
        if reason := self._difference_from(folder):
            self._watcher.remark(f"this is a new study, since {reason}")
            self._must_make_room = True
            return
        for run in sorted(folder.study.runs, key=lambda run: folder.lines[run.key]):
            planned = self._planned[run.key]
            self._runs[run.key] = replace(
                run, level=planned.level_name, method=planned.studied.name
            )
        self._done = {key for key, run in self._runs.items() if not run.was_cut_short}
        for studied, method in self._namesakes(folder.study).items():
            studied.pins.adopt(folder.study.design.recipes[method])
        done = f"{len(self._done)} of {len(self._planned)} runs"
        self._watcher.remark(f"{done} are in {folder.path} already")
        self._store(output)

    def _namesakes(self, stored: Study) -> dict[StudiedMethod, str]:
        """The name of each in the stored study, where its options may be spelled otherwise."""
        same = {each: each.name for each in self._methods if each.name in stored.design.recipes}
        return same | {self._planned[run.key].studied: run.method for run in stored.runs}

    def _difference_from(self, folder: StudyFolder) -> str | None:
        runs_here = not self._executor.scheduler
        if difference := difference_in_design(folder, self._design, runs_here=runs_here):
            return difference
        for studied, method in self._namesakes(folder.study).items():
            if change := studied.pins.difference_from(folder.study.design.recipes[method]):
                return f"the runs of {method} cannot be resumed: {change}"
        return None

    def _run(self, pending: list[PlannedRun], output: Output) -> None:
        """Do these runs.

        It ends early if one has used a changed file, and so has to be done again.
        """
        self._watcher.advanced(len(self._done), len(self._planned))
        load_alike = len(self._methods) == 1 or all(each.is_all_ours for each in self._methods)
        tasks = [
            planned.task(self._design.seed, is_warmed_up=not load_alike) for planned in pending
        ]
        with closing(self._executor.run(tasks)) as ends:
            for number, outcome in ends:
                planned = pending[number]
                if outcome.stopped == Stop.INTERRUPTED:
                    continue
                if changed := planned.studied.changed_in(outcome):
                    self._turn_to_copies(planned, changed)
                    return
                self._add(planned.record(outcome, self._design), output)
                self._watcher.advanced(len(self._done), len(self._planned))

    def _turn_to_copies(self, planned: PlannedRun, changed: list[str]) -> None:
        for name in changed:
            self._changes[planned.key, name] += 1
            if self._changes[planned.key, name] > 1:
                cause = (
                    f"it has changed, and {planned.studied.name} cannot be run from a copy of it"
                )
                raise InputError(f"{cause}; restore it, and the same command resumes", source=name)
            if name in planned.studied.pins.contents:
                self._watcher.remark(f"{name} has changed, so the study goes on with its own copy")
                planned.studied.use_copies([name])

    def _add(self, run: Run, output: Output) -> None:
        """Store a run.

        Nothing is written before a run has ended, so a command that fails changes nothing.
        """
        if self._must_make_room:
            self._must_make_room = False
            aside = move_aside(output)
            joining = f"`report {aside} {output.folder} --out DIR` joins the two"
            self._watcher.remark(f"the earlier study is now in {aside}; {joining}")
        is_repeated = run.key in self._runs
        self._runs[run.key] = run
        self._done.add(run.key)
        if is_repeated or self._stored_recipes != repr(self._design.recipes):
            self._store(output)
        else:
            output.append("runs.jsonl", records.encode(run))

    def _store(self, output: Output) -> None:
        sources: dict[str, bytes] = {}
        for studied in self._methods:
            kept = studied.recipe.kept
            sources |= {str(kept[name].place): studied.pins.contents[name] for name in kept}
        store(Study(self._design, list(self._runs.values())), sources, output)
        self._stored_recipes = repr(self._design.recipes)
        self._remark_on_missing_pins()

    def _remark_on_missing_pins(self) -> None:
        for studied in self._methods:
            if studied.recipe.unpinned and studied not in self._known_as_unpinned:
                self._known_as_unpinned.add(studied)
                cause = f"this study cannot be resumed, since {studied.recipe.unpinned}"
                self._watcher.remark(f"{studied.name}: {cause}")
