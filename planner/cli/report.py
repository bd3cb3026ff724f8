"""Rebuild a comparison's tables and plots from its raw results, without running anything."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.api.comparing import digest, report
from planner.cli.console import console, remark, say
from planner.cli.exit_codes import Exit
from planner.wording.phrases import printable

EXAMPLES = """\
virus-planner compare examples/levels --method sat --method search --out study
virus-planner report study
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that `compare` wrote")


def run(arguments: Namespace) -> int:
    report(arguments.folder, watcher=console)
    return print_summary(arguments.folder)


def print_summary(folder: str) -> Exit:
    lines, remarks, is_alarmed = digest(folder)
    for line in lines:
        say(printable(line))
    for text in remarks:
        remark(text)
    agreement = "" if is_alarmed else "no disagreement; "
    remark(f"{agreement}the report is {Path(folder, 'report.html')}")
    return Exit.FAULT if is_alarmed else Exit.YES
