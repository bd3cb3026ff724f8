"""A user's file with the neighbours that it imports, as a study keeps them in sources/."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from planner.methods.plugins import Sources, sources_of
from planner.outputs.output import Output
from planner.puzzle.errors import InputError

DIGITS = 12  # of the digest that names each version's folder

_PLACE = re.compile(rf"sources/[0-9a-f]{{{DIGITS}}}/[^/]+")


class Snapshot(NamedTuple):
    sources: Sources

    @classmethod
    def of(cls, file: str) -> Snapshot:
        return cls(sources_of(file))

    @classmethod
    def stored(cls, study: Path, place: str) -> Snapshot:
        """Raises InputError unless it is as it ran."""
        path = study / place
        if not _PLACE.fullmatch(place) or not path.is_file():
            raise InputError(f"its source {path} is missing")
        snapshot = cls.of(str(path))
        if snapshot.place != place:
            raise InputError(f"its source in {path.parent} is no longer what ran")
        return snapshot

    @property
    def files(self) -> dict[str, bytes]:
        """By their paths below the study's folder."""
        # A checkout may change the line endings.
        texts = [(name, text.replace(b"\r\n", b"\n")) for name, text in self.sources.items()]
        digest = hashlib.sha256(repr(texts).encode()).hexdigest()[:DIGITS]
        return {f"sources/{digest}/{name}": text for name, text in self.sources.items()}

    @property
    def place(self) -> str:
        """That of the file itself."""
        return next(iter(self.files))

    def keep_in(self, output: Output) -> None:
        for name, text in self.files.items():
            output.write(name, [text])


def has_changed(file: str, place: str) -> bool:
    """Whether it is no longer what was kept in that place."""
    try:
        return Snapshot.of(file).place != place
    except OSError:
        return True
