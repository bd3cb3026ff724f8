"""A study in a few lines, for a terminal."""

from __future__ import annotations

from typing import NamedTuple

from planner.studies import summaries
from planner.studies.analysis import Analysis
from planner.views.tables import as_text
from planner.wording.stops import Stop


class Digest(NamedTuple):
    lines: list[str]
    remarks: list[str]
    is_alarmed: bool  # by a disagreement, or an invalid answer


def digest_of(analysis: Analysis) -> Digest:
    scores = analysis.scores
    lines = [*analysis.alarms, *as_text(summaries.coverage(scores))]
    if scores.with_unproved_plans():
        lines += ["", *as_text(summaries.plan_quality(scores))]
    lines += ["", analysis.conclusion.headline, *analysis.conclusion.details]
    remarks = []
    last_crashes = {run.method: run for run in analysis.study.runs if run.stopped == Stop.CRASH}
    for method, run in last_crashes.items():
        remarks.append(f"{analysis.labels[method]} crashed: {run.error}")
        remarks += (run.traceback or "").splitlines()
    return Digest(lines, [*remarks, *analysis.cautions], bool(analysis.alarms))
