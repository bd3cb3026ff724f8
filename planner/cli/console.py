"""The standard streams: results, remarks and the live status line."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TextIO

from planner import Progress, Watcher
from planner.puzzle.errors import InputError
from planner.wording.phrases import printable

JSON_VERSION = 1  # of every line that --json prints

_BAR_WIDTH = 30
_NAME_WIDTH = 40
_SECONDS_PER_FRAME = 0.1
_CLEAR_TO_END_OF_LINE = "\x1b[K"


class Console(Watcher):
    """The remarks and the status line, on stderr.

    If that is closed or full, the command goes on without it.
    """

    def __init__(self) -> None:
        self._visible = False
        self._drawn = time.perf_counter()
        self._bar = ""
        self._tally = ""  # what follows the bar
        self._tenths_logged = 0
        self._first: tuple[float, int] | None = None  # when, and at how many, the bar began
        self.takes_results = False

    def make_way_for(self, output_file: str | None) -> None:
        """Send results to stderr, if a file is to have stdout to itself."""
        self.takes_results = output_file == "-"

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        if time.perf_counter() - self._drawn < _SECONDS_PER_FRAME:
            return
        parts = [f"{seconds:.1f} s"]
        if progress.upper_bound is not None:
            parts.append(f"{progress.lower_bound} to {progress.upper_bound} turns")
        elif progress.lower_bound:
            parts.append(f"horizon {progress.lower_bound - 1} ruled out")
        parts += [progress.activity] if progress.activity else _counts_in(progress)
        opening = f"{name[-_NAME_WIDTH:]}: "
        if not self._bar:
            self._show(opening, ", ".join(parts))
        elif progress.activity:
            self._show(f"{self._bar}{self._tally}; {opening}", progress.activity)
        else:
            self._show(self._bar, self._tally)

    def advanced(self, done: int, total: int) -> None:
        self._first = self._first or (time.perf_counter(), done)
        began, done_before = self._first
        filled = "#" * (_BAR_WIDTH * done // total)
        self._bar = f"[{filled.ljust(_BAR_WIDTH, '.')}] "
        self._tally = f"{done}/{total} runs"
        if done_before < done < total:
            left = round((time.perf_counter() - began) * (total - done) / (done - done_before))
            self._tally += f", about {left // 60}:{left % 60:02} left"
        if on_terminal():
            self._show(self._bar, self._tally)
        elif 10 * done // total > self._tenths_logged:
            self._tenths_logged = 10 * done // total
            self.remark(self._bar + self._tally)

    def remark(self, text: str) -> None:
        self.clear()
        super().remark(text)

    def clear(self) -> None:
        if self._visible:
            self._write(f"\r{_CLEAR_TO_END_OF_LINE}")
            self._visible = False

    def _show(self, opening: str, news: str) -> None:
        if time.perf_counter() - self._drawn >= _SECONDS_PER_FRAME:
            self._drawn = time.perf_counter()
            if on_terminal():
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                line = _fitted(printable(opening), news, columns - 1)
                self._write(f"\r{line}{_CLEAR_TO_END_OF_LINE}")
                self._visible = True

    def _write(self, text: str) -> None:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)


def _counts_in(progress: Progress) -> list[str]:
    counters = [each for each in ("positions", "proof_steps", "layouts") if each in progress.counts]
    return [f"{int(progress.counts[each]):,} {each.replace('_', ' ')}" for each in counters]


def _fitted(opening: str, news: str, width: int) -> str:
    """The opening gets only the room that the news leave, and is cut from its beginning."""
    return (opening + news[:width])[-width:]


console = Console()
remark = console.remark


def is_terminal(stream: TextIO) -> bool:
    """Whether the stream is a terminal.

    `isatty` alone is not enough, since Windows says it of NUL.
    """
    try:
        return stream.isatty() and os.get_terminal_size(stream.fileno()) is not None
    except OSError:
        return False


def on_terminal() -> bool:
    return is_terminal(sys.stderr)


def use_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and is_terminal(sys.stdout)


def say(text: str, end: str = "\n") -> None:
    """Print a result on stdout."""
    say_all([text, end])


def say_json(fields: Mapping[str, object]) -> None:
    import json  # a plain run starts sooner without it

    say(json.dumps({"version": JSON_VERSION, **fields}))


def say_all(texts: Iterable[str]) -> None:
    if console.takes_results:
        for line in "".join(texts).splitlines():
            remark(line)
        return
    console.clear()
    try:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    except OSError as error:
        is_closed_pipe = os.name == "nt" and error.errno == errno.EINVAL
        number = errno.EPIPE if is_closed_pipe else error.errno
        raise OSError(number, error.strerror, "standard output") from None


def complain(fault: object, view: str = "diamond") -> None:
    lines = explained(fault, view) if isinstance(fault, InputError) else [str(fault)]
    for line in [f"virus-planner: {lines[0]}", *lines[1:]]:
        remark(line)


def explained(fault: InputError, view: str) -> list[str]:
    """The lines that explain a fault. On the tray, they have a drawing that marks the cell."""
    if view != "tray":
        return [str(fault)]
    from planner.views.terminal import draw
    from planner.views.words import fault_words

    picture = draw(fault.scene, view, marked=fault.cell).splitlines() if fault.cell else []
    return [fault_words(fault, view), *picture]
