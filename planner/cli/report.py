"""Rebuild a study's tables and plots from its raw results, or join studies. It runs nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.api.reporting import Digest, make_report
from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError
from planner.wording.phrases import printable

EXAMPLES = """\
virus-planner compare examples/levels --method sat --method search --out study
virus-planner report study
virus-planner report study --only sat --out sat-alone
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("studies", metavar="DIR", nargs="+", help="a folder that `compare` wrote, or several")
    add("--out", metavar="DIR", help="join the studies into a new one here")
    add("--all", action="store_true", help="cover the runs of earlier commands too")
    add(
        "--only",
        action="append",
        default=[],
        metavar="LABEL",
        help="of all, this method; repeat it",
    )


def run(arguments: Namespace) -> int:
    out = arguments.out
    studies = arguments.studies
    if out is None:
        out, *studies = studies
        if studies:
            raise InputError("several studies need --out DIR, in which they are joined")
    made = make_report(out, studies, arguments.all, arguments.only, remark)
    return print_summary(made.digest, out)


def print_summary(digest: Digest, folder: str) -> Exit:
    lines, remarks, is_alarmed = digest
    for line in lines:
        say(printable(line))
    for text in remarks:
        remark(text)
    agreement = "" if is_alarmed else "no disagreement; "
    remark(f"{agreement}the report is {Path(folder, 'report.html')}")
    return Exit.FAULT if is_alarmed else Exit.YES
