"""Levels in any format: detected from the content when read, named when written."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from planner.formats.files import level_paths
from planner.formats.levels import codingame, drawings
from planner.formats.levels.detection import read_level
from planner.formats.text import (
    Source,
    name_of,
    numbered_lines,
    read_text,
    require_lines_within,
    unquoted,
)
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

MOST_LINES = 30_000  # room for the log of a long game below the level
SHORT_FINGERPRINT = 12  # digits: enough for a label, but two levels can be made to share them

LevelLike = Level | Source


def _as_json(level: Level) -> str:
    from planner.formats.levels import level_json  # msgspec loads slowly

    return level_json.write(level)


FORMATS = {
    "codingame": codingame.write,
    "diamond": drawings.DIAMOND.write,
    "tray": drawings.TRAY.write,
    "json": _as_json,
}


def as_level(level: LevelLike, max_turns: int | None = None) -> Level:
    """A level as it is or from its path, with `max_turns`, if given, as its turn limit."""
    if not isinstance(level, Level | str | os.PathLike):
        raise InputError(f"expected a Level or a path, not {type(level).__name__}")
    level = level if isinstance(level, Level) else load_level(level)
    return level if max_turns is None else level.limited_to(max_turns)


def label_of(level: LevelLike, digits: int | None = SHORT_FINGERPRINT) -> str:
    if not isinstance(level, Level):
        return name_of(level)
    limit = "" if level.max_turns is None else f"-{level.max_turns}"
    return f"level-{fingerprint(level)[:digits]}{limit}"


def named_levels(levels: LevelLike | Iterable[LevelLike]) -> dict[str, Level]:
    """Load levels, files and folders, and give each level a name.

    A file that is given twice counts once.
    """
    several = levels if isinstance(levels, Iterable) and not isinstance(levels, str) else [levels]
    found: dict[object, LevelLike] = {}
    for given in several:
        if isinstance(given, str | os.PathLike):
            for path in level_paths([given]):
                found.setdefault(os.path.realpath(path), path)
        else:
            found[as_level(given)] = given
    named: dict[str, Level] = {}
    for each in found.values():
        name = label_of(each, digits=None) if label_of(each) in named else label_of(each)
        named[name] = as_level(each)
    return named


def fingerprint(level: Level) -> str:
    """A SHA-256 that is the same for a level in any format and under any turn limit."""
    import hashlib  # it loads slowly, and solving does not need it

    facts = sorted(level.open_cells), level.board.exit, [(m.id, m.cells) for m in level.molecules]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def load_level(source: Source) -> Level:
    """Read a level from a path, or from standard input for "-". Raises InputError."""
    try:
        return parse_level(read_text(source))
    except InputError as error:
        raise error.within(name_of(source)) from None


def parse_level(text: str) -> Level:
    """Read a level from text in any format. Raises InputError."""
    require_lines_within(text, MOST_LINES)
    if not (lines := unquoted(numbered_lines(text, strip=False))):
        raise InputError("the file is empty", 1)
    return read_level(lines)


def format_level(level: Level, format_name: str = "json") -> str:
    """Write a level as codingame, diamond, tray or json. Raises InputError if it does not fit."""
    if format_name not in FORMATS:
        raise InputError(f"unknown format {format_name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[format_name](level)


def turn_limit_remark(level: Level, format_name: str) -> str | None:
    """What writing the level in this format does to its turn limit, if anything."""
    if format_name == "codingame" and level.max_turns is None:
        return f"the level has no turn limit, so maxTurns is {codingame.TURN_LIMIT_IF_NONE}"
    if format_name in ("diamond", "tray") and level.max_turns is not None:
        return f"a drawing has no turn limit, so the level's {level.max_turns} is left out"
    return None


def whole_format(level: Level) -> str:
    """The first format that holds the level as it is."""
    for name, write in FORMATS.items():
        with suppress(InputError):
            if not turn_limit_remark(level, name) and parse_level(write(level)) == level:
                return name
    return "json"


def as_file(level: Level, stem: str) -> tuple[str, str]:
    """A file name and its text: CodinGame's form where that holds the level, else JSON."""
    if level.board == STANDARD_BOARD:
        return f"{stem}.txt", format_level(level, "codingame")
    return f"{stem}.json", format_level(level, "json")


class LevelFile(NamedTuple):
    path: str  # as it was given
    name: str  # for messages
    level: Level


def open_level(path: str, max_turns: int | None = None) -> LevelFile:
    return LevelFile(path, name_of(path), as_level(path, max_turns))
