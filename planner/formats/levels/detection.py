"""Telling a level's format from its content, and making sure that nothing around it is lost."""

from __future__ import annotations

import re

from planner.formats.console_log import stream_in
from planner.formats.levels import codingame, drawings, pictures
from planner.formats.levels.assembly import Reading, SecondLevel
from planner.formats.text import Lines, json_from, quoted
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

_TURN_LIMIT = re.compile(
    r"(?i)\b(?:max[-_ ]?turns|turn[-_ ]limit)\b[\"']?(?: ?[:=]| (?=-?\d))\s*(\S*)"
)


def read_level(lines: Lines) -> Level:
    """Read a level in any format. The lines keep their indentation, which a picture needs."""
    lines = stream_in(lines, "error") or lines
    level, first, last = _read(lines)
    above = [line for line in lines if line[0] < first]
    below = [line for line in lines if line[0] > last]
    for others in filter(None, (above, below)):
        if (other := _level_among(others)) and not _is_same(level, other.level):
            raise SecondLevel(
                "a second level begins here; a file holds one level", max(first, other.first)
            )
    return level


def _read(indented: Lines) -> Reading:
    lines = [(number, line.strip()) for number, line in indented]
    if found := json_from(lines):
        from planner.formats.levels import level_json  # msgspec loads slowly

        opening, text = found
        return _limited(Reading(level_json.read(text), opening, lines[-1][0]), lines)
    try:
        return _drawing(lines) or codingame.read(lines)
    except InputError:
        if picture := pictures.read(indented):
            return _limited(picture, lines)
        bare = drawings.without_comments(lines)
        if bare != lines and (drawing := _drawing(bare)):
            return drawing
        raise


def _drawing(lines: Lines) -> Reading | None:
    plain = drawings.in_plain_marks(lines)
    return _limited(drawings.read(plain), lines) if drawings.is_drawing(plain) else None


def _limited(reading: Reading, lines: Lines) -> Reading:
    """Give the level the turn limit that a line above or below it has, as in `maxTurns: 5`."""
    level = reading.level
    for number, line in lines:
        is_outside = not reading.first <= number <= reading.last
        before_comment = re.split("#(?!\\d)|//", line)[0]
        if is_outside and (found := _TURN_LIMIT.search(before_comment)):
            digits = re.fullmatch(r"([0-9]{1,18})[,;.)\]]*", found[1])
            if not digits:
                cause = f"expected a turn limit, a whole number, but found {quoted(found[1])}"
                raise InputError(cause, number)
            if level.max_turns not in (None, int(digits[1])):
                raise InputError(f"the level has the turn limit {level.max_turns} already", number)
            level = level.limited_to(int(digits[1]))
    return reading._replace(level=level)


def _level_among(lines: Lines) -> Reading | None:
    """The level in these lines, or None if they are only a title or a caption."""
    try:
        return _read(lines)
    except SecondLevel:
        raise
    except InputError:
        return None


def _is_same(level: Level, other: Level) -> bool:
    """Whether two levels are one but for the turn limit.

    A drawing may well illustrate the level that a file gives in another form.
    """
    return level.limited_to(None) == other.limited_to(None)
