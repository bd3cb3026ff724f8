"""Write a level as CodinGame's text, as a diamond or tray drawing, or as JSON."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.converting import convert
from planner.cli import options
from planner.cli.console import console, say
from planner.cli.exit_codes import Exit
from planner.formats.levels import FORMATS

EXAMPLES = """\
virus-planner convert examples/levels/1-easy.txt --to json
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("--to", choices=FORMATS, required=True)
    parser.add_argument("--out", metavar="FILE", help="write here instead of to standard output")
    options.add_max_turns(parser)


def run(arguments: Namespace) -> int:
    text = convert(
        arguments.level, arguments.to, arguments.out, max_turns=arguments.max_turns, watcher=console
    )
    if arguments.out is None:
        say(text, end="")
    return Exit.YES
