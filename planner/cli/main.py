"""Choosing the command, and turning every failure into one message and an exit code."""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from planner import LimitReached
from planner.cli.console import complain, console, remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError
from planner.version import __version__
from planner.wording.phrases import printable

COMMANDS = {
    "solve": "find a shortest plan",
    "play": "set up, play and follow a level in the browser",
    "hint": "give the next best move",
    "check": "replay your own moves",
    "show": "draw a level",
    "convert": "write a level in another format",
    "prove": "write a certificate of the minimal turn count",
    "verify": "check certificates",
    "export": "write a level as DIMACS, WCNF, ASP or PDDL",
    "decode": "turn an outside solver's answer into a plan",
    "audit": "compare an encoding of your own with the rules",
    "bot": "play CodinGame's protocol, or export a bot to paste there",
    "referee": "run a bot as CodinGame would",
    "methods": "list the solving methods and their options",
    "compare": "run methods on levels and report",
    "report": "rebuild a comparison's tables and plots",
    "generate": "make levels with a known optimum",
    "census": "find the fewest turns of every level that the box can make",
    "graph": "describe a level's state graph",
}


class _OutOfTime(KeyboardInterrupt):
    """This process has used all that `ulimit -t` allows. What there is so far is still reported."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))

    def _print_message(self, message: str, file: object = None) -> None:
        """argparse's own would hide a failed write to stdout."""
        if file is sys.stdout:
            say(message, end="")
        else:
            for line in message.splitlines():
                remark(line)


def main(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(list(arguments))
    except SystemExit as early:  # from argparse
        return int(early.code or 0)
    except LimitReached as limit:
        remark(str(limit))
        return Exit.LIMIT
    except _OutOfTime:
        complain("the system's limit on CPU time came first")
        return Exit.LIMIT
    except KeyboardInterrupt:
        complain("interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        return Exit.BROKEN_PIPE
    except OSError as error:
        cause = error.strerror or error
        complain(f"{error.filename}: {cause}" if error.filename else cause)
        is_out_of_room = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        return Exit.LIMIT if is_out_of_room else Exit.BAD_INPUT
    except MemoryError:
        complain("out of memory")
        return Exit.LIMIT
    except Exception as error:
        if os.environ.get("VIRUS_PLANNER_DEBUG"):
            raise
        complain(f"internal fault: {type(error).__name__}: {error}")
        return Exit.FAULT


def run() -> NoReturn:
    _interrupt_on_signals()
    _fill_closed_streams()
    _let_streams_carry_any_text()
    code = main(sys.argv[1:])
    console.clear()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # already dealt with; keep the interpreter from trying again
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # spares the last collection, a tenth of a short run
    sys.exit(code)


def _fill_closed_streams() -> None:
    """Or a file would take the number of one. Writing a result to this stand-in still fails."""
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, "r" if name == "stdin" else "w"))


def _let_streams_carry_any_text() -> None:
    """Windows gives a pipe or a file a code page, which has no arrows."""
    wants_utf8 = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if wants_utf8 else None, errors="backslashreplace")


def _interrupt_on_signals() -> None:
    """SIGTERM acts as Ctrl-C. Repeats within a second are dropped: `timeout` signals twice, and
    the second would cut short the report of the bound."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + 1
            raise KeyboardInterrupt

    def run_out(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # the system repeats it every second
        raise _OutOfTime

    if hasattr(signal, "SIGXCPU"):
        signal.signal(signal.SIGXCPU, run_out)
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        return _run_command(arguments[0], arguments[1:])
    return _explain_commands(arguments)


def _run_command(name: str, arguments: list[str]) -> int:
    command = import_module(f"planner.cli.{name}")
    parser = _Parser(prog=f"virus-planner {name}", description=command.__doc__)
    command.configure(parser)
    others_command: list[str] = []
    if getattr(command, "RUNS_A_COMMAND", False) and "--" in arguments:
        split = arguments.index("--")
        others_command = arguments[split + 1 :]
        arguments = arguments[:split]
    parsed = parser.parse_intermixed_args(arguments, argparse.Namespace(command=others_command))
    try:
        return int(command.run(parsed))
    except InputError as error:
        complain(error, getattr(parsed, "view", "diamond"))
        return Exit.BAD_INPUT


def _explain_commands(arguments: list[str]) -> int:
    parser = _Parser(
        prog="virus-planner",
        description="Shortest plans, by SAT, for CodinGame's The Virus (Anti-Virus).",
        epilog="Exit codes: 0 yes, 1 a definite no, 2 bad input, 3 a limit came first, "
        "4 disagreement or fault, 130 interrupted.",
    )
    parser.add_argument("--version", action="version", version=f"virus-planner {__version__}")
    listing = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        listing.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return Exit.BAD_INPUT
