"""A study in a few lines, for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from planner.studies.report.analysis import Analysis, Group
from planner.studies.report.tables import IN_BRIEF, tables_of
from planner.views.tables import as_text
from planner.wording.stops import Stop


class Summary(NamedTuple):
    lines: list[str]
    remarks: list[str]
    is_alarmed: bool  # by a disagreement, or an invalid answer


def summary_of(analysis: Analysis) -> Summary:
    paragraphs = [each for group in analysis.groups for each in _paragraphs(analysis, group)]
    spaced = [line for paragraph in paragraphs for line in ("", *paragraph)]
    lines = [*analysis.alarms, *spaced[1:]]
    remarks = []
    last_crashes = {run.method: run for run in analysis.study.runs if run.stopped == Stop.CRASH}
    for method, run in last_crashes.items():
        remarks.append(f"{analysis.labels[method]} crashed: {run.error}")
        remarks += (run.traceback or "").splitlines()
    return Summary(lines, [*remarks, *analysis.cautions], bool(analysis.alarms))


def _paragraphs(analysis: Analysis, group: Group) -> Iterator[list[str]]:
    if not group.is_alone:
        yield [group.heading]
    tables = tables_of(analysis, group)
    yield from (as_text(tables[name].rows) for name in IN_BRIEF if name in tables)
    yield [group.conclusion.headline, *group.conclusion.details]
