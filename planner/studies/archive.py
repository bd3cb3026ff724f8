"""All that a study's folder holds: the latest command's runs, and those of earlier commands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from planner.formats import records
from planner.outputs.output import Tell
from planner.puzzle.errors import InputError
from planner.running.log import records_in
from planner.studies.leftovers import studies_of_leftovers
from planner.studies.store import Run, Study, StudyDesign
from planner.wording.phrases import counted


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._design = records.load(folder / "study.json", StudyDesign)
        self._stored = records_in(folder / "runs.jsonl", Run)

    def latest(self, tell: Tell | None = None) -> Study:
        """`tell` hears if that leaves stored runs out."""
        study = self._study_of(self._design)
        if tell and (left_out := len(self._stored.keys() - set(self._design.runs))):
            runs = f"{counted(left_out, 'stored run')} of earlier commands in {self.folder}"
            tell(f"the report leaves out {runs}; `report --all` covers every run")
        return study

    def every_study(self, tell: Tell) -> list[Study]:
        """One for each command, oldest first."""
        designs = [*self._design.earlier, self._design]
        described = {key for design in designs for key in design.runs}
        leftovers = [run for key, run in self._stored.items() if key not in described]
        return [*studies_of_leftovers(leftovers, designs, tell), *map(self._study_of, designs)]

    def history_before(self, new: StudyDesign) -> list[StudyDesign]:
        """The designs that stay of interest when a new one takes the place of the latest."""
        runs = self.latest().runs
        outgoing = structs.replace(
            self._design,
            runs=[run.key for run in runs],
            renamed={run.key: (run.level, run.method) for run in runs},  # even if one is repeated
            earlier=[],
        )
        return [each for each in (*self._design.earlier, outgoing) if not _is_covered(each, new)]

    def _study_of(self, design: StudyDesign) -> Study:
        runs = [
            _named(self._stored[key], design.renamed) for key in design.runs if key in self._stored
        ]
        levels = {level.name for level in design.levels}
        for run in runs:
            if run.level not in levels or run.method not in design.methods:
                cause = (
                    f"it has a run of {run.method} on {run.level}, which study.json does not list"
                )
                raise InputError(cause, source=str(self.folder / "runs.jsonl"))
        return Study(design, runs)


def _named(run: Run, renamed: Mapping[str, tuple[str, str]]) -> Run:
    level, method = renamed.get(run.key, (run.level, run.method))
    return replace(run, level=level, method=method)


def _is_covered(old: StudyDesign, new: StudyDesign) -> bool:
    has_same_limits = old.run_limits == new.run_limits and not old.other_limits
    return has_same_limits and set(old.runs) <= set(new.runs)
