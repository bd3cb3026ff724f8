"""The resumable log: one JSON line for each task that has ended."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout

from planner.formats.records import Keyed, decode, encode
from planner.puzzle.errors import InputError

Record = TypeVar("Record", bound=Keyed)


class Log(Generic[Record]):
    def __init__(self, path: Path, kind: type[Record]) -> None:
        self.path = path
        # Whatever follows the last newline was cut off by a kill.
        *lines, self._cut_off = (path.read_bytes() if path.exists() else b"").split(b"\n")
        records = [
            decode(line.decode("utf-8", "replace"), kind, path, number)
            for number, line in enumerate(lines, 1)
            if line.strip()
        ]
        self.records = {record.key: record for record in records}

    def append(self, record: Record) -> None:
        with self.path.open("ab") as file:
            if self._cut_off:
                file.truncate(file.tell() - len(self._cut_off))
                self._cut_off = b""
            file.write(encode(record).encode())
            file.flush()
            os.fsync(file.fileno())
        self.records[record.key] = record


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".lock", timeout=1).acquire()
    except Timeout:
        raise InputError("another virus-planner is writing here", source=str(folder)) from None
    with held:
        yield
