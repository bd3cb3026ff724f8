"""Run a bot on a level, or on each of a folder, as CodinGame would, and say whether it won."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from planner.api.bots import Allowance, Refereed, open_codingame_level, referee_bot
from planner.api.levels import find_levels
from planner.cli import options
from planner.cli.console import complain, console, remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError
from planner.views.results import against_optimum, finding
from planner.wording.phrases import counted, printable

RUNS_A_COMMAND = True  # which follows `--`, and is not parsed
SHOWN_LINES = 8  # of the stderr of a bot that has lost
SHOWN_WIDTH = 200


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] LEVEL -- COMMAND..."
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    options.add_max_turns(parser)
    for flag, default, turns in (
        ("--first-turn-timeout", Allowance().first_turn_seconds, "the first answer"),
        ("--turn-timeout", Allowance().turn_seconds, "each later answer"),
    ):
        help_text = f"the time for {turns} ({default:g})"
        add(flag, type=options.seconds, default=default, metavar="SECONDS", help=help_text)
    add("--memory", type=options.mebibytes, metavar="SIZE", help="limit the bot's resident memory")
    add("--replay", metavar="FILE", help="save the legal moves; a .html name gets an animation")
    add("--json", action="store_true", help="print each verdict as one JSON line")


def run(arguments: Namespace) -> int:
    if not arguments.command:
        raise InputError("give the bot's command after --, as in: referee LEVEL -- python bot.py")
    paths = find_levels([arguments.level])
    in_folder = paths != [arguments.level]
    if arguments.replay and in_folder:
        raise InputError("--replay takes one level")
    replay = options.destination(arguments.replay, inputs=[arguments.level, *arguments.command])
    allowance = Allowance(arguments.first_turn_timeout, arguments.turn_timeout, arguments.memory)
    games = []
    for path in paths:
        try:
            file = open_codingame_level(path, arguments.max_turns)
        except InputError as error:
            complain(error)
            continue
        game = referee_bot(file.level, arguments.command, allowance, console)
        games.append(game)
        _print(path, game, as_json=arguments.json, with_path=in_folder)
        if replay and game.match.loss and not game.match.moves:
            remark(f"the bot made no legal move, so nothing is written to {replay.name}")
        elif replay:
            replay.write(game.replay(replay.name, file.name, _in_words(game)))
    won = sum(not game.match.loss for game in games)
    if in_folder:
        optimal = sum(game.is_optimal for game in games)
        show = remark if arguments.json else say
        show(f"won {won} of {counted(len(games), 'level')}, {optimal} in the fewest turns")
    if len(games) < len(paths):
        return Exit.BAD_INPUT
    return Exit.YES if won == len(games) else Exit.NO


def _print(path: str, game: Refereed, *, as_json: bool, with_path: bool) -> None:
    match = game.match
    if match.loss:
        for line in match.remarks.splitlines()[-SHOWN_LINES:]:
            remark(f"bot: {line[:SHOWN_WIDTH]}")
    if as_json:
        fields = {
            "version": 1,
            "level": path,
            "won": not match.loss,
            "turns": len(match.moves),
            "optimum": game.optimum,
            "loss": match.loss,
            "moves": list(map(str, match.moves)),
            "answer_seconds": match.answer_seconds,
        }
        say(json.dumps(fields))
    else:
        prefix = f"{path}: " if with_path else ""
        say(printable(prefix + _in_words(game)))


def _in_words(game: Refereed) -> str:
    turns = len(game.match.moves)
    if game.match.loss:
        return f"lost on turn {turns + 1}: {game.match.loss}"
    won = f"won in {counted(turns, 'turn')}"
    if game.optimum is not None:
        return f"{won}; {against_optimum(turns, game.optimum)}"
    assert game.best
    return f"{won}; the optimum is {finding(game.best)}"
