"""Write a certificate of a level's minimal turn count, or that it has no plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from planner.api.proving import CHOICES, prove, prove_all
from planner.cli import options
from planner.cli.console import Exit, remark, say
from planner.cli.outcomes import exit_code, finding
from planner.formats.text import name_of
from planner.wording import counted, printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    add("--out", metavar="DIR", type=Path, required=True, help="for the certificate, or the bundle")
    for name, meaning in (
        ("kind", "the evidence"),
        ("source", "where a DRAT proof comes from"),
        ("encoding", "the formula that an LRAT proof refutes"),
    ):
        add(f"--{name}", choices=CHOICES[name], default="auto", help=f"{meaning} (auto)")
    add("--jobs", type=options.positive, metavar="N", help="levels at a time (one a core)")
    add("--force", action="store_true", help="replace a certificate that is there already")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    settings = {name: getattr(arguments, name) for name in (*CHOICES, "force")}
    settings |= options.limited(arguments)
    if Path(arguments.level).is_dir():
        return _prove_folder(arguments, settings)
    level, name = options.level_of(arguments), name_of(arguments.level)
    given = (
        arguments.level if Path(arguments.level).is_file() else level
    )  # a pipe gives it only once
    result = prove(given, arguments.out, **settings)
    if result.stopped:
        remark(f"{name}: {finding(result)}")
        return exit_code(result)
    found = "no plan exists" if result.turns is None else finding(result)
    say(printable(f"{name}: {found}; certificate in {arguments.out} (evidence: {result.route})"))
    if level.max_turns is not None and (result.turns or 0) > level.max_turns:
        remark(f"that is over the level's own limit of {counted(level.max_turns, 'turn')}")
    return Exit.YES


def _prove_folder(arguments: Namespace, settings: dict[str, Any]) -> int:
    try:
        results = prove_all(arguments.level, arguments.out, jobs=arguments.jobs, **settings)
    except KeyboardInterrupt:
        remark("finished certificates are kept; the same command resumes")
        raise
    failed = {name: result for name, result in results.items() if result.stopped}
    for name, result in failed.items():
        remark(f"{name}: {result.error if result.stopped == 'unsupported' else finding(result)}")
    written = counted(len(results) - len(failed), "new certificate")
    missing = f", and {counted(len(failed), 'level')} without one" if failed else ""
    say(printable(f"{written}{missing}; the index is {arguments.out / 'index.csv'}"))
    codes = [
        Exit.BAD_INPUT if r.stopped == "unsupported" else exit_code(r) for r in failed.values()
    ]
    return max(codes, default=Exit.YES)
