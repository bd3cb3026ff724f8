"""What a task reports of the files, libraries and programs that it uses."""

from __future__ import annotations

import os
import stat
from enum import Enum, auto
from typing import NamedTuple


class UseKind(Enum):
    READ = auto()  # a module or a data file of the user's
    WRITTEN = auto()
    LIBRARY = auto()
    PROGRAM = auto()
    UNSEEN = auto()  # something whose content cannot be known


class Stamp(NamedTuple):
    """A mark that changes whenever a file is saved, and costs far less than a hash."""

    modified: int  # in nanoseconds
    changed: int
    size: int


class Use(NamedTuple):
    kind: UseKind
    name: str  # a file's full path, a library's or a program's name, or what was unseen, in words
    stamp: Stamp | None = None  # of the file when it was opened; None if it was not there
    is_relative: bool = False  # whether the task named it from the working directory
    import_root: str | None = None  # for a module, the folder of sys.path that has it


def stamp_of(path: str) -> Stamp | None:
    """A file's stamp, or None unless it is a regular file."""
    try:
        status = os.stat(path)  # noqa: PTH116  (Path("") would be this folder)
    except (OSError, ValueError):
        return None
    is_file = stat.S_ISREG(status.st_mode)
    return Stamp(status.st_mtime_ns, status.st_ctime_ns, status.st_size) if is_file else None
