"""The referee's verdict on a match: how it compares with the optimum, and its replay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from planner.bots.referee import BotLimits, play_match
from planner.formats.levels import LevelFile
from planner.formats.plans import format_plan
from planner.outputs.destination import Destination
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.errors import InputError
from planner.puzzle.level import Plan
from planner.running.tasks import Watcher
from planner.solving.checking import check_moves
from planner.solving.result import Result
from planner.solving.runner import MethodRunner
from planner.views.results import against_optimum, finding
from planner.wording.phrases import counted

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


def require_standard_board(file: LevelFile) -> None:
    if file.level.board != STANDARD_BOARD:
        raise InputError("CodinGame's protocol cannot describe another board", source=file.name)


def referee_file(
    file: LevelFile,
    command: Sequence[str],
    limits: BotLimits,
    replay: Destination | None,
    watcher: Watcher,
) -> Refereed:
    match = play_match(file.level, command, limits)
    best = None
    if not match.loss:
        runner = MethodRunner(jobs=1, timeout=OPTIMUM_SECONDS, watcher=watcher)
        best = check_moves(file.level, tuple(match.moves), runner).best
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
