"""Arguments that several commands share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import Any

from planner.cli.console import console
from planner.formats.levels import as_level
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits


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
        metavar="SECONDS",
        help=f"the time limit for each run ({timeout or 'none'})",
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


def add_view(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--view",
        choices=("diamond", "tray"),
        default="diamond",
        help="as on CodinGame (diamond, the default) or as the plastic game lies (tray)",
    )


def executor_of(arguments: Namespace) -> Executor:
    limits = Limits(arguments.timeout, arguments.memory)
    return Executor(limits, console, getattr(arguments, "jobs", None))


def limited(arguments: Namespace) -> dict[str, Any]:
    """The keywords that every long call of the API takes."""
    return {"timeout": arguments.timeout, "memory_mib": arguments.memory, "watcher": console}


def solving(arguments: Namespace) -> dict[str, Any]:
    return limited(arguments) | {"method": arguments.method, "solver": arguments.solver}


def level_of(arguments: Namespace) -> Level:
    return as_level(arguments.level, getattr(arguments, "max_turns", None))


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


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text.removesuffix("s"))) < 1e9:
            return value
    raise ArgumentTypeError(f"expected a number of seconds above 0, not {text!r}")


def mebibytes(text: str) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([mg])(?:i?b)?)?", text.lower())
    size = float(match[1]) * (1024 if match[2] == "g" else 1) if match else 0
    if size < 1:
        raise ArgumentTypeError(f"expected a size such as 500M or 4G, not {text!r}")
    return int(size)
