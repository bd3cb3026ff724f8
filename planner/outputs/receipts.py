"""Receipts: the name and the SHA-256 of each file, noted just before we put it in place.

A file is ours exactly if there is a receipt for its present content. So a file that somebody has
edited is theirs, whatever its name. A receipt that gets lost costs no more than a needless backup.
"""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

FORMAT = "virus-planner-receipt"
VERSION = 1
RECEIPTS_FILE = ".virus-planner-receipts"


class Receipts:
    """The receipts of one folder, as a file with a line for each. Lines are only ever added."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lines: set[bytes] = set()
        if path:
            with suppress(OSError):
                self._lines.update(path.read_bytes().splitlines())

    @classmethod
    def inside(cls, folder: Path) -> Receipts:
        """The receipts of a study, a bundle or a census, which go wherever its folder goes."""
        return cls(folder / RECEIPTS_FILE)

    @classmethod
    def in_cache(cls, folder: Path) -> Receipts:
        """The receipts of a user's folder, in which we leave nothing but what was asked for."""
        name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()
        with suppress(RuntimeError):  # there may be no home
            cache = user_cache_path("virus-planner", appauthor=False)
            if cache.is_absolute():
                return cls(cache / "receipts" / name)
        return cls(None)

    def has(self, name: str, digest: str) -> bool:
        return _line(name, digest) in self._lines

    def add(self, name: str, digest: str) -> None:
        if self.has(name, digest):
            return
        line = _line(name, digest)
        self._lines.add(line)
        if self._path:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("ab") as file:
                    file.write(line + b"\n")


def digest_of(*paths: Path) -> str:
    """The SHA-256 of the files' content.

    CRLF is read as LF, since a checkout may change one into the other.
    """
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while whole_lines := file.read(1 << 20) + file.readline():
                digest.update(whole_lines.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _line(name: str, digest: str) -> bytes:
    fields = {"format": FORMAT, "version": VERSION, "name": name, "sha256": digest}
    return json.dumps(fields).encode()
