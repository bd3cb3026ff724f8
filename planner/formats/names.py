"""Matching file names whose spelling has changed on the way from one system to another.

Unicode can write é as one character, or as an e followed by an accent. macOS may turn the first
into the second, while the name that a table gives for the file stays as it was.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize


def as_among(name: str, names: Collection[str]) -> str:
    """The name as one of these spells it, or else as it is."""
    if name in names:
        return name
    composed = normalize("NFC", name)
    return next((each for each in names if normalize("NFC", each) == composed), name)


def as_on_disk(folder: Path, relative: str) -> Path:
    """A path below the folder, spelled as the folders on its way list it."""
    path = folder
    for name in Path(relative).parts:
        listed: list[str] = []
        if not name.isascii():
            with suppress(OSError, ValueError):
                listed = [each.name for each in path.iterdir()]
        path /= as_among(name, listed)
    return path
