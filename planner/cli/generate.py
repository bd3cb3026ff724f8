"""Make a seeded, reproducible set of levels, each with its fewest turns in expected.csv."""

from __future__ import annotations

import re
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from planner.cli import options
from planner.cli.console import Exit, printable, remark, say
from planner.cli.outcomes import run_limited, stop_code
from planner.experiments.generator import Request, generate
from planner.experiments.tables import as_csv
from planner.formats.files import write_file
from planner.formats.levels import as_file
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.supervisor import Limits
from planner.wording import counted

INDEX_VERSION = 1


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="a new or empty folder")
    add("--count", type=options.positive, default=10, metavar="N", help="levels to make (10)")
    add("--seed", type=options.natural, default=0, metavar="N", help="(0)")
    add("--turns", type=partial(_span, 1), default="10-100", metavar="A-B", help="optimum (10-100)")
    add("--molecules", type=partial(_span, 1), default="4-6", metavar="A-B", help="with 0 (4-6)")
    add("--dead", type=partial(_span, 0), default="0-2", metavar="A-B", help="dead cells (0-2)")
    add("--shapes", choices=("game", "random"), default="game", help="the game's nine, or random")
    add("--size", type=partial(_span, 1), default="1-3", metavar="A-B", help="random shapes' cells")
    add("--singles", type=options.natural, default=0, metavar="N", help="extra one-cell molecules")
    add(
        "--radius",
        type=int,
        choices=range(1, 14),
        default=3,
        metavar="R",
        help="2R²+2R+1 cells (3)",
    )
    add("--timeout", type=options.seconds, default=120, metavar="SECONDS", help="for the set (120)")


def run(arguments: Namespace) -> int:
    request = Request(**{name: getattr(arguments, name) for name in Request.__annotations__})
    request.check()
    folder, count = arguments.out, arguments.count
    if folder.exists() and any(folder.iterdir()):
        raise InputError("this folder is not empty; choose a new one", source=str(folder))
    deadline = time.perf_counter() + arguments.timeout
    made: set[Level] = set()
    index: list[tuple[object, ...]] = [("level", "status", "turns", "seed", "version")]
    for number in range(1, count + 1):
        task = partial(generate, request, f"{arguments.seed} {number}", made)
        limits = Limits(max(deadline - time.perf_counter(), 0.001))
        outcome = run_limited(f"level {number} of {count}", task, limits)
        if outcome.stopped:
            advice = "widen --turns, change the molecules, or raise --timeout"
            remark(f"the request was not met: made {len(made)} of {count} levels; {advice}")
            return stop_code(outcome)
        level, turns = outcome.value
        name, text = as_file(level, str(number))
        made.add(level)
        index.append((name, "optimal", turns, arguments.seed, INDEX_VERSION))
        write_file(folder / name, text)
        write_file(folder / "expected.csv", as_csv(index))
        say(printable(f"{folder / name}: {counted(turns, 'turn')}"))
    return Exit.YES


def _span(least: int, text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,6})(?:(?:-|\.\.|:)([0-9]{1,6}))?", text)
    if not match or not least <= int(match[1]) <= int(match[2] or match[1]):
        raise ArgumentTypeError(f"expected N or a range such as 5-8, from {least} up, not {text!r}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)
