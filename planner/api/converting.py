"""Writing a level in another format."""

from __future__ import annotations

from planner.formats.levels import (
    LevelLike,
    as_level,
    format_level,
    label_of,
    turn_limit_remark,
)
from planner.formats.text import Source
from planner.outputs.destination import Destination
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher


def convert(
    level: LevelLike,
    to: str,
    out: Source | None = None,
    *,
    max_turns: int | None = None,
    watcher: Watcher | None = None,
) -> str:
    """The level's text as codingame, diamond, tray or json. With `out`, it is also saved."""
    loaded = as_level(level, max_turns)
    remark = (watcher or Watcher()).remark
    inputs = [] if isinstance(level, Level) else [level]
    target = None if out is None else Destination(out, inputs, remark)
    try:
        text = format_level(loaded, to)
    except InputError as error:
        raise error.within(label_of(level)) from None
    if target:
        target.write(text)
    if words := turn_limit_remark(loaded, to):
        advice = "; see --max-turns" if loaded.max_turns is None else ""
        remark(words + advice)
    return text
