"""A bot around any method, and the single file that is pasted into CodinGame."""

from __future__ import annotations

from planner.bots.protocol import Layout, Script
from planner.formats.levels.assembly import Entry, assemble
from planner.formats.pasting import pasted
from planner.puzzle.board import Cell
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import replay
from planner.version import __version__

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
        layout = frozenset((m.id, *cell) for m, anchor in placed for cell in m.cells_at(anchor))
        script[layout] = str(turn.move)
        position = turn.after
    return script


def exported_source() -> str:
    heading = f"A bot for CodinGame's The Virus, written by virus-planner {__version__}."
    return pasted(heading, _PASTED, "main()")
