"""The resumable log: one JSON line for each task that has ended."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Generic, TypeVar

from planner.formats.records import Keyed, decode, encode
from planner.outputs.output import faults_named

Record = TypeVar("Record", bound=Keyed)


class Log(Generic[Record]):
    """Raises InputError if the file holds anything but our records, so it is never cut short."""

    def __init__(self, path: Path, kind: type[Record]) -> None:
        self.path = path
        *lines, last = (path.read_bytes() if path.exists() else b"").split(b"\n")
        follows_records = any(line.strip() for line in lines)
        self._cut_off = last if _is_cut_off(last, kind, follows_records) else b""
        self._lacks_newline = bool(last) and not self._cut_off
        if self._lacks_newline:
            lines.append(last)
        records = [
            decode(line.decode("utf-8", "replace"), kind, path, number)
            for number, line in enumerate(lines, 1)
            if line.strip()
        ]
        self.records = {record.key: record for record in records}

    def append(self, record: Record) -> None:
        with faults_named(self.path), self.path.open("ab") as file:
            if self._cut_off:
                file.truncate(file.tell() - len(self._cut_off))
            if self._lacks_newline:
                file.write(b"\n")
            self._cut_off = b""
            self._lacks_newline = False
            file.write(encode(record).encode())
            file.flush()
            os.fsync(file.fileno())
        self.records[record.key] = record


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
