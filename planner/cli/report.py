"""Rebuild a comparison's tables and plots from its raw results, without running anything."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.cli.console import Exit, printable, remark, say
from planner.experiments.analysis import Analysis
from planner.experiments.store import Study
from planner.experiments.study import rebuild_report
from planner.experiments.tables import as_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a folder that `compare` wrote")


def run(arguments: Namespace) -> int:
    return print_summary(rebuild_report(arguments.folder), arguments.folder)


def print_summary(study: Study, folder: Path) -> Exit:
    analysis = Analysis(study)
    alarms = analysis.alarms()
    for line in [*alarms, *as_text(analysis.summary())]:
        say(printable(line))
    crashes = {run["method"]: run["error"] for run in study.runs if run["stopped"] == "crash"}
    for method, error in crashes.items():
        remark(f"{method} crashed: {error}")
    if missing := len(study.settings["runs"]) - len(study.runs):
        remark(f"{missing} of {len(study.settings['runs'])} runs are still to do")
    remark(f"{'' if alarms else 'no disagreement; '}the report is {folder / 'report.html'}")
    return Exit.FAULT if alarms else Exit.YES
