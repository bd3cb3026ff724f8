"""Running a study again, from its folder alone."""

from __future__ import annotations

from planner.api.reporting import reported
from planner.formats.files import folder_path
from planner.formats.tables import as_csv
from planner.formats.text import Source
from planner.outputs.output import Output
from planner.puzzle.errors import InputError
from planner.running.tasks import Watcher
from planner.solving.table import Method
from planner.studies.archive import Archive
from planner.studies.experiment import Experiment
from planner.studies.recipes import Recipe, program_here
from planner.studies.reruns import ANSWER, Difference, Rerun, rerun_against
from planner.studies.snapshots import Snapshot
from planner.studies.store import study_folder

__all__ = ["ANSWER", "DIFFERENCES_FILE", "Difference", "Original", "Rerun", "compare_like"]

DIFFERENCES_FILE = "differences.csv"


def compare_like(
    study: Source,
    out: Source,
    *,
    trust: bool = False,
    jobs: int | None = None,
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
    return original.run_again(jobs, scheduler, None, watcher or Watcher())


class Original:
    """A study that can be run again. Nothing of it is run before `run_again`."""

    def __init__(self, study: Source, out: Source) -> None:
        self._folder = folder_path(study)
        self._out = folder_path(out)
        self._study = Archive(self._folder).latest()
        design = self._study.design
        if self._out.resolve() == self._folder.resolve():
            raise InputError("this is the study itself; choose another folder", source=str(out))
        if design.other_limits:
            cause = "it joins runs under unlike limits; run each of its parts again by itself"
            raise InputError(cause, source=str(study))
        self._recipes = {method: design.recipe_of(method) for method in design.methods}
        # What the user agrees to is what runs, even if the folder changes in between.
        self._snapshots: list[Snapshot] = []
        for method, recipe in self._recipes.items():
            try:
                self._snapshots += self._snapshots_of(recipe)
            except InputError as error:
                raise self._refusal(method, error) from None

    @property
    def code(self) -> list[str]:
        """The files and the outside programs that it would run."""
        files = [str(self._folder / name) for each in self._snapshots for name in each.files]
        programs = [program_here(each.program) for each in self._recipes.values() if each.program]
        return list(dict.fromkeys(files + programs))

    def run_again(
        self, jobs: int | None, scheduler: str | None, command: str | None, watcher: Watcher
    ) -> Rerun:
        design = self._study.design
        with study_folder(self._out, watcher.remark) as output:
            methods = self._methods(output)
            experiment = Experiment(
                design.levels,
                methods,
                design.run_limits,
                repeat=design.repeat,
                seed=design.seed,
                vary_seed=design.vary_seed or self._has_varied_seeds(methods),
                jobs=jobs,
                scheduler=scheduler,
                command=command,
                watcher=watcher,
            )
            experiment.conduct(output)
            again = Archive(self._out).latest(watcher.remark)
            reported(again, output)
            rerun = rerun_against(self._study, again)
            output.write(DIFFERENCES_FILE, as_csv([Difference._fields, *rerun.differences]))
        return rerun

    def _snapshots_of(self, recipe: Recipe) -> list[Snapshot]:
        if recipe.objects:
            passed = f"a program passed {recipe.objects[0]} to `compare`, and not a file"
            raise InputError(f"{passed}; any source of it in sources/ is only for reading")
        if missing := [file for file in recipe.files if file not in recipe.copies]:
            raise InputError(f"its source {missing[0]} is missing")
        return [Snapshot.stored(self._folder, recipe.copies[file]) for file in recipe.files]

    def _methods(self, output: Output) -> dict[str, Method]:
        for snapshot in self._snapshots:
            snapshot.keep_in(output)
        methods = {}
        for name, recipe in self._recipes.items():
            try:
                methods[self._study.design.label_of(name)] = recipe.method(name, output.folder)
            except InputError as error:
                raise self._refusal(name, error) from None
        return methods

    def _has_varied_seeds(self, methods: dict[str, Method]) -> bool:
        """A study of version 1 does not say so, but its runs show it."""
        seeds = {method.label: method.options.get("seed") for method in methods.values()}
        runs = [run for run in self._study.runs if "seed" in run.options]
        return any(run.options["seed"] != seeds[run.method] for run in runs)

    def _refusal(self, method: str, cause: InputError) -> InputError:
        design = self._study.design
        text = f"{design.label_of(method)} cannot be run again: {cause}"
        if method not in design.recipes:
            text += " (studies of releases up to 0.3.0 hold no source)"
        if len(design.methods) > 1:
            text += "; `report --only LABEL --out DIR` makes a study of the other methods"
        return InputError(text, source=str(self._folder))
