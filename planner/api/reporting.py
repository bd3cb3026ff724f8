"""Reporting on stored runs, of one study or of several. Nothing here runs stored code."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from planner.formats import records
from planner.formats.files import folder_path
from planner.formats.text import Source
from planner.outputs.output import Output, Tell
from planner.puzzle.errors import InputError
from planner.running.tasks import Watcher
from planner.studies.analysis import Analysis
from planner.studies.archive import Archive
from planner.studies.digest import Digest, digest_of
from planner.studies.joining import joined
from planner.studies.snapshots import Snapshot
from planner.studies.store import Study, study_folder
from planner.views.backend import load_matplotlib

__all__ = ["Digest", "digest", "make_report", "report", "reported"]


class Reported(NamedTuple):
    runs: list[dict[str, Any]]
    digest: Digest


def report(
    out: Source,
    *,
    studies: Source | Iterable[Source] = (),
    all: bool = False,
    only: str | Iterable[str] = (),
    watcher: Watcher | None = None,
) -> list[dict[str, Any]]:
    """Rebuild the tables and plots of a study from its raw results, and return the runs.

    With `studies`, it joins those into the new study `out`.
    """
    folders = [studies] if isinstance(studies, str | PathLike) else list(studies)
    labels = [only] if isinstance(only, str) else list(only)
    return make_report(out, folders, all, labels, (watcher or Watcher()).remark).runs


def make_report(
    out: Source, studies: Sequence[Source], every_run: bool, only: Collection[str], tell: Tell
) -> Reported:
    folder = folder_path(out)
    if not studies:
        Archive(folder)  # so that a wrong path is not made a folder
        with study_folder(folder, tell) as output:
            archive = Archive(folder)
            if every_run or only:
                return reported(joined(archive.every_study(tell), only, tell), output)
            return reported(archive.latest(tell), output)
    archives = [Archive(folder_path(each)) for each in studies]
    if folder.resolve() in [archive.folder.resolve() for archive in archives]:
        raise InputError("this is a study to be joined; choose another folder", source=str(folder))
    if every_run or only:
        parts = [part for archive in archives for part in archive.every_study(tell)]
    else:
        parts = [archive.latest(tell) for archive in archives]
    study = joined(parts, only, tell)
    with study_folder(folder, tell) as output:
        _store(study, [archive.folder for archive in archives], output, tell)
        return reported(study, output)


def _store(study: Study, origins: list[Path], output: Output, tell: Tell) -> None:
    if (output.folder / "runs.jsonl").exists() and not output.is_ours("runs.jsonl"):
        cause = "it has runs of its own, which would be lost; choose another folder"
        raise InputError(cause, source=str(output.folder))
    recipes = study.design.recipes.values()
    for place in dict.fromkeys(place for recipe in recipes for place in recipe.copies.values()):
        if snapshot := _snapshot_in(origins, place):
            snapshot.keep_in(output)
        else:
            tell(f"{place} is missing or edited, so the joined study lacks it")
    output.write("runs.jsonl", map(records.encode, study.runs))
    output.write("study.json", records.encode(study.design))


def _snapshot_in(folders: list[Path], place: str) -> Snapshot | None:
    for folder in folders:
        with suppress(InputError):
            return Snapshot.stored(folder, place)
    return None


def reported(study: Study, output: Output) -> Reported:
    load_matplotlib()  # not before: it loads slowly, and would be in the memory of every run
    from planner.studies.report import write_report

    analysis = Analysis(study)
    write_report(analysis, output)
    return Reported([json.loads(records.encode(run)) for run in study.runs], digest_of(analysis))


def digest(out: Source) -> Digest:
    """What a terminal shows of a study's latest command."""
    return digest_of(Analysis(Archive(Path(out)).latest()))
