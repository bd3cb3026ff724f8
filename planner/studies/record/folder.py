"""A study's folder: reading it, storing runs in it, and moving it aside for a new study."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from planner.formats import records
from planner.formats.text import Source
from planner.outputs.folders import require_absent, writing_in
from planner.outputs.output import Output, Remark
from planner.outputs.receipts import RECEIPTS_FILE, Receipts
from planner.puzzle.errors import InputError
from planner.running.log import numbered_records
from planner.studies.record import legacy
from planner.studies.record.design import Study
from planner.studies.record.recipes import PLACE
from planner.studies.record.runs import is_winning

RECORDS = ("runs.jsonl", "study.json")
REPORT_FILES = (
    *("results.csv", "horizons.csv", "bounds.csv", "routes.csv", "pairs.csv"),
    *("report.html", "summary.md", "summary.tex"),
)
DERIVED = (*REPORT_FILES, "plots")
DIFFERENCES_FILE = "differences.csv"

_HOW_TO_GO_ON = "restore or delete this line; the same compare command does a missing run again"


class StudyFolder:
    """What a folder holds. Raises InputError for a run that cannot have ended as it is stored."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._design = records.load(path / "study.json", legacy.StoredDesign)
        try:
            lines = list(numbered_records(path / "runs.jsonl", legacy.StoredRun))
        except InputError as error:
            raise self._fault(error.cause, error.line) from None
        self.lines = {run.key: number for number, run in lines}  # of runs.jsonl
        self._runs = {run.key: run for _, run in lines}
        for key, run in self._runs.items():
            if cause := run.inconsistency():
                raise self._fault(cause, self.lines[key])
        self.version = self._design.version
        self.is_empty = not self._runs
        self.study = self._checked(legacy.migrated(self._design, self._runs, path))

    def every_study(self, remark: Remark) -> list[Study]:
        """The folder's studies, oldest first.

        Up to release 0.4.0, it kept the runs of several commands.
        """
        earlier = legacy.earlier_studies(self._design, self._runs, self.path, remark)
        return [*map(self._checked, earlier), self.study]

    def latest(self, remark: Remark) -> Study:
        """The study of the last command. `remark` hears what that leaves out."""
        for text in legacy.omissions(self._design, self._runs, self.path):
            remark(text)
        return self.study

    def _checked(self, study: Study) -> Study:
        levels = {level.name: level.loaded() for level in study.design.levels}
        for run in study.runs:
            if run.level not in levels or run.method not in study.design.methods:
                cause = (
                    f"it is a run of {run.method} on {run.level}, which study.json does not list"
                )
                raise self._fault(cause, self.lines[run.key])
            if not is_winning(levels[run.level], run.best_plan):
                raise self._fault(f"its plan does not win {run.level}", self.lines[run.key])
        return study

    def _fault(self, cause: str, line: int | None) -> InputError:
        return InputError(f"{cause}; {_HOW_TO_GO_ON}", line, str(self.path / "runs.jsonl"))


def study_folder(out: Source, remark: Remark) -> AbstractContextManager[Output]:
    """Take a study's folder, or one that has none of a study's files."""
    return writing_in(out, Receipts.inside, remark, _require_study_or_free)


def _require_study_or_free(output: Output) -> None:
    if (output.folder / "study.json").exists():
        records.load(output.folder / "study.json", legacy.StoredDesign)
    else:
        cause = "it is not part of a study, and would be overwritten; choose another folder"
        require_absent(output.folder, [*DERIVED, "runs.jsonl"], cause)


def store(study: Study, sources: Mapping[str, bytes], output: Output) -> None:
    """Write a study's design, its runs and its `sources`, which are by their places."""
    for place, content in sources.items():
        output.write(place, [content])
    output.write("study.json", records.encode(study.design))
    output.write("runs.jsonl", map(records.encode, study.runs), force=True)


def move_aside(output: Output) -> Path:
    """Move the study to a numbered folder. Whatever else the user keeps in this one stays."""
    folder = output.folder

    def files(*patterns: str) -> list[str]:
        paths = (path for pattern in patterns for path in folder.glob(pattern))
        return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]

    sources = list(filter(PLACE.fullmatch, files("sources/**/*")))
    results = [*files("runs.jsonl", DIFFERENCES_FILE, *REPORT_FILES), *sources]
    for_a_paper = files("plots/*", "tables/*")
    target = output.copy_aside(["study.json", *results, *for_a_paper, *files(RECEIPTS_FILE)])
    for name in results:
        output.vacate(name, force=True)
    for name in for_a_paper:
        output.remove(name)
    output.remove_empty_folders("sources")
    # It marks the folder as a study's until the new one replaces it, which needs no backup now.
    output.note_as_ours("study.json", folder / "study.json")
    return target
