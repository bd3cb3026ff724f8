"""Write a level, or each level of a folder, for other solvers: SAT, MaxSAT, ASP or planners."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.exporting import (
    EXPORT_ENCODINGS,
    EXPORT_FORMATS,
    EXPORT_OBJECTIVES,
    Exporter,
    formats_taking,
)
from planner.cli import options
from planner.cli.console import remark, say_all
from planner.cli.exit_codes import Exit
from planner.wording.phrases import counted, joined_by_and

ENCODING_HELP = f"{EXPORT_ENCODINGS} (placements)"

EXAMPLES = """\
virus-planner export examples/levels/1-easy.txt --format dimacs --horizon 8 --out easy.cnf
virus-planner export examples/levels/1-easy.txt --format pddl --out easy
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    add("--format", choices=EXPORT_FORMATS, required=True)
    add("--horizon", type=options.natural, metavar="T", help=_help("horizon", "the most turns"))
    add("--encoding", help=_help("encoding", ENCODING_HELP))
    add(
        "--minimize", choices=EXPORT_OBJECTIVES, help=_help("minimize", "what a plan costs (turns)")
    )
    where = "a folder, or a file with the format's suffix (standard output)"
    add("--out", metavar="DIR", help=where)
    add("--force", action="store_true", help="keep no backup of a file of yours that is replaced")


def _help(setting: str, meaning: str) -> str:
    return f"{', '.join(formats_taking(setting))}: {meaning}"


def run(arguments: Namespace) -> int:
    exporter = Exporter(
        arguments.format, arguments.horizon, arguments.encoding, arguments.minimize, remark
    )
    if arguments.out in (None, "-"):
        say_all(exporter.lines(arguments.level, force=arguments.force))
        return Exit.YES
    paths = exporter.write(arguments.level, arguments.out, force=arguments.force)
    if len(paths) > 2:
        remark(f"wrote {counted(len(paths), 'file')} in {arguments.out}")
    else:
        remark(f"wrote {joined_by_and([str(path) for path in paths])}")
    return Exit.YES
