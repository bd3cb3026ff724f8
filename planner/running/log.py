"""The resumable log: one JSON line for each task that has ended."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

from planner.formats.records import Keyed, decode, encode
from planner.outputs.output import Output

Record = TypeVar("Record", bound=Keyed)


class Log(Generic[Record]):
    def __init__(self, output: Output, name: str, kind: type[Record]) -> None:
        self.path = output.folder / name
        self.records = {record.key: record for _, record in numbered_records(self.path, kind)}
        self._output = output
        self._name = name
        self._mended: list[bytes] | None = None  # if its last line is cut off, or has no newline
        if self.path.exists() and self.path.read_bytes().rpartition(b"\n")[2]:
            self._mended = [line + b"\n" for line in _whole_lines(self.path, kind)]

    def append(self, record: Record) -> None:
        if self._mended is not None:
            self._output.write(self._name, self._mended, force=True)
            self._mended = None
        self._output.append(self._name, encode(record))
        self.records[record.key] = record


def numbered_records(path: Path, kind: type[Record]) -> Iterator[tuple[int, Record]]:
    """The records of a log, with their line numbers.

    Raises InputError if the file holds anything but our records, so it is never cut short.
    """
    for number, line in enumerate(_whole_lines(path, kind), 1):
        if line.strip():
            yield number, decode(line.decode("utf-8-sig", "replace"), kind, path, number)


def _whole_lines(path: Path, kind: type[Keyed]) -> list[bytes]:
    *lines, last = re.split(rb"\r\n|\n|\r", path.read_bytes() if path.exists() else b"")
    follows_records = any(line.strip() for line in lines)
    return lines if _is_cut_off(last, kind, follows_records) else [*lines, last]


def _is_cut_off(last: bytes, kind: type[Keyed], follows_records: bool) -> bool:
    """Whether a last line without a newline is a record that a kill kept us from finishing."""
    opening = b"{" if follows_records else f'{{"format": "{kind.FORMAT}"'.encode()
    if not opening.startswith(last[: len(opening)]):
        return False
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return True
    return False
