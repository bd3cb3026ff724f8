"""Plans: written as one `moleculeId DIRECTION` a line, and read however people or we write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from planner.formats.text import Lines, Source, name_of, numbered_lines, quoted, read_text, unquoted
from planner.puzzle.board import DIRECTIONS
from planner.puzzle.errors import InputError
from planner.puzzle.level import Move, Plan

ARROWS = {
    "diamond": dict(zip(DIRECTIONS, "←↑→↓", strict=True)),
    "tray": dict(zip(DIRECTIONS, "↖↗↘↙", strict=True)),
}
WORDS = {
    "diamond": {direction: direction.name for direction in DIRECTIONS},
    "tray": dict(zip(DIRECTIONS, ["up-left", "up-right", "down-right", "down-left"], strict=True)),
}
_DIRECTIONS = {
    name.lower(): direction
    for names in (*ARROWS.values(), *WORDS.values(), dict(zip(DIRECTIONS, "⬅⬆➡⬇", strict=True)))
    for direction, name in names.items()
}
_TOKEN = re.compile(
    r"""
      (?P<aside>\d{1,9}\ (?:turn|move)s?\ (?:left|to\ go)\b[^;]* | pushing\ \d[^;]*
        | the\ virus\ is\ (?:already\ )?out.*)
    | (?P<numbering>(?:(?:turn|move|step|slide)s?\s*|\#)\d+(?:-\d+(?=:))?(?:\ of\ \d+)?
        | \d+(?=\s*\.) | ^\d+(?=\s*\)))
    | (?P<times>[x×*]\d{1,3}\b)
    | (?P<number>\d{1,18}(?!\d))
    | (?P<word>(?:(?:up|down)-(?:left|right) | left | right | up | down)(?![a-z]))
    | (?P<arrow>[←↑→↓↖↗↘↙⬅⬆➡⬇])
    | (?P<gap>(?:[\s,;:."'()\[\]|/*•\ufe0e\ufe0f] | -(?!\d) | then\b | and\b)++)
    """,
    re.VERBOSE,
)
_COMMENT, _COMMENT_BUT_NUMBERING = r"#|//|```", r"#(?!\d)|//|```"
_CAPTION = re.compile(r"start +\(|turn \d+ of \d+:")  # above a board of `solve --steps`
_SUMMARY = re.compile(r": optimal, \d+ turns? \(")  # that `solve` shows on a terminal


def load_plan(source: Source, view: str = "diamond") -> Plan:
    try:
        return parse_plan(read_text(source), view)
    except InputError as error:
        raise error.within(name_of(source)) from None


def parse_plan(text: str, view: str = "diamond") -> Plan:
    """`view` only words the messages. `#1` is numbering if that leaves no move uncommented."""
    lines = [(number, line.strip()) for number, line in unquoted(numbered_lines(text))]
    if len(lines) == 1 and lines[0][1].startswith('{"'):
        lines = _from_json(*lines[0])
    hashed = any(_is_numbered_move(line) for _, line in lines)
    plan = _read(lines, _COMMENT, view, needs_moves=not hashed)
    return _read(lines, _COMMENT_BUT_NUMBERING, view) if hashed and not plan else plan


def format_plan(plan: Iterable[Move]) -> str:
    return "".join(f"{move}\n" for move in plan)


def _read(lines: Lines, comment: str, view: str, *, needs_moves: bool = True) -> Plan:
    plan: list[Move] = []
    title, among_boards = None, False
    for number, line in lines:
        bare = re.split(comment, line, maxsplit=1)[0].strip().lower()
        among_boards |= bool(_CAPTION.match(bare))
        if _SUMMARY.search(bare) or (among_boards and re.fullmatch(r"start .*|[\W\dx]*", bare)):
            continue
        try:
            plan += _moves_in(bare)
        except InputError as error:
            words = ", ".join(WORDS[view].values())
            cause = f"expected a molecule id and one of {words}, but found {quoted(line)}"
            fault = InputError(f"{cause}: {error.cause}" if error.cause else cause, number)
            if plan or not _is_title(bare):
                raise fault from None
            title = title or fault
    if title and not plan and needs_moves:
        raise title
    return tuple(plan)


def _moves_in(line: str) -> list[Move]:
    """The last number before a direction is the molecule, and one before that is numbering.
    An arrow beside the word for it is the same move."""
    moves: list[Move] = []
    numbers: list[int] = []  # since the last direction
    numbered, single, at = False, None, 0  # `single` is the kind of a direction still unpaired
    while at < len(line):
        if not (token := _TOKEN.match(line, at)):
            raise InputError("")
        kind, text, at = token.lastgroup, token[0], token.end()
        if kind == "number":
            numbers.append(int(text))
        elif kind == "times" and moves and not numbers and int(text[1:]):
            moves += [moves[-1]] * (int(text[1:]) - 1)
        elif kind in ("word", "arrow"):
            if text in ("up", "down") and re.match(r" +(left|right)\b", line[at : at + 20]):
                raise InputError("write a hyphen for one move on the tray, or a comma between two")
            if len(numbers) + numbered > 2 or not (numbers or (moves and not numbered)):
                raise InputError("too many numbers" if numbers else "the molecule's id is missing")
            move = Move(numbers[-1] if numbers else moves[-1].molecule, _DIRECTIONS[text])
            paired = not numbers and single not in (None, kind) and move == moves[-1]
            moves += [] if paired else [move]
            numbers, numbered, single = [], False, None if paired else kind
            continue
        elif kind == "times":
            raise InputError("")
        numbered |= kind == "numbering"
        single = single if kind == "gap" and not set(text) & set(",;") else None
        if len(moves) > 100_000:
            raise InputError("it is too long")
    if numbers or numbered:
        raise InputError("the direction is missing")
    return moves


def _is_numbered_move(line: str) -> bool:
    with suppress(InputError):
        return line.startswith("#") and bool(
            _moves_in(re.split(_COMMENT_BUT_NUMBERING, line)[0].lower())
        )
    return False


def _is_title(text: str) -> bool:
    words = set(re.sub(r"""[,;"']""", " ", text).split())
    return not re.match(r"""[,;"'\s#]*((turn|move|step)\s*)?\d""", text) and words.isdisjoint(
        _DIRECTIONS
    )


def _from_json(number: int, line: str) -> Lines:
    """A line of `solve --json` or `referee --json`."""
    from planner.formats.level_json import parse_json

    fields = parse_json(line)
    moves = fields.get("plan", fields.get("moves")) if isinstance(fields, dict) else None
    if not isinstance(moves, list):
        raise InputError("this JSON holds no plan", number)
    return [(number, str(move)) for move in moves]
