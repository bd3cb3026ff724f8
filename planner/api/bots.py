"""Playing CodinGame's protocol as a bot."""

from __future__ import annotations

from collections.abc import Callable

from planner.api.solving import MethodRunner
from planner.bots.bot import exported_source, level_at, script_of
from planner.bots.protocol import Layout, ProtocolError, Script, play
from planner.puzzle.board import Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.solving.result import Result

__all__ = ["THINKING_SECONDS", "Resigned", "exported_source", "play_as_bot"]

THINKING_SECONDS = 8  # of the first turn's ten; after that, any plan is better than none


class Resigned(Exception):
    """Our bot has no plan from this position."""

    def __init__(self, level: Level, result: Result) -> None:
        self.level = level
        self.result = result


def play_as_bot(runner: MethodRunner, on_unproved: Callable[[Level, Result], None]) -> None:
    """On standard input and output, until the input ends. Raises Resigned or InputError."""

    def plan_from(dead: list[Cell], layout: Layout) -> Script:
        level = level_at(dead, layout)
        (result,) = runner.solve_all([("planning", level)], confirm=False)  # only the plan counts
        if result.best_plan is None or result.error:
            raise Resigned(level, result)
        if result.plan is None:
            on_unproved(level, result)
        return script_of(level, result.best_plan)

    try:
        play(plan_from)
    except (ProtocolError, InputError) as error:
        raise InputError(str(error), source="standard input") from None
