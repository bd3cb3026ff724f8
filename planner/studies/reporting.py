"""Reporting on stored runs, of one study or of several. Nothing here runs stored code."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from planner.formats import records
from planner.formats.files import folder_path
from planner.formats.text import Source
from planner.outputs.output import Output, Remark
from planner.puzzle.errors import InputError
from planner.studies.record.design import Design, Study
from planner.studies.record.folder import StudyFolder, store, study_folder
from planner.studies.record.joining import joined, relabelled
from planner.studies.report.analysis import Analysis
from planner.studies.report.summary import Summary, summary_of
from planner.views.backend import load_matplotlib


class Selection(NamedTuple):
    """What a report is to show of the stored runs."""

    every_run: bool
    only: Collection[str]
    renamings: Sequence[str]  # each as OLD=NEW
    metric: str


class Reported(NamedTuple):
    runs: list[dict[str, Any]]
    summary: Summary


def make_report(
    out: Source, studies: Sequence[Source], selection: Selection, remark: Remark
) -> Reported:
    folder = folder_path(out)
    if not studies:
        records.load(folder / "study.json", Design)  # so that a wrong path is not made a folder
        with study_folder(folder, remark) as output:
            study = _selected([StudyFolder(folder)], selection, remark, is_joined=False)
            return reported(study, selection.metric, output)
    parts = [StudyFolder(folder_path(each)) for each in studies]
    if folder.resolve() in [part.path.resolve() for part in parts]:
        raise InputError("this is a study to be joined; choose another folder", source=str(folder))
    study = _selected(parts, selection, remark, is_joined=True)
    with study_folder(folder, remark) as output:
        if (folder / "runs.jsonl").exists() and not StudyFolder(folder).study.design.parts:
            cause = "it has runs of its own, which would be lost; choose another folder"
            raise InputError(cause, source=str(folder))
        store(study, _sources(study, [part.path for part in parts], remark), output)
        return reported(study, selection.metric, output)


def _selected(
    folders: list[StudyFolder], selection: Selection, remark: Remark, *, is_joined: bool
) -> Study:
    if selection.every_run and all(each.version == Design.NEWEST for each in folders):
        remark("--all has no effect: an earlier study is in a numbered folder, which you can join")
    if selection.every_run or selection.only:
        study = joined(
            [s for each in folders for s in each.every_study(remark)], selection.only, remark
        )
    elif is_joined:
        study = joined([each.latest(remark) for each in folders], (), remark)
    else:
        study = folders[0].latest(remark)
    return relabelled(study, selection.renamings)


def _sources(study: Study, origins: list[Path], remark: Remark) -> dict[str, bytes]:
    """The content of the study's copies, by their places."""
    pins = {
        str(p.place): p for recipe in study.design.recipes.values() for p in recipe.kept.values()
    }
    found = {}
    for place, pin in pins.items():
        for folder in origins:
            with suppress(InputError):
                found[place] = pin.content_in(folder)
        if place not in found:
            remark(f"{place} is missing or edited, so the joined study lacks it")
    return found


def reported(study: Study, metric: str, output: Output) -> Reported:
    load_matplotlib()  # not before: it loads slowly, and would be in the memory of every run
    from planner.studies.report.files import write_report

    analysis = Analysis(study, metric)
    write_report(analysis, output)
    runs = [
        json.loads(records.encode(run)) | {"label": analysis.labels[run.method]}
        for run in study.runs
    ]
    return Reported(runs, summary_of(analysis))
