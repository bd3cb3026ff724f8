"""Make a seeded, reproducible set of levels, with their fewest turns in expected.csv.

Dense levels are large and full, and come without answers.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from planner.api.generating import generate
from planner.cli import options
from planner.cli.console import console, say
from planner.cli.exit_codes import Exit
from planner.generators.sets import Generated
from planner.generators.sources import DENSE_FILL, DENSE_SIDE, SOURCES
from planner.wording.phrases import counted, printable

EXAMPLES = """\
virus-planner generate --source census --turns 10-30 --out suite
virus-planner generate --source dense --side 16 --count 3 --out dense
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="a new or empty folder, or an earlier set")
    add("--source", choices=SOURCES, default="random", help="the kind of level (random)")
    add("--count", type=options.positive, default=10, metavar="N", help="levels to make (10)")
    add(
        "--seed",
        type=options.natural,
        default=0,
        metavar="N",
        help="the same flags give the same levels (0)",
    )
    add(
        "--turns",
        type=partial(options.span, 1),
        default="10-100",
        metavar="A-B",
        help="the fewest turns (10-100)",
    )
    add(
        "--molecules",
        type=partial(options.span, 1),
        default="4-6",
        metavar="A-B",
        help="with the Virus (4-6)",
    )
    add(
        "--dead",
        type=partial(options.span, 0),
        default="0-2",
        metavar="A-B",
        help="dead cells (0-2)",
    )
    add(
        "--shapes",
        choices=("game", "random"),
        default="game",
        help="the game's nine (the default), or random",
    )
    add(
        "--size",
        type=partial(options.span, 1),
        default="1-3",
        metavar="A-B",
        help="cells of a random shape (1-3)",
    )
    add(
        "--singles",
        type=options.natural,
        default=0,
        metavar="N",
        help="one-cell molecules added to a finished layout, to crowd it (0)",
    )
    add(
        "--radius",
        type=int,
        choices=range(1, 14),
        default=3,
        metavar="R",
        help="a diamond of 2R²+2R+1 cells, up to R = 13 (3)",
    )
    add(
        "--side",
        type=partial(options.span, 0),
        metavar="A-B",
        help=f"cells along a dense board ({DENSE_SIDE})",
    )
    add(
        "--fill",
        type=partial(options.span, 0),
        metavar="A-B",
        help=f"percent of a dense board that is covered ({DENSE_FILL})",
    )
    add("--timeout", type=options.seconds, default=120, metavar="TIME", help="for the set (120)")


def run(arguments: Namespace) -> int:
    def announce(made: Generated) -> None:
        if made.turns is None:
            say(printable(f"{made.path}: {counted(len(made.level.molecules), 'molecule')}"))
        else:
            say(printable(f"{made.path}: {counted(made.turns, 'turn')}"))

    settings = {name: value for name, value in vars(arguments).items() if name != "command"}
    generate(**settings, watcher=console, on_level=announce)
    return Exit.YES
