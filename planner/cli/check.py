"""Replay your moves: find the first illegal one, or learn how far a win is from the shortest."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.playing import check
from planner.cli import options
from planner.cli.console import explained, remark, say, say_json
from planner.cli.exit_codes import Exit, exit_code
from planner.puzzle.level import Level
from planner.solving.checking import Check
from planner.views.results import against_optimum, summary, unconfirmed_words
from planner.views.words import SLID_OUT
from planner.wording.phrases import counted

EXAMPLES = """\
echo "2 right, up; 0 left, down, left x4" | virus-planner check examples/levels/1-easy.txt -
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("plan", metavar="PLAN", help="one move a line, or - for standard input")
    options.add_json(parser, "the verdict")
    options.add_view(parser)
    options.add_max_turns(parser)
    options.add_method(parser)
    options.add_limits(parser, timeout=60)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.plan)
    level = options.file_of(arguments).level
    checked = check(level, arguments.plan, view=arguments.view, **options.solving(arguments))
    if checked.slid_out:
        remark(SLID_OUT)
    if checked.best and checked.best.rests_on and checked.optimum is not None:
        remark(unconfirmed_words(checked.best))
    words, code = _verdict(checked, level, arguments.view)
    if arguments.json:
        say_json({"level": arguments.level} | _fields_of(checked) | {"verdict": words})
    else:
        say(words)
    return code


def _verdict(checked: Check, level: Level, view: str) -> tuple[str, Exit]:
    played = counted(checked.turns, "turn")
    best = checked.best
    optimum = checked.optimum
    if checked.fault:
        return "illegal: " + "\n".join(explained(checked.fault, view)), Exit.NO
    if best is None:
        return f"not won: every move is legal, but the Virus is not out after {played}", Exit.NO
    if checked.won:
        ending, code = f"won in {played}", Exit.YES
    else:
        ending, code = f"lost: {played} exceed maxTurns, {level.max_turns}", Exit.NO
    if optimum is not None and optimum <= checked.turns:
        return f"{ending}; {against_optimum(checked.turns, optimum)}", code
    if exit_code(best) is Exit.LIMIT:
        return f"{ending}; the optimum is {summary(level, best)}", code
    return f"{ending}; but the solver says: {summary(level, best)}", Exit.FAULT


def _fields_of(checked: Check) -> dict[str, object]:
    best = checked.best
    return {
        "won": checked.won,
        "turns": checked.turns,
        "optimum": checked.optimum,
        "lower_bound": best and best.lower_bound,
        "upper_bound": best and best.upper_bound,
        "fault": checked.fault and str(checked.fault),
    }
