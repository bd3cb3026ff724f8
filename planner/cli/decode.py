"""Turn the answer of a SAT or MaxSAT solver, clingo or a planner to an export into a plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.formulas import decode_answer
from planner.cli import options
from planner.cli.console import remark, say_all
from planner.cli.exit_codes import Exit
from planner.cli.export import ENCODING_HELP


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", default="-", help="the solver's output (stdin)")
    add("--horizon", type=options.natural, metavar="T", help="as exported (read from the model)")
    add("--encoding", default="placements", help=ENCODING_HELP)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.model)
    level = options.file_of(arguments).level
    decoded = decode_answer(level, arguments.model, arguments.encoding, arguments.horizon)
    has_settings = arguments.horizon is not None or arguments.encoding != "placements"
    if has_settings and not decoded.used_formula:
        remark("--horizon and --encoding have no effect on the answer of clingo or a planner")
    if decoded.is_refuted:
        remark(f"{decoded.name}: the solver says that no plan fits the horizon")
        return Exit.NO
    if decoded.plan is None:
        remark(f"{decoded.name}: the solver says that it did not finish")
        return Exit.LIMIT
    say_all(f"{move}\n" for move in decoded.plan)
    return Exit.YES
