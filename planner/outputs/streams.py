"""Targets that are no regular file of their own: a device, a pipe, or an open descriptor.

Those cannot be replaced or backed up, so what is meant for one is written straight through.
"""

from __future__ import annotations

import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from planner.formats.text import STANDARD_STREAM, Source

STANDARD_OUTPUT = 1
MOST_LINKS = 40  # as in Linux

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")


def is_stream(target: Source) -> bool:
    if target == STANDARD_STREAM or _descriptor_behind(Path(target)):
        return True
    with suppress(OSError):  # whatever is wrong with a path shows when it is written
        mode = Path(target).stat().st_mode
        return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)
    return False


def require_open(target: Source) -> None:
    """Raise OSError unless the stream can be written.

    A pipe is not tried, since closing it again would end its reader.
    """
    if (number := _own_descriptor(target)) is not None:
        os.write(number, b"")
    elif not Path(target).is_fifo():
        open_stream(target).close()


def open_stream(target: Source) -> BinaryIO:
    """Open a stream for writing.

    It keeps what is there already, as in a log that a shell has opened with `>>`.
    """
    number = _own_descriptor(target)
    if number is None:
        return Path(target).open("ab")
    if sys.stdout:
        sys.stdout.flush()
    return os.fdopen(number, "wb", closefd=False)


def _own_descriptor(target: Source) -> int | None:
    if target == STANDARD_STREAM:
        return STANDARD_OUTPUT
    found = _descriptor_behind(Path(target))
    if found and found["process"] in (None, str(os.getpid())):
        return int(found["number"])
    return None


def _descriptor_behind(path: Path) -> re.Match[str] | None:
    """The open descriptor that a path leads to, if any.

    It follows one link at a time, since the last would lead on to the file that the descriptor has
    open.
    """
    for _ in range(MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if found := _DESCRIPTOR.fullmatch(path.as_posix()):
            return found
        try:
            path = path.parent / path.readlink()
        except OSError:  # it is no link
            break
    return None
