"""Plans: one `moleculeId DIRECTION` a line."""

from __future__ import annotations

import re
from collections.abc import Iterable

from planner.formats.text import Source, name_of, numbered_lines, quoted, read_text
from planner.puzzle.board import DIRECTIONS, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.level import Move, Plan

ARROWS = {
    "diamond": dict(zip(DIRECTIONS, "←↑→↓", strict=True)),
    "tray": dict(zip(DIRECTIONS, "↖↗↘↙", strict=True)),
}
TRAY_WORDS = dict(zip(DIRECTIONS, ["up-left", "up-right", "down-right", "down-left"], strict=True))

_DIRECTIONS: dict[str, Direction] = {direction.name.lower(): direction for direction in DIRECTIONS}
for _names in (*ARROWS.values(), TRAY_WORDS):
    _DIRECTIONS |= {name: direction for direction, name in _names.items()}

_NUMBERING = r"(?:(?:turn|move|step)?\s*\d+(?:\s*[.):]\s*|\s+(?:-\s+)?)|[-*•]\s+)?"
_MOVE = re.compile(_NUMBERING + r"(\d{1,18})\s*([^\s\d]+)")


def load_plan(source: Source) -> Plan:
    try:
        return parse_plan(read_text(source))
    except InputError as error:
        raise error.within(name_of(source)) from None


def parse_plan(text: str) -> Plan:
    """Read moves in any letter case, numbered or not, below an optional title."""
    plan: list[Move] = []
    title = None
    for number, line in numbered_lines(text):
        bare = re.sub(r"""[,;"']""", " ", re.split("#|//|```", line)[0]).strip().lower()
        if not bare:
            continue
        match = _MOVE.fullmatch(bare)
        if match and match[2] in _DIRECTIONS:
            plan.append(Move(int(match[1]), _DIRECTIONS[match[2]]))
        elif not plan and _is_title(bare):
            title = title or (number, line)
        else:
            raise _not_a_move(number, line)
    if title and not plan:
        raise _not_a_move(*title)
    return tuple(plan)


def format_plan(plan: Iterable[Move]) -> str:
    return "".join(f"{move}\n" for move in plan)


def _is_title(text: str) -> bool:
    return not re.match(r"((turn|move|step)\s*)?\d", text) and not set(text.split()) & {
        *_DIRECTIONS
    }


def _not_a_move(number: int, line: str) -> InputError:
    cause = f"expected a molecule id and LEFT, RIGHT, UP or DOWN, but found {quoted(line)}"
    return InputError(cause, number)
