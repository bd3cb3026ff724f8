"""Exit codes, and everything that goes to stderr: remarks and the live status line."""

from __future__ import annotations

import os
import sys
import time
from enum import IntEnum


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    LIMIT = 3
    FAULT = 4
    INTERRUPTED = 130


class _StatusLine:
    """One line that rewrites itself, on a terminal only."""

    def __init__(self) -> None:
        self._visible, self._drawn = False, time.perf_counter()

    def show(self, text: str) -> None:
        if time.perf_counter() - self._drawn >= 0.1 and on_terminal():
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r{printable(text)[: width - 1]}\x1b[K", end="", file=sys.stderr, flush=True)
            self._visible, self._drawn = True, time.perf_counter()

    def clear(self) -> None:
        if self._visible:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._visible = False


status_line = _StatusLine()


def on_terminal() -> bool:
    return sys.stderr.isatty()


def use_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout.isatty()


def say(text: str, end: str = "\n") -> None:
    """A result, on stdout."""
    status_line.clear()
    print(text, end=end, flush=True)


def remark(text: object) -> None:
    status_line.clear()
    print(printable(str(text)), file=sys.stderr, flush=True)


def complain(text: object) -> None:
    remark(f"virus-planner: {text}")


def printable(text: str) -> str:
    """File names and bots' output must not steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
