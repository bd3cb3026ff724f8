"""Write a level as CodinGame's text, as a diamond or tray drawing, or as JSON."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.levels import LEVEL_FORMATS, convert
from planner.cli import options
from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    parser.add_argument("--to", choices=LEVEL_FORMATS, required=True)
    parser.add_argument("--out", metavar="FILE", help="write here instead of to standard output")
    options.add_max_turns(parser)


def run(arguments: Namespace) -> int:
    file = options.file_of(arguments)
    target = options.destination(arguments.out, inputs=[file.path])
    converted = convert(file, arguments.to)
    if target:
        target.write(converted.text)
    else:
        say(converted.text, end="")
    if converted.remark:
        advice = "; see --max-turns" if file.level.max_turns is None else ""
        remark(converted.remark + advice)
    return Exit.YES
