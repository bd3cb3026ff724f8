"""Replay your moves: find the first illegal one, or learn how far a win is from the shortest."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.playing import check
from planner.cli import options
from planner.cli.console import explained, remark, say
from planner.cli.exit_codes import Exit, exit_code
from planner.views.results import against_optimum, summary
from planner.views.words import SLID_OUT
from planner.wording.phrases import counted


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("plan", metavar="PLAN", help="one move a line, or - for standard input")
    options.add_view(parser)
    options.add_max_turns(parser)
    options.add_method(parser)
    options.add_limits(parser, timeout=60)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.plan)
    level = options.file_of(arguments).level
    checked = check(level, arguments.plan, view=arguments.view, **options.solving(arguments))
    played = counted(checked.turns, "turn")
    best = checked.best
    optimum = checked.optimum
    if checked.fault:
        say("illegal: " + "\n".join(explained(checked.fault, arguments.view)))
        return Exit.NO
    if best is None:
        say(f"not won: every move is legal, but the Virus is not out after {played}")
        return Exit.NO
    if checked.slid_out:
        remark(SLID_OUT)
    verdict = (
        f"won in {played}" if checked.won else f"lost: {played} exceed maxTurns, {level.max_turns}"
    )
    if optimum is not None and optimum <= checked.turns:
        say(f"{verdict}; {against_optimum(checked.turns, optimum)}")
    elif exit_code(best) is Exit.LIMIT:
        say(f"{verdict}; the optimum is {summary(level, best)}")
    else:
        say(f"{verdict}; but the solver says: {summary(level, best)}")
        return Exit.FAULT
    return Exit.YES if checked.won else Exit.NO
