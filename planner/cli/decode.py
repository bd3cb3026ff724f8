"""Turn an outside SAT or MaxSAT solver's answer to an exported formula into a plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.formulas import decode, unrolled
from planner.cli import options
from planner.cli.console import Exit, remark, say
from planner.cli.export import ENCODING_HELP
from planner.formats import answers
from planner.formats.plans import format_plan
from planner.formats.text import name_of, read_text
from planner.puzzle.errors import InputError


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", default="-", help="the solver's output (stdin)")
    add("--horizon", type=options.natural, metavar="T", help="as exported (read from the model)")
    add("--encoding", default="placements", help=ENCODING_HELP)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.model)
    level, name = options.level_of(arguments), name_of(arguments.model)
    formula = unrolled(level, arguments.encoding)
    try:
        verdict, true = answers.parse_answer(read_text(arguments.model, answers.MAX_BYTES))
    except InputError as error:
        raise error.within(name) from None
    if verdict != "sat":
        says = "no plan fits the horizon" if verdict == "unsat" else "it did not finish"
        remark(f"{name}: the solver says that {says}")
        return Exit.NO if verdict == "unsat" else Exit.LIMIT
    try:
        plan = decode(formula, true, arguments.horizon)
    except InputError as error:
        raise InputError(f"{error.cause} (encoding {arguments.encoding})", source=name) from None
    say(format_plan(plan), end="")
    return Exit.YES
