"""Finding, opening and converting the level files that a user names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from planner.formats.files import is_folder, level_paths
from planner.formats.levels import FORMATS, as_level, format_level, turn_limit_remark
from planner.formats.text import name_of
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

__all__ = ["LEVEL_FORMATS", "LevelFile", "convert", "find_levels", "is_folder", "open_level"]

LEVEL_FORMATS = tuple(FORMATS)


class LevelFile(NamedTuple):
    path: str  # as it was given
    name: str  # for messages
    level: Level


class Converted(NamedTuple):
    text: str
    remark: str | None  # on what the format does to the turn limit


def find_levels(sources: Iterable[str]) -> list[str]:
    """The paths of these files, and of the levels below these folders."""
    return list(level_paths(sources))


def open_level(path: str, max_turns: int | None = None) -> LevelFile:
    return LevelFile(path, name_of(path), as_level(path, max_turns))


def convert(file: LevelFile, format_name: str) -> Converted:
    try:
        text = format_level(file.level, format_name)
    except InputError as error:
        raise error.within(file.name) from None
    return Converted(text, turn_limit_remark(file.level, format_name))
