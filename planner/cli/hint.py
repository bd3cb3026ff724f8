"""Give the next move of a shortest plan and the turns left, and nothing more."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.playing import hint
from planner.cli import options
from planner.cli.console import explained, remark, say
from planner.cli.exit_codes import Exit, exit_code
from planner.puzzle.rules import IllegalMove
from planner.views.results import summary
from planner.views.words import caption
from planner.wording.phrases import counted


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("--after", metavar="PLAN", help="the moves played so far, or - for stdin")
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
        say("illegal: " + "\n".join(explained(fault, arguments.view)))
        return Exit.NO
    if found.move:
        in_tray = caption(found.move, found.pushed, "tray")
        say(in_tray if arguments.view == "tray" else str(found.move))
    if found.turns_left is None:
        if found.move:
            say("that is the next move of the best plan found, which is not proved shortest")
        say(summary(level, found.result))
        return exit_code(found.result)
    if found.move:
        say(f"{counted(found.turns_left, 'turn')} left, counting this one")
    else:
        say("the Virus is already out")
    total = found.turns_played + found.turns_left
    if level.max_turns is not None and total > level.max_turns:
        remark(f"that makes {counted(total, 'turn')} in all, over the limit of {level.max_turns}")
        return Exit.NO
    return Exit.YES
