"""Run a bot on a level as CodinGame would, and say whether it won."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from planner.cli import options
from planner.cli.console import Exit, remark, say
from planner.formats.files import protect_inputs, save
from planner.formats.plans import format_plan
from planner.formats.text import name_of
from planner.game.referee import FIRST_TURN_SECONDS, TURN_SECONDS, referee
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.errors import InputError
from planner.views.page import SIGNATURE, replay_page
from planner.wording import counted, printable


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] LEVEL -- COMMAND..."
    options.add_level(parser)
    options.add_max_turns(parser)
    add = parser.add_argument
    for flag, default, turns in (
        ("--first-turn-timeout", FIRST_TURN_SECONDS, "the first answer"),
        ("--turn-timeout", TURN_SECONDS, "each later answer"),
    ):
        help_text = f"the time for {turns} ({default:g})"
        add(flag, type=options.seconds, default=default, metavar="SECONDS", help=help_text)
    add("--memory", type=options.mebibytes, metavar="SIZE", help="limit the bot's resident memory")
    add("--replay", metavar="FILE", help="save the legal moves; a .html name gets an animation")
    add("--json", action="store_true", help="print the verdict as one JSON line")


def run(arguments: Namespace) -> int:
    if not arguments.command:
        raise InputError("give the bot's command after --, as in: referee LEVEL -- python bot.py")
    level, name = options.level_of(arguments), name_of(arguments.level)
    protect_inputs([arguments.replay], [arguments.level, *arguments.command])
    if level.board != STANDARD_BOARD:
        raise InputError("CodinGame's protocol cannot describe another board", source=name)
    clocks = arguments.first_turn_timeout, arguments.turn_timeout
    game = referee(level, arguments.command, *clocks, arguments.memory)
    turns = len(game.moves)
    verdict = f"won in {counted(turns, 'turn')}"
    if game.loss:
        verdict = printable(f"lost on turn {turns + 1}: {game.loss}")
        for line in game.remarks.splitlines()[-8:]:
            remark(f"bot: {line[:200]}")
    if arguments.json:
        fields = {"version": 1, "level": arguments.level, "won": not game.loss, "turns": turns}
        details = {"moves": list(map(str, game.moves)), "answer_seconds": game.answer_seconds}
        say(json.dumps(fields | {"loss": game.loss} | details))
    else:
        say(verdict)
    if arguments.replay and arguments.replay.lower().endswith((".html", ".htm")):
        page = replay_page(level, tuple(game.moves), f"{name}: {verdict}")
        save(arguments.replay, page, remark, SIGNATURE)
    elif arguments.replay:
        save(arguments.replay, format_plan(game.moves), remark, r"\A([0-9]+ [A-Z]+\n)*\Z")
    return Exit.NO if game.loss else Exit.YES
