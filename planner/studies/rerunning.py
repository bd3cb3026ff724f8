"""Running a study again, from its folder alone."""

from __future__ import annotations

from planner.formats.files import folder_path
from planner.formats.tables import as_csv
from planner.formats.text import Source
from planner.methods.contract import Crash
from planner.puzzle.errors import InputError
from planner.running.tasks import Watcher
from planner.studies.record.folder import DIFFERENCES_FILE, StudyFolder, study_folder
from planner.studies.record.recipes import Recipe
from planner.studies.report.analysis import Analysis
from planner.studies.report.reruns import Difference, Rerun, rerun_against
from planner.studies.reporting import Reported, reported
from planner.studies.run.experiment import Experiment, StudySettings
from planner.studies.run.methods import StudiedMethod, program_here


class Original:
    """A study that can be run again. Nothing of it is run before `run_again`."""

    def __init__(self, study: Source, out: Source) -> None:
        self._folder = folder_path(study)
        self._out = folder_path(out)
        self._study = StudyFolder(self._folder).study
        design = self._study.design
        if self._out.resolve() == self._folder.resolve():
            raise InputError("this is the study itself; choose another folder", source=str(out))
        if design.other_limits:
            cause = "it joins runs under unlike limits; run each of its parts again by itself"
            raise InputError(cause, source=str(study))
        # What the user agrees to is what runs, even if the folder changes in between.
        self._contents: dict[str, dict[str, bytes]] = {}
        for method, recipe in design.recipes.items():
            try:
                self._contents[method] = self._contents_of(recipe)
            except InputError as error:
                raise self._refusal(method, error) from None

    @property
    def code(self) -> list[str]:
        """The files that it would load, and the outside solvers that it would start."""
        recipes = self._study.design.recipes.values()
        places = [pin.place for recipe in recipes for pin in recipe.kept.values()]
        commands = [recipe.command for recipe in recipes if recipe.command]
        programs = [" ".join([program_here(program), *flags]) for program, *flags in commands]
        return list(dict.fromkeys([str(self._folder / str(each)) for each in places] + programs))

    def run_again(
        self,
        jobs: int | None,
        scheduler: str | None,
        command: str | None,
        metric: str,
        watcher: Watcher,
    ) -> tuple[Rerun, Reported]:
        design = self._study.design
        methods = {design.label_of(method): self._method(method) for method in design.methods}
        vary_seed = design.vary_seed or any(map(self._has_varied_seeds, methods.values()))
        settings = StudySettings(
            design.run_limits, design.repeat, design.seed, vary_seed, jobs, scheduler, command
        )
        experiment = Experiment(design.levels, methods, settings, watcher)
        with study_folder(self._out, watcher.remark) as output:
            again = experiment.conduct(output)
            rerun = rerun_against(Analysis(self._study), Analysis(again))
            output.write(DIFFERENCES_FILE, as_csv([Difference._fields, *rerun.differences]))
            return rerun, reported(again, metric, output)

    def _contents_of(self, recipe: Recipe) -> dict[str, bytes]:
        if recipe.objects:
            passed = f"a program passed {recipe.objects[0]} to `compare`, and not a file"
            raise InputError(f"{passed}; any source of it in sources/ is only for reading")
        for file in recipe.typed_files:
            if recipe.named.get(file) not in recipe.kept:
                cause = f" ({recipe.unpinned})" if recipe.unpinned else ""
                raise InputError(f"its source {file} is missing{cause}")
        return {name: pin.content_in(self._folder) for name, pin in recipe.kept.items()}

    def _method(self, method: str) -> StudiedMethod:
        design = self._study.design
        levels = [level.loaded() for level in design.levels]
        try:
            return StudiedMethod.again(
                method, design.recipes[method], self._contents[method], levels
            )
        except (InputError, Crash) as error:
            raise self._refusal(method, error) from None

    def _has_varied_seeds(self, studied: StudiedMethod) -> bool:
        """Whether the repeats had different seeds.

        A study of version 1 does not say so, but its runs show it.
        """
        runs = [run for run in self._study.runs if run.method == studied.name]
        own = studied.facts.options.get("seed")
        return any(run.options.get("seed", own) != own for run in runs)

    def _refusal(self, method: str, cause: Exception) -> InputError:
        design = self._study.design
        text = f"{design.label_of(method)} cannot be run again: {cause}"
        if len(design.methods) > 1:
            text += "; `report --only LABEL --out DIR` makes a study of the other methods"
        return InputError(text, source=str(self._folder))
