"""Running somebody's bot as CodinGame would."""

from __future__ import annotations

import os
from collections.abc import Sequence

from planner.bots.referee import FIRST_TURN_SECONDS, TURN_SECONDS, BotLimits
from planner.bots.verdicts import Refereed, referee_file, require_standard_board
from planner.formats.levels import LevelFile, LevelLike, as_level, label_of
from planner.formats.text import Source
from planner.outputs.destination import Destination
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher


def referee(
    level: LevelLike,
    command: Sequence[Source],
    *,
    max_turns: int | None = None,
    first_turn_timeout: float = FIRST_TURN_SECONDS,
    turn_timeout: float = TURN_SECONDS,
    memory_mib: int | None = None,
    replay: Source | None = None,
    watcher: Watcher | None = None,
) -> Refereed:
    """Play a level against a bot, whose `command` is a list such as ["python", "bot.py"]."""
    if isinstance(command, str | os.PathLike) or not command:
        raise InputError(f"a command is a list such as ['python', 'bot.py'], not {command!r}")
    limits = BotLimits(first_turn_timeout, turn_timeout, memory_mib)
    if any(limit is not None and not limit > 0 for limit in limits):
        raise InputError("the limits on time and memory must be above 0")
    name = label_of(level)
    file = LevelFile(name, name, as_level(level, max_turns))
    require_standard_board(file)
    watcher = watcher or Watcher()
    inputs = [*command] if isinstance(level, Level) else [level, *command]
    target = None if replay is None else Destination(replay, inputs, watcher.remark)
    words = [os.fspath(word) for word in command]
    return referee_file(file, words, limits, target, watcher)
