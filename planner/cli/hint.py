"""Give the next move of a shortest plan and the turns left, and nothing more."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.playing import Hint, hint
from planner.cli import options
from planner.cli.console import explained, remark, say, say_json
from planner.cli.exit_codes import Exit, exit_code
from planner.puzzle.level import Level
from planner.puzzle.rules import IllegalMove
from planner.views.results import summary, unconfirmed_words
from planner.views.words import caption
from planner.wording.phrases import counted

# The fields of --json. The result's plan is left out, since a hint gives away one move.
_OF_THE_HINT = ("move", "pushed", "turns_left", "turns_played")
_OF_ITS_RESULT = ("status", "lower_bound", "upper_bound", "stopped", "error")

EXAMPLES = """\
virus-planner hint examples/levels/2-medium.txt --view tray
echo "2 RIGHT" | virus-planner hint examples/levels/1-easy.txt --after -
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("--after", metavar="PLAN", help="the moves played so far, or - for stdin")
    options.add_json(parser, "the hint")
    options.add_view(parser)
    options.add_max_turns(parser)
    options.add_method(parser)
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.after)
    level = options.file_of(arguments).level
    try:
        found = hint(
            level, arguments.after or (), view=arguments.view, **options.solving(arguments)
        )
    except IllegalMove as fault:
        if arguments.json:
            say_json(
                {
                    "level": arguments.level,
                    **dict.fromkeys(_OF_THE_HINT + _OF_ITS_RESULT),
                    "fault": str(fault),
                }
            )
        else:
            say("illegal: " + "\n".join(explained(fault, arguments.view)))
        return Exit.NO
    if arguments.json:
        say_json({"level": arguments.level, **_fields_of(found), "fault": None})
    else:
        _print(found, level, arguments.view)
    if found.turns_left is None:
        return exit_code(found.result)
    if found.result.rests_on:
        remark(unconfirmed_words(found.result))
    total = found.turns_played + found.turns_left
    if level.max_turns is not None and total > level.max_turns:
        remark(f"that makes {counted(total, 'turn')} in all, over the limit of {level.max_turns}")
        return Exit.NO
    return Exit.YES


def _print(found: Hint, level: Level, view: str) -> None:
    if found.move:
        say(caption(found.move, found.pushed, "tray") if view == "tray" else str(found.move))
    if found.turns_left is None:
        if found.move:
            say("that is the next move of the best plan found, which is not proved shortest")
        say(summary(level, found.result))
    elif found.move:
        say(f"{counted(found.turns_left, 'turn')} left, counting this one")
    else:
        say("the Virus is already out")


def _fields_of(found: Hint) -> dict[str, object]:
    of_hint = {name: getattr(found, name) for name in _OF_THE_HINT}
    of_result = {name: getattr(found.result, name) for name in _OF_ITS_RESULT}
    return of_hint | of_result | {"move": found.move and str(found.move)}
