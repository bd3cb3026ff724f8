"""Moves and refusals in words, with the directions of either view."""

from __future__ import annotations

import re
from itertools import groupby

from planner.formats.plans.moves import ARROWS, WORDS
from planner.puzzle.board import Direction
from planner.puzzle.errors import InputError
from planner.puzzle.level import Move, Plan
from planner.puzzle.rules import IllegalMove

SLID_OUT = "the game ends when the Virus reaches the exit, so sliding it on out is not counted"


def direction_words(direction: Direction, view: str) -> str:
    arrow = ARROWS[view][direction]
    word = WORDS[view][direction]
    return f"{arrow} {word}" if view == "tray" else f"{word} {arrow}"


def caption(move: Move, pushed: tuple[int, ...], view: str) -> str:
    along = f", pushing {', '.join(map(str, pushed))}" if pushed else ""
    return f"{move.molecule} {direction_words(move.direction, view)}{along}"


def slide_words(slide: Plan, view: str) -> str:
    return f"{slide[0].molecule} {step_words(slide, view)}"


def step_words(slide: Plan, view: str) -> str:
    steps = []
    for direction, run in groupby(move.direction for move in slide):
        word = direction_words(direction, view) if view == "tray" else direction.name
        times = len(list(run))
        steps.append(f"{word} ×{times}" if times > 1 else word)
    return ", ".join(steps)


def fault_words(fault: InputError, view: str) -> str:
    """A fault in the words of a view.

    On the tray, coordinates mean nothing, so the caller marks the cell instead.
    """
    if view != "tray":
        return str(fault)
    cause = fault.cause
    if fault.cell:
        cause = re.sub(r"(?: at)? \(-?\d+, -?\d+\)", " (marked)", cause)
    if isinstance(fault, IllegalMove) and fault.move:
        cause = cause.replace(f"({fault.move})", f"({caption(fault.move, (), view)})")
    return str(InputError(cause, fault.line, fault.source))
