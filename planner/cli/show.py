"""Draw a level in the terminal, or as an SVG figure."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.cli import options
from planner.cli.console import say, use_colour
from planner.cli.exit_codes import Exit
from planner.views.svg import figure
from planner.views.terminal import draw_with_legend

EXAMPLES = """\
virus-planner show examples/levels/2-medium.txt --view tray
virus-planner show examples/levels/2-medium.txt --svg level.svg
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    options.add_view(parser)
    parser.add_argument("--svg", metavar="FILE", help="write a figure instead, or - for stdout")


def run(arguments: Namespace) -> int:
    level = options.file_of(arguments).level
    target = options.destination(arguments.svg, inputs=[arguments.level])
    if target:
        target.write(figure(level, arguments.view))
    else:
        say(draw_with_legend(level, arguments.view, use_colour()))
    return Exit.YES
