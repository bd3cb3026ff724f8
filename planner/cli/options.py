"""Arguments that several commands share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from string import ascii_letters
from typing import TYPE_CHECKING, Any

from planner.cli.console import console
from planner.formats.levels import LevelFile, open_level
from planner.formats.ranges import as_range
from planner.puzzle.errors import InputError
from planner.running.tasks import DEFAULT_MEMORY_MIB

if TYPE_CHECKING:
    from planner.outputs.destination import Destination

_SECONDS_IN = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}


def add_level(parser: ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help="a level file, or - for standard input")


def add_levels(parser: ArgumentParser) -> None:
    parser.add_argument("levels", metavar="LEVEL", nargs="+", help="files, folders, or - for stdin")


def add_max_turns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-turns", type=natural, metavar="N", help="use this instead of the level's turn limit"
    )


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", default="sat", help="NAME[:OPTION=VALUE,...]; see `methods` (sat)"
    )
    parser.add_argument("--solver", help="the SAT back end, such as cadical195 or glucose4")


def add_limits(parser: ArgumentParser, timeout: float | None = None) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=timeout,
        metavar="TIME",
        help=f"the time limit for each run, such as 90s, 10m or 2h ({timeout or 'none'})",
    )
    add_memory(parser)


def add_memory(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory",
        type=mebibytes,
        default=DEFAULT_MEMORY_MIB,
        metavar="SIZE",
        help=f"the memory limit for each run, such as 500M or 4G ({DEFAULT_MEMORY_MIB}M)",
    )


def add_interval(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--gap", type=gap, metavar="N|any", help="stop at a plan within N turns of the bound")
    add("--plan", metavar="FILE", help="a plan to start from, or - for standard input")


def add_verbose(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="log horizons, plans and bounds to stderr"
    )


def add_view(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--view",
        choices=("diamond", "tray"),
        default="diamond",
        help="as on CodinGame (diamond, the default) or as the plastic game lies (tray)",
    )


def add_json(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what} as one line of JSON")


def limited(arguments: Namespace) -> dict[str, Any]:
    """The keywords that every long call of the API takes."""
    return {"timeout": arguments.timeout, "memory_mib": arguments.memory, "watcher": console}


def solving(arguments: Namespace) -> dict[str, Any]:
    return limited(arguments) | {"method": arguments.method, "solver": arguments.solver}


def file_of(arguments: Namespace) -> LevelFile:
    return open_level(arguments.level, getattr(arguments, "max_turns", None))


def destination(path: str | None, inputs: Iterable[str]) -> Destination | None:
    if path is None:
        return None
    from planner.outputs.destination import (
        Destination,  # it loads slowly, and most runs write no file
    )

    console.make_way_for(path)
    return Destination(path, inputs, console.remark)


def remark_on_idle_jobs(arguments: Namespace) -> None:
    """Say that --jobs has no effect, for a command that was given a single level."""
    if (arguments.jobs or 1) > 1:
        console.remark("--jobs has no effect on one level, since it counts levels at a time")


def one_from_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise InputError("only one file can come from standard input")


def natural(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def positive(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", text):
        raise ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)


def gap(text: str) -> int | str:
    if text.lower() == "any":
        return "any"
    try:
        return natural(text)
    except ArgumentTypeError:
        raise ArgumentTypeError(f"expected a number of turns or 'any', not {text!r}") from None


def span(least: int, text: str) -> range:
    try:
        return as_range(text, least)
    except InputError as error:
        raise ArgumentTypeError(error.cause) from None


def seconds(text: str) -> float:
    number = text.rstrip(ascii_letters)
    unit = text.removeprefix(number).lower()
    with suppress(ValueError, KeyError):
        value = float(number) * _SECONDS_IN[unit]
        if 0 < value < 1e9:
            return value
    raise ArgumentTypeError(f"expected a time above 0, such as 90, 90s, 10m or 2h, not {text!r}")


def mebibytes(text: str) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([mg])(?:i?b)?)?", text.lower())
    if match:
        number, unit = match.groups()
        size = int(float(number) * (1024 if unit == "g" else 1))
        if size >= 1:
            return size
    raise ArgumentTypeError(f"expected a size such as 500M or 4G, not {text!r}")
