"""Rebuild a study's tables and plots from its raw results, or join studies. It runs nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError
from planner.studies.report.scores import TIME
from planner.studies.report.summary import Summary
from planner.studies.reporting import Selection, make_report
from planner.wording.phrases import printable

EXAMPLES = """\
virus-planner compare examples/levels --method sat --method search --out study
virus-planner report study --metric positions --rename search=explicit
virus-planner report study --only sat --out sat-alone
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("studies", metavar="DIR", nargs="+", help="a folder that `compare` wrote, or several")
    add("--out", metavar="DIR", help="join the studies into a new one here")
    add(
        "--all",
        action="store_true",
        help="also the earlier runs in a study of release 0.4.0 or before",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="LABEL",
        help="of all, this method; repeat it",
    )
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="a label; repeat it")
    add_metric(parser)


def add_metric(parser: ArgumentParser) -> None:
    meaning = f"compare by this counter, such as conflicts ({TIME})"
    parser.add_argument("--metric", default=TIME, metavar="NAME", help=meaning)


def run(arguments: Namespace) -> int:
    out = arguments.out
    studies = arguments.studies
    if out is None:
        out, *studies = studies
        if studies:
            raise InputError("several studies need --out DIR, in which they are joined")
    selection = Selection(arguments.all, arguments.only, arguments.rename, arguments.metric)
    made = make_report(out, studies, selection, remark)
    return print_summary(made.summary, out)


def print_summary(summary: Summary, folder: str) -> Exit:
    lines, remarks, is_alarmed = summary
    for line in lines:
        say(printable(line))
    for text in remarks:
        remark(text)
    agreement = "" if is_alarmed else "no disagreement; "
    remark(f"{agreement}the report is {Path(folder, 'report.html')}")
    return Exit.FAULT if is_alarmed else Exit.YES
