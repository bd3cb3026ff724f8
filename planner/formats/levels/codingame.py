"""CodinGame's first-turn input: maxTurns, the dead cells, the molecule cells."""

from __future__ import annotations

import re
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from planner.formats.levels.assembly import (
    Entry,
    Reading,
    SecondLevel,
    assemble,
    require_standard_board,
)
from planner.formats.text import Lines, quoted
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

TURN_LIMIT_IF_NONE = 1000  # the format has no way to say "no limit"

_NAME = re.compile(
    r"(?i)\b(?:max[ _]?turns|(?:dead|cell)[ _]?(?:count|cells)|cells|dead|molecule[ _]?id|id|x|y)"
    r"(?: ?[:=]| (?=[-0-9]))"
)


class _Row(NamedTuple):
    line: int
    text: str
    numbers: list[int]  # empty unless the line holds nothing but whole numbers


def read(lines: Lines) -> Reading:
    """Read a level in CodinGame's form.

    A number may follow its name, unless the level reads well with that line as its title.
    """
    bare = [(number, _NAME.sub(" ", text)) for number, text in lines]
    if bare != lines:
        with suppress(InputError):
            return _read(lines)
    return _read(bare)


def _read(lines: Lines) -> Reading:
    rows = deque(_rows(lines))
    title = None
    while rows and not rows[0].numbers:
        title = rows.popleft()
    if not rows:
        raise InputError("this is not a level: expected numbers, a drawing or JSON", lines[0][0])
    try:
        return _level(_unfolded(rows))
    except SecondLevel:
        raise
    except InputError as error:
        if title and re.match(r"[-+]?\d", title.text):
            cause = f"expected maxTurns, a whole number, but found {quoted(title.text)}"
            raise InputError(cause, title.line) from None
        raise error from None


def write(level: Level) -> str:
    return write_setup(level) + write_cells(level)


def write_setup(level: Level) -> str:
    """What CodinGame sends once."""
    require_standard_board(level, "codingame")
    max_turns = TURN_LIMIT_IF_NONE if level.max_turns is None else level.max_turns
    return f"{max_turns}\n" + _counted([f"{x} {y}" for x, y in sorted(level.dead)])


def write_cells(level: Level) -> str:
    """What CodinGame sends every turn."""
    return _counted([f"{m.id} {x} {y}" for m in level.molecules for x, y in m.cells])


def _counted(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in [len(lines), *lines])


def _rows(lines: Lines) -> list[_Row]:
    rows = []
    for number, text in lines:
        words = re.findall(r"""[^\s,;:()\[\]{}"']+""", re.split("#|//", text)[0])
        if words:
            whole = all(re.fullmatch(r"[-+]?\d{1,18}", word) for word in words)
            rows.append(_Row(number, text, [int(word) for word in words] if whole else []))
    return rows


def _unfolded(rows: deque[_Row]) -> deque[_Row]:
    """Split a level that was pasted as one long line."""
    line, _, numbers = rows[0]
    if len(numbers) < 6 or sum(bool(row.numbers) for row in rows) > 1:
        return rows
    dead_count = max(0, min(numbers[1], len(numbers)))
    unfolded: deque[_Row] = deque()
    start = 0
    # maxTurns, deadCount, the dead cells, cellCount, and as many cells as there can be
    widths = [1, 1] + [2] * dead_count + [1] + [3] * len(numbers)
    for width in widths:
        if part := numbers[start : start + width]:
            unfolded.append(_Row(line, " ".join(map(str, part)), part))
        start += width
    return unfolded


def _level(rows: deque[_Row]) -> Reading:
    header = rows[0]
    max_turns = _count(rows, "maxTurns", header.line)
    dead = _block(rows, "deadCount", "x y", header.line)
    cells = _block(rows, "cellCount", "moleculeId x y", dead[-1].line if dead else header.line)
    later = [row for row in rows if row.numbers]
    _require_same_game(later, len(cells))
    entries = [Entry(None, (row.numbers[0], row.numbers[1]), row.line) for row in dead]
    entries += [Entry(row.numbers[0], (row.numbers[1], row.numbers[2]), row.line) for row in cells]
    last_row = [header, *cells, *later][-1]
    return Reading(assemble(entries, max_turns), header.line, last_row.line)


def _require_same_game(later: list[_Row], cell_count: int) -> None:
    """Refuse what follows the level, unless it is later turns of the same game with their moves."""
    if later and later[0].numbers != [cell_count]:
        cause = (
            f"found {quoted(later[0].text)} after the {cell_count} cells that cellCount announces"
        )
        raise SecondLevel(f"{cause}; a file holds one level", later[0].line)
    for index, row in enumerate(later):
        if _begins_a_level(later, index):
            raise SecondLevel("a second level begins here; a file holds one level", row.line)


def _begins_a_level(rows: list[_Row], start: int) -> bool:
    """Whether a level begins at this row.

    That goes by the widths of the lines: maxTurns, deadCount, the dead cells, cellCount and a cell.
    """

    def width(index: int) -> int:
        return len(rows[index].numbers) if index < len(rows) else 0

    if width(start) != 1 or width(start + 1) != 1:
        return False
    (dead_count,) = rows[start + 1].numbers
    cell_count_at = start + 2 + dead_count
    if dead_count < 0 or (dead_count > 0 and width(cell_count_at - 1) != 2):
        return False
    return width(cell_count_at) == 1 and width(cell_count_at + 1) == 3


def _count(rows: deque[_Row], name: str, previous_line: int) -> int:
    if not rows:
        raise InputError(f"the file ends before {name}", previous_line)
    row = rows.popleft()
    if len(row.numbers) != 1 or row.numbers[0] < 0:
        cause = f"expected {name}, one number of 0 or more, but found {quoted(row.text)}"
        raise InputError(cause, row.line)
    return row.numbers[0]


def _block(rows: deque[_Row], name: str, form: str, previous_line: int) -> list[_Row]:
    """A count, and that many lines of the given form."""
    line = rows[0].line if rows else previous_line
    count = _count(rows, name, previous_line)
    block = []
    while rows and len(rows[0].numbers) == len(form.split()):
        block.append(rows.popleft())
    if len(block) < count and rows and len(rows[0].numbers) != 1:
        raise InputError(f"expected '{form}' but found {quoted(rows[0].text)}", rows[0].line)
    if len(block) != count:
        raise InputError(f"{name} is {count}, but the '{form}' lines number {len(block)}", line)
    return block
