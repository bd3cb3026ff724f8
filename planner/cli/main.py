"""Choosing the command, and turning every failure into one message and an exit code."""

from __future__ import annotations

import errno
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Sequence
from typing import NoReturn

from planner import LimitReached
from planner.cli.commands import COMMANDS, module_of, parser_of, top_parser
from planner.cli.console import complain, console, remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError


class _OutOfTime(KeyboardInterrupt):
    """This process has used all that `ulimit -t` allows. What there is so far is still reported."""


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
    """Put a stand-in for each closed stream, or a file would take its number.

    Writing a result to it still fails.
    """
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, "r" if name == "stdin" else "w"))


def _let_streams_carry_any_text() -> None:
    """Let stdout and stderr take any character.

    Windows gives a pipe or a file a code page, which has no arrows.
    """
    wants_utf8 = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if wants_utf8 else None, errors="backslashreplace")


def _interrupt_on_signals() -> None:
    """Make SIGTERM and SIGHUP act as Ctrl-C.

    Repeats within a second are dropped: `timeout` signals twice, and the second would cut short the
    report of the bound.
    """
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
    for name in ("SIGINT", "SIGHUP"):  # a background job ignores the one, and nohup the other
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt)


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        return _run_command(arguments[0], arguments[1:])
    return _run_without_command(arguments)


def _run_command(name: str, arguments: list[str]) -> int:
    command = module_of(name)
    others_command: list[str] = []
    if getattr(command, "RUNS_A_COMMAND", False) and "--" in arguments:
        split = arguments.index("--")
        others_command = arguments[split + 1 :]
        arguments = arguments[:split]
    parsed = parser_of(name).parse(arguments)
    parsed.command = others_command
    if getattr(parsed, "verbose", False):
        from planner.cli.verbose import show_log  # logging loads slowly

        show_log()
    try:
        return int(command.run(parsed))
    except InputError as error:
        complain(error, getattr(parsed, "view", "diamond"))
        return Exit.BAD_INPUT


def _run_without_command(arguments: list[str]) -> int:
    parser = top_parser()
    if arguments and not arguments[0].startswith("-"):
        parser.error(f"there is no command {arguments[0]!r}; choose from {', '.join(COMMANDS)}")
    if shell := parser.parse_args(arguments).completion:
        from planner.cli.completion import completion_script  # it loads every command

        say(completion_script(shell))
        return Exit.YES
    parser.print_help(sys.stderr)
    return Exit.BAD_INPUT
