"""Write a certificate of a level's minimal turn count, or that it has no plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.api.proving import SOURCES, prove
from planner.cli import options
from planner.cli.console import Exit, remark, say
from planner.cli.outcomes import exit_code, finding
from planner.formats.text import name_of
from planner.proofs.kinds import KINDS
from planner.wording import counted, printable


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="the certificate's folder")
    add("--kind", choices=("auto", *KINDS), default="auto", help="the evidence (auto)")
    add(
        "--source",
        choices=SOURCES,
        default="auto",
        help="where a DRAT proof comes from (auto)",
    )
    add("--force", action="store_true", help="replace a certificate that is there already")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    level, name = options.level_of(arguments), name_of(arguments.level)
    settings = {"kind": arguments.kind, "source": arguments.source, "force": arguments.force}
    given = (
        arguments.level if Path(arguments.level).is_file() else level
    )  # a pipe gives it only once
    result = prove(given, arguments.out, **settings, **options.limited(arguments))
    if result.stopped:
        remark(f"{name}: {finding(level, result)}")
        return exit_code(result)
    found = "no plan exists" if result.turns is None else finding(level, result)
    say(printable(f"{name}: {found}; certificate in {arguments.out} (evidence: {result.route})"))
    if level.max_turns is not None and (result.turns or 0) > level.max_turns:
        remark(f"that is over the level's own limit of {counted(level.max_turns, 'turn')}")
    return Exit.YES
