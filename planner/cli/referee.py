"""Run a bot on a level, or on each of a folder, as CodinGame would, and say whether it won."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.bots.referee import BotLimits
from planner.bots.verdicts import Refereed, referee_file, require_standard_board
from planner.cli import options
from planner.cli.console import complain, console, remark, say, say_json
from planner.cli.exit_codes import Exit
from planner.formats.files import level_paths
from planner.formats.levels import open_level
from planner.puzzle.errors import InputError
from planner.wording.phrases import counted, printable

RUNS_A_COMMAND = True  # which follows `--`, and is not parsed
SHOWN_LINES = 8  # of the stderr of a bot that has lost
SHOWN_WIDTH = 200

EXAMPLES = """\
virus-planner bot --export bot.py
virus-planner referee examples/levels/2-medium.txt -- python bot.py
"""


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] LEVEL -- COMMAND..."
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    options.add_max_turns(parser)
    for flag, default, turns in (
        ("--first-turn-timeout", BotLimits().first_turn_seconds, "the first answer"),
        ("--turn-timeout", BotLimits().turn_seconds, "each later answer"),
    ):
        help_text = f"the time for {turns} ({default:g})"
        add(flag, type=options.seconds, default=default, metavar="TIME", help=help_text)
    add("--memory", type=options.mebibytes, metavar="SIZE", help="limit the bot's resident memory")
    add("--replay", metavar="FILE", help="save the legal moves; a .html name gets an animation")
    options.add_json(parser, "each verdict")


def run(arguments: Namespace) -> int:
    if not arguments.command:
        raise InputError("give the bot's command after --, as in: referee LEVEL -- python bot.py")
    paths = list(level_paths([arguments.level]))
    in_folder = paths != [arguments.level]
    if arguments.replay and in_folder:
        raise InputError("--replay takes one level")
    replay = options.destination(arguments.replay, inputs=[arguments.level, *arguments.command])
    limits = BotLimits(arguments.first_turn_timeout, arguments.turn_timeout, arguments.memory)
    games = []
    for path in paths:
        try:
            file = open_level(path, arguments.max_turns)
            require_standard_board(file)
        except InputError as error:
            complain(error)
            continue
        game = referee_file(file, arguments.command, limits, replay, console)
        games.append(game)
        _print(path, game, as_json=arguments.json, with_path=in_folder)
    won = sum(game.won for game in games)
    if in_folder:
        optimal = sum(game.turns == game.optimum for game in games)
        show = remark if arguments.json else say
        show(f"won {won} of {counted(len(games), 'level')}, {optimal} in the fewest turns")
    if len(games) < len(paths):
        return Exit.BAD_INPUT
    return Exit.YES if won == len(games) else Exit.NO


def _print(path: str, game: Refereed, *, as_json: bool, with_path: bool) -> None:
    if game.loss:
        for line in game.stderr.splitlines()[-SHOWN_LINES:]:
            remark(f"bot: {line[:SHOWN_WIDTH]}")
    if as_json:
        fields = {
            "level": path,
            "won": game.won,
            "turns": game.turns,
            "optimum": game.optimum,
            "loss": game.loss,
            "moves": list(map(str, game.moves)),
            "answer_seconds": game.answer_seconds,
        }
        say_json(fields)
    else:
        prefix = f"{path}: " if with_path else ""
        say(printable(prefix + str(game)))
