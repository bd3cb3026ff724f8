"""Compare an encoding's models with the rules, on seeded small levels."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.auditing import LEVELS, audit
from planner.cli import options
from planner.cli.console import Exit, say, use_colour
from planner.formats.levels import format_level
from planner.formats.pictures import legend
from planner.methods.sat.options import ENCODING_NAMES
from planner.puzzle.rules import position_after
from planner.views.terminal import draw
from planner.wording import printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("encoding", metavar="FILE.py", help=f"the encoding: {ENCODING_NAMES}")
    add("--levels", type=options.positive, default=LEVELS, metavar="N", help=f"to try ({LEVELS})")
    add("--seed", type=options.natural, default=0, metavar="N", help="(0)")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    settings = {"levels": arguments.levels, "seed": arguments.seed} | options.limited(arguments)
    found, name = audit(arguments.encoding, **settings), printable(arguments.encoding)
    if not (fault := found.fault):
        covered = dict(found.covered)
        positions = covered.pop("positions")
        features = ", ".join(
            f"{count} with {feature}" for feature, count in sorted(covered.items())
        )
        say(f"{name}: the models are the legal moves in all {positions} positions ({features})")
        return Exit.YES
    level = fault.level
    board = draw(level.starting_at(position_after(level, fault.played)), in_colour=use_colour())
    after = f", after {', '.join(map(str, fault.played))}" if fault.played else ""
    say(f"{name}: {fault.cause}\n\n{board}\n\n{legend(level, 'diamond')}\n")
    say(f"That is this level{after}:\n{' '.join(format_level(level).split())}")
    return Exit.NO
