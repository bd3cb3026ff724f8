"""A bot around any method, and the single file that is pasted into CodinGame."""

from __future__ import annotations

from collections.abc import Callable

from planner.bots.protocol import Layout, ProtocolError, Script, play
from planner.formats.levels.assembly import Entry, assemble
from planner.formats.pasting import pasted
from planner.puzzle.board import Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import replay
from planner.solving.result import Result
from planner.solving.runner import MethodRunner
from planner.version import __version__

THINKING_SECONDS = 8  # of the first turn's ten; after that, any plan is better than none

_PASTED = (
    "planner.methods.explicit.bitboard",
    "planner.methods.explicit.astar",
    "planner.bots.protocol",
    "planner.bots.standalone",
)


def level_at(dead: list[Cell], layout: Layout) -> Level:
    entries = [Entry(None, cell) for cell in dead]
    return assemble(entries + [Entry(id_, (x, y)) for id_, x, y in sorted(layout)])


def script_of(level: Level, plan: Plan) -> Script:
    script = {}
    position = level.start
    for turn in replay(level, plan):
        placed = zip(level.molecules, position, strict=True)
        layout = frozenset(
            (m.id, *cell) for m, least_cell in placed for cell in m.cells_at(least_cell)
        )
        script[layout] = str(turn.move)
        position = turn.after
    return script


def exported_source() -> str:
    heading = f"A bot for CodinGame's The Virus, written by virus-planner {__version__}."
    return pasted(heading, _PASTED, "main()")


class Resigned(Exception):
    """Our bot has no plan from this position."""

    def __init__(self, level: Level, result: Result) -> None:
        self.level = level
        self.result = result


def play_as_bot(runner: MethodRunner, on_unproved: Callable[[Level, Result], None]) -> None:
    """Play CodinGame's protocol on standard input and output, until the input ends.

    Raises Resigned or InputError.
    """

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
