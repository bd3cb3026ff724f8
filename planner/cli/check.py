"""Replay your moves: find the first illegal one, or learn how far a win is from the shortest."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.cli import options
from planner.cli.console import Exit, say
from planner.cli.outcomes import exit_code, solve_one, summary
from planner.formats.plans import load_plan
from planner.methods.contract import Status
from planner.puzzle.rules import IllegalMove, is_won, position_after
from planner.wording import counted


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("plan", metavar="PLAN", help="one move a line, or - for standard input")
    options.add_max_turns(parser)
    options.add_method(parser)
    options.add_limits(parser, timeout=60)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.plan)
    level, plan = options.level_of(arguments), load_plan(arguments.plan)
    played = counted(len(plan), "turn")
    try:
        position = position_after(level, plan)
    except IllegalMove as fault:
        say(f"illegal: {fault}")
        return Exit.NO
    if not is_won(level, position):
        say(f"not won: every move is legal, but the Virus is not out after {played}")
        return Exit.NO
    in_time = level.max_turns is None or len(plan) <= level.max_turns
    verdict = (
        f"won in {played}" if in_time else f"lost: {played} exceed maxTurns, {level.max_turns}"
    )
    unlimited = level.limited_to(None)
    best = solve_one(unlimited, arguments)
    if best.turns == len(plan) or (best.turns is None and best.lower_bound == len(plan)):
        say(f"{verdict}; that is optimal")
    elif best.turns is not None and best.turns < len(plan):
        say(f"{verdict}; that is {len(plan) - best.turns} more than the optimum of {best.turns}")
    elif best.status is Status.UNKNOWN and exit_code(best) is Exit.LIMIT:
        say(f"{verdict}; the optimum is {summary(unlimited, best)}")
    else:
        say(f"{verdict}; but the solver says: {summary(unlimited, best)}")
        return Exit.FAULT
    return Exit.YES if in_time else Exit.NO
