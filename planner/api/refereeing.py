"""Running somebody's bot as CodinGame would."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from planner.api.levels import LevelFile
from planner.api.playing import check
from planner.api.saving import Destination
from planner.bots.referee import FIRST_TURN_SECONDS, TURN_SECONDS, Allowance, play_match
from planner.formats.levels import LevelLike, as_level, label_of
from planner.formats.plans import format_plan
from planner.formats.text import Source
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.running.tasks import Watcher
from planner.solving.result import Result
from planner.views.results import against_optimum, finding
from planner.wording.phrases import counted

__all__ = ["Allowance", "Refereed", "referee", "referee_file", "require_standard_board"]

OPTIMUM_SECONDS = 20  # to find the optimum that a win is compared with


@dataclass(frozen=True)
class Refereed:
    moves: Plan  # the legal ones
    loss: str | None  # why the next turn has lost the game
    answer_seconds: list[float]
    stderr: str  # the end of the bot's
    best: Result | None  # of solving the level, after a win

    @property
    def won(self) -> bool:
        return self.loss is None

    @property
    def turns(self) -> int:
        return len(self.moves)

    @property
    def optimum(self) -> int | None:
        return self.best.turns if self.best else None

    def __str__(self) -> str:
        if self.best is None:
            return f"lost on turn {self.turns + 1}: {self.loss}"
        won = f"won in {counted(self.turns, 'turn')}"
        if self.optimum is None:
            return f"{won}; the optimum is {finding(self.best)}"
        return f"{won}; {against_optimum(self.turns, self.optimum)}"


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
    allowance = Allowance(first_turn_timeout, turn_timeout, memory_mib)
    if any(limit is not None and not limit > 0 for limit in allowance):
        raise InputError("the limits on time and memory must be above 0")
    name = label_of(level)
    file = LevelFile(name, name, as_level(level, max_turns))
    require_standard_board(file)
    watcher = watcher or Watcher()
    inputs = [*command] if isinstance(level, Level) else [level, *command]
    target = None if replay is None else Destination(replay, inputs, watcher.remark)
    words = [os.fspath(word) for word in command]
    return referee_file(file, words, allowance, target, watcher)


def require_standard_board(file: LevelFile) -> None:
    if file.level.board != STANDARD_BOARD:
        raise InputError("CodinGame's protocol cannot describe another board", source=file.name)


def referee_file(
    file: LevelFile,
    command: Sequence[str],
    allowance: Allowance,
    replay: Destination | None,
    watcher: Watcher,
) -> Refereed:
    match = play_match(file.level, command, allowance)
    best = None
    if not match.loss:
        best = check(file.level, match.moves, timeout=OPTIMUM_SECONDS, watcher=watcher).best
    game = Refereed(tuple(match.moves), match.loss, match.answer_seconds, match.remarks, best)
    if replay and game.loss and not game.moves:
        watcher.remark(f"the bot made no legal move, so nothing is written to {replay.name}")
    elif replay:
        replay.write(_replay_of(game, file, replay.name))
    return game


def _replay_of(game: Refereed, file: LevelFile, target_name: str) -> str:
    """The legal moves as a plan, or as a page if the target's name is that of one."""
    if not target_name.lower().endswith((".html", ".htm")):
        return format_plan(game.moves)
    from planner.views.page import replay_page  # Jinja loads slowly

    return replay_page(file.level, game.moves, file.name, str(game))
