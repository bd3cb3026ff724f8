"""Finding and opening the level files that a user names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from planner.formats.files import is_folder, level_paths
from planner.formats.levels import as_level
from planner.formats.text import name_of
from planner.puzzle.level import Level

__all__ = ["LevelFile", "find_levels", "is_folder", "name_of", "open_level"]


class LevelFile(NamedTuple):
    path: str  # as it was given
    name: str  # for messages
    level: Level


def find_levels(sources: Iterable[str]) -> list[str]:
    """The paths of these files, and of the levels below these folders."""
    return list(level_paths(sources))


def open_level(path: str, max_turns: int | None = None) -> LevelFile:
    return LevelFile(path, name_of(path), as_level(path, max_turns))
