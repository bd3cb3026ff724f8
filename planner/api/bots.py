"""CodinGame's protocol from both sides: playing as a bot, and refereeing one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from planner.api.levels import LevelFile, open_level
from planner.api.playing import check
from planner.api.solving import MethodRunner
from planner.bots.bot import exported_source, level_at, script_of
from planner.bots.protocol import Layout, ProtocolError, Script, play
from planner.bots.referee import Allowance, Match, referee
from planner.formats.plans import format_plan
from planner.puzzle.board import STANDARD_BOARD, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher
from planner.solving.result import Result

__all__ = [
    "THINKING_SECONDS",
    "Allowance",
    "Refereed",
    "Resigned",
    "exported_source",
    "open_codingame_level",
    "play_as_bot",
    "referee_bot",
]

THINKING_SECONDS = 8  # of the first turn's ten; after that, any plan is better than none
OPTIMUM_SECONDS = 20  # to find the optimum that a win is compared with


class Resigned(Exception):
    """Our bot has no plan from this position."""

    def __init__(self, level: Level, result: Result) -> None:
        self.level = level
        self.result = result


def play_as_bot(runner: MethodRunner, on_unproved: Callable[[Level, Result], None]) -> None:
    """On standard input and output, until the input ends. Raises Resigned or InputError."""

    def plan_from(dead: list[Cell], layout: Layout) -> Script:
        level = level_at(dead, layout)
        (result,) = runner.solve_all([("planning", level)])
        if result.best_plan is None or result.error:
            raise Resigned(level, result)
        if result.plan is None:
            on_unproved(level, result)
        return script_of(level, result.best_plan)

    try:
        play(plan_from)
    except (ProtocolError, InputError) as error:
        raise InputError(str(error), source="standard input") from None


class Refereed(NamedTuple):
    level: Level
    match: Match
    best: Result | None  # of solving the level, after a win

    @property
    def optimum(self) -> int | None:
        return self.best.turns if self.best else None

    @property
    def is_optimal(self) -> bool:
        return len(self.match.moves) == self.optimum

    def replay(self, file_name: str, level_name: str, verdict: str) -> str:
        """The legal moves as a plan, or as a page if the name is that of one."""
        if not file_name.lower().endswith((".html", ".htm")):
            return format_plan(self.match.moves)
        from planner.views.page import replay_page  # Jinja loads slowly

        return replay_page(self.level, tuple(self.match.moves), level_name, verdict)


def open_codingame_level(path: str, max_turns: int | None) -> LevelFile:
    file = open_level(path, max_turns)
    if file.level.board != STANDARD_BOARD:
        raise InputError("CodinGame's protocol cannot describe another board", source=file.name)
    return file


def referee_bot(
    level: Level, command: Sequence[str], allowance: Allowance, watcher: Watcher
) -> Refereed:
    match = referee(level, command, allowance)
    if match.loss:
        return Refereed(level, match, None)
    checked = check(level, match.moves, timeout=OPTIMUM_SECONDS, watcher=watcher)
    return Refereed(level, match, checked.best)
