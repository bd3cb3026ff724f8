"""The levels of a folder, under the names that they have in a bundle."""

from __future__ import annotations

from pathlib import Path, PurePosixPath

from planner.formats.files import level_paths
from planner.formats.levels import load_level
from planner.formats.names import as_among
from planner.puzzle.level import Level
from planner.wording.phrases import printable


def levels_below(folder: Path) -> dict[str, Level]:
    named: dict[str, Level] = {}
    for path in map(Path, level_paths([folder])):
        name = _safe_name(path.relative_to(folder).as_posix() if path != folder else path.name)
        while name in named:
            name += "_"
        named[name] = load_level(path)
    return named


def as_certified(levels: dict[str, Level], certified: list[str]) -> dict[str, Level]:
    """Each level under the name of its certificate, which may spell its accents another way."""
    others = [name for name in certified if name not in levels]
    return {as_among(name, others): level for name, level in levels.items()}


def _safe_name(relative: str) -> str:
    """A level's name as it stands in the index, and as its certificate's folder is called."""
    plain = printable(relative).replace("\\", "_").replace(":", "_")
    parts = [part for part in PurePosixPath(plain).parts if part.strip("./'")]
    return "/".join(parts).lstrip("'") or "_"
