"""The results of the manual's studies, as the CSV files that are committed in `results/`."""

from __future__ import annotations

import csv
from pathlib import Path

from planner.formats.tables import as_csv
from planner.studies.report.analysis import Analysis
from planner.studies.report.scores import Measurement, Scores

FOLDER = Path(__file__).with_name("results")
VERSION = 1

_FIELDS = (
    *("status", "lower_bound", "upper_bound", "polished_turns"),
    *("cpu_seconds", "seconds", "peak_memory_mib"),
)
_COUNTERS = ("variables", "clauses", "conflicts", "positions")


def save(name: str, analysis: Analysis) -> None:
    """A row for each run. `failure` is empty if it solved its level."""
    rows: list[list[object]] = [["level", "method", "failure", *_FIELDS, *_COUNTERS, "version"]]
    for run in analysis.study.runs:
        measured = analysis.measured(run)
        figures = [*map(run.as_json().get, _FIELDS), *map(run.counts.get, _COUNTERS)]
        rows.append([run.level, measured.method, measured.failure, *figures, VERSION])
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.csv").write_text(as_csv(rows), encoding="utf-8", newline="")


def load(name: str, limit: float, kind: str | None = None) -> Scores:
    """Of all the levels, or of one kind."""
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        runs = list(map(_measurement, csv.DictReader(file)))
    runs = [run for run in runs if kind in (None, run.level.partition("/")[0])]
    methods = list(dict.fromkeys(run.method for run in runs))
    return Scores(runs, methods, list(dict.fromkeys(run.level for run in runs)), limit)


def _measurement(row: dict[str, str]) -> Measurement:
    return Measurement(
        row["level"],
        row["method"],
        float(row["cpu_seconds"]),
        row["failure"] or None,
        int(row["upper_bound"]) if row["upper_bound"] else None,
        {name: float(row[name]) for name in _COUNTERS if row[name]},
        int(row["polished_turns"]) if row.get("polished_turns") else None,
        int(row["lower_bound"]) if row["lower_bound"] else None,
    )
