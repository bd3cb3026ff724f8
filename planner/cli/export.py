"""Write a level, or each level of a folder, for other solvers: SAT, MaxSAT, ASP or planners."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.cli import options
from planner.cli.console import console, remark, say_all
from planner.cli.exit_codes import Exit
from planner.encodings.frozen import FOR_ONE_HORIZON
from planner.encodings.objectives import OBJECTIVES
from planner.exports.exporter import DEFAULT_TIMEOUT, Exporter
from planner.exports.table import FORMATS
from planner.exports.targets import export_files, export_lines
from planner.formats.formulas.compression import COMPRESSIONS
from planner.methods.sat.options import ENCODING_NAMES
from planner.wording.phrases import counted, joined_by_and

ENCODING_HELP = f"{', '.join(FOR_ONE_HORIZON)}, {ENCODING_NAMES} (placements)"

EXAMPLES = """\
virus-planner export examples/levels/1-easy.txt --format dimacs --horizon 8 --out easy.cnf
virus-planner export examples/levels/1-easy.txt --format pddl --out easy
virus-planner export examples/levels/1-easy.txt --format dimacs --horizon 5-9 --out five
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    add("--format", choices=FORMATS, required=True)
    turns = "the most turns, or several, as in 8, 5-9 or optimal-1,optimal"
    add("--horizon", metavar="T", help=_help("horizon", turns))
    add("--encoding", help=_help("encoding", ENCODING_HELP))
    add("--minimize", choices=OBJECTIVES, help=_help("minimize", "what a plan costs (turns)"))
    where = "a folder, or a file such as x.cnf or x.cnf.xz (standard output)"
    add("--out", metavar="PATH", help=where)
    add("--compress", choices=COMPRESSIONS, help="each file in the folder")
    solving = f"for solving a level, to learn its formulas' answers ({DEFAULT_TIMEOUT:g})"
    add("--timeout", type=options.seconds, metavar="TIME", help=solving)
    add("--force", action="store_true", help="keep no backup of a file of yours that is replaced")


def _help(setting: str, meaning: str) -> str:
    formats = [name for name, form in FORMATS.items() if setting in form.takes]
    return f"{', '.join(formats)}: {meaning}"


def run(arguments: Namespace) -> int:
    exporter = Exporter(
        arguments.format,
        horizon=arguments.horizon,
        encoding=arguments.encoding,
        minimize=arguments.minimize,
        compress=arguments.compress,
        timeout=arguments.timeout,
        watcher=console,
    )
    if arguments.out in (None, "-"):
        say_all(export_lines(exporter, arguments.level, force=arguments.force))
        return Exit.YES
    paths = export_files(exporter, arguments.level, arguments.out, force=arguments.force)
    if len(paths) > 2:
        remark(f"wrote {counted(len(paths), 'file')} in {arguments.out}")
    else:
        remark(f"wrote {joined_by_and([str(path) for path in paths])}")
    return Exit.YES
