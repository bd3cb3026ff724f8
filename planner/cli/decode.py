"""Turn the answer of a SAT or MaxSAT solver, clingo or a planner to an export into a plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.decoding import decode
from planner.cli import options
from planner.cli.console import console, remark, say_all
from planner.cli.exit_codes import Exit
from planner.cli.export import ENCODING_HELP
from planner.formats.text import name_of

EXAMPLES = """\
virus-planner export examples/levels/1-easy.txt --format dimacs --horizon 8 --out easy.cnf
cadical easy.cnf | virus-planner decode examples/levels/1-easy.txt
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", default="-", help="the solver's output (stdin)")
    add("--horizon", type=options.natural, metavar="T", help="as exported (read from the model)")
    add("--encoding", default="placements", help=ENCODING_HELP)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.model)
    decoded = decode(
        arguments.level,
        arguments.model,
        horizon=arguments.horizon,
        encoding=arguments.encoding,
        watcher=console,
    )
    if decoded.is_refuted:
        remark(f"{name_of(arguments.model)}: the solver says that no plan fits the horizon")
        return Exit.NO
    if decoded.plan is None:
        remark(f"{name_of(arguments.model)}: the solver says that it did not finish")
        return Exit.LIMIT
    say_all(f"{move}\n" for move in decoded.plan)
    return Exit.YES
