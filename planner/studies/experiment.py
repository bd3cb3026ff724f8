"""Running every method on every level, resuming where an earlier attempt ended."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from planner.formats import records
from planner.formats.ceilings import require_within_ceiling
from planner.methods.declaration import declaration_of
from planner.outputs.output import Output
from planner.running.executor import Executor
from planner.running.log import Log
from planner.running.machine import machine
from planner.running.tasks import Limits, Outcome, Watcher
from planner.solving.idle import idle_option_remarks
from planner.solving.table import Method
from planner.studies.archive import Archive
from planner.studies.conditions import Hardware, RunLimits
from planner.studies.recipes import Recipe, kept_recipe, with_files_from
from planner.studies.reuse import Agenda, agenda_for
from planner.studies.runs import jobs_for
from planner.studies.snapshots import has_changed
from planner.studies.store import REPORT_FILES, Run, StudiedLevel, StudyDesign

ATTEMPTS = 3  # at a run that is starved or suspended


class _Edited(Exception):
    """The user has saved a file that the runs load."""


@dataclass(frozen=True)
class Experiment:
    levels: list[StudiedLevel]
    methods: dict[str, Method]  # by label
    run_limits: RunLimits
    repeat: int
    seed: int
    vary_seed: bool
    jobs: int | None
    scheduler: str | None
    command: str | None
    watcher: Watcher

    def __post_init__(self) -> None:
        require_within_ceiling("--repeat", self.repeat)
        self._executor()  # it refuses bad limits

    def conduct(self, output: Output) -> None:
        """Do the runs that the folder lacks."""
        output.require_writable(["study.json", "runs.jsonl", *REPORT_FILES, "plots/cactus.svg"])
        self._remark_on_idle_options()
        recipes = {method.label: kept_recipe(method, output) for method in self.methods.values()}
        try:
            self._run_pending(output, recipes, watched=recipes.values())
        except _Edited as edited:
            self.watcher.remark(f"{edited} has changed, so the study goes on with its own copy")
            from_copies = {
                label: with_files_from(output.folder, recipes[method.label].copies, method)
                for label, method in self.methods.items()
            }
            replace(self, methods=from_copies)._run_pending(output, recipes, watched=())

    def _remark_on_idle_options(self) -> None:
        levels = [level.loaded() for level in self.levels]
        for method in self.methods.values():
            for text in idle_option_remarks(method, levels):
                self.watcher.remark(text)
            if self.vary_seed and "seed" not in method.options:
                idle = "--vary-seed has no effect, as it has no option seed"
                self.watcher.remark(f"{method.label}: {idle}")

    def _run_pending(
        self, output: Output, recipes: dict[str, Recipe], watched: Iterable[Recipe]
    ) -> None:
        executor = self._executor()
        log = Log(output, "runs.jsonl", Run)
        agenda = self._agenda(executor, log.records.values())
        design = self._design(executor, agenda, recipes)
        if (output.folder / "study.json").exists():
            design.earlier = Archive(output.folder).history_before(design)
        copies = {file: recipe.copies[file] for recipe in watched for file in recipe.files}

        @cache
        def store_design() -> None:
            """Not before a run has ended, so that a command that fails leaves the earlier study."""
            output.write("study.json", records.encode(design))

        def record_of(key: str, outcome: Outcome) -> Run:
            for file, place in copies.items():
                if has_changed(file, place):  # this run may have loaded either version
                    raise _Edited(file)
            store_design()
            job = agenda.jobs[key]
            return job.record(outcome, design.machine, recipes[job.method.label].copies.values())

        order = list(agenda.jobs)
        random.Random(self.seed).shuffle(order)  # a machine that slows down should hurt all alike
        tasks = {key: agenda.jobs[key].task() for key in order}
        executor.resume(log, tasks, record_of, again=tasks.keys() - agenda.reused.keys())
        store_design()

    def _executor(self) -> Executor:
        run_limits = self.run_limits
        methods = self.methods.values()
        packages = [name for method in methods for name in declaration_of(method.function).packages]
        memory_mib = None if run_limits.memory_mib is None else int(run_limits.memory_mib)
        return Executor(
            Limits(run_limits.timeout, memory_mib, None, run_limits.cpu_limit, ATTEMPTS),
            self.watcher,
            self.jobs if self.scheduler else self.jobs or 1,
            self.scheduler,
            reuse_below_mib=0,
            files=list(dict.fromkeys(file for method in methods for file in method.files)),
            packages=tuple(packages),
        )

    def _agenda(self, executor: Executor, stored: Iterable[Run]) -> Agenda:
        wanted = jobs_for(
            {level.name: level.loaded() for level in self.levels},
            self.methods.values(),
            executor.limits,
            None if self.scheduler else Hardware.of(machine(executor.packages)),
            self.seed,
            self.repeat,
            self.vary_seed,
        )
        agenda = agenda_for(wanted, stored)
        for text in agenda.remarks:
            self.watcher.remark(text)
        return agenda

    def _design(
        self, executor: Executor, agenda: Agenda, recipes: dict[str, Recipe]
    ) -> StudyDesign:
        labels = {method.label: label for label, method in self.methods.items()}
        return StudyDesign(
            methods=list(labels),
            labels={method: label for method, label in labels.items() if label != method},
            recipes=recipes,
            levels=self.levels,
            runs=list(agenda.jobs),
            renamed=agenda.renamed(),
            timeout=self.run_limits.timeout,
            cpu_limit=self.run_limits.cpu_limit,
            memory_mib=self.run_limits.memory_mib,
            repeat=self.repeat,
            seed=self.seed,
            vary_seed=self.vary_seed,
            jobs=self.jobs,
            machine=machine(executor.packages),
            commands=[self.command] if self.command else [],
        )
