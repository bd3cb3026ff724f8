"""Turn an outside SAT solver's answer to an exported formula into a plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.cli import options
from planner.cli.console import Exit, remark, say
from planner.cli.export import add_encoding, formula_of
from planner.formats import dimacs
from planner.formats.plans import format_plan
from planner.formats.text import name_of, read_text
from planner.puzzle.errors import InputError
from planner.puzzle.rules import IllegalMove, require_win


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("model", metavar="MODEL", nargs="?", default="-", help="the solver's output (stdin)")
    add("--horizon", type=options.natural, metavar="T", help="as exported (read from the model)")
    add_encoding(parser)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.model)
    level, name = options.level_of(arguments), name_of(arguments.model)
    try:
        verdict, true = dimacs.parse_answer(read_text(arguments.model, dimacs.MAX_MODEL_BYTES))
    except InputError as error:
        raise error.within(name) from None
    if verdict != "sat":
        says = "no plan fits the horizon" if verdict == "unsat" else "it did not finish"
        remark(f"{name}: the solver says that {says}")
        return Exit.NO if verdict == "unsat" else Exit.LIMIT
    formula = formula_of(level, arguments)
    # Every turn has a true variable, which bounds the work that a stray large number can cause.
    horizon = min((max(true) - 1) // formula.turn.stride, len(true))
    horizon = horizon if arguments.horizon is None else min(horizon, arguments.horizon)
    model = [v if v in true else -v for v in range(1, formula.variable_count(horizon) + 1)]
    plan = formula.plan_in(model, horizon)
    try:
        require_win(level, plan)
    except IllegalMove as fault:
        cause = f"this is no model of this level's {arguments.encoding} formula: {fault}"
        raise InputError(cause, source=name) from None
    say(format_plan(plan), end="")
    return Exit.YES
