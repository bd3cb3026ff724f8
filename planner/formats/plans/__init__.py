"""Plans: written as one `moleculeId DIRECTION` a line, and read as docs/levels.md lays down.

Every move in a file is read, or the file is refused. Only comments, titles that mention no move and
the rest of our own output are passed over.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from planner.formats.console_log import stream_in
from planner.formats.plans.moves import WORDS, holds_more_directions, mentions_move, slides_in
from planner.formats.plans.numbering import TypedSlide, slides_as_meant
from planner.formats.plans.rows import require_move_in_each_row
from planner.formats.plans.transcripts import SEVERAL_PLANS, from_clingo, from_json, from_planner
from planner.formats.text import (
    Lines,
    Source,
    all_lines,
    name_of,
    numbered_lines,
    quoted,
    read_text,
    require_lines_within,
    unquoted,
)
from planner.puzzle.errors import InputError
from planner.puzzle.level import Move, Plan

MOST_MOVES = 250_000
MAX_BYTES = 16 << 20  # room for so many, numbered and in UTF-16
MOST_LINES = 300_000  # room for titles and comments too, which may also mention directions

_TOO_LONG = f"the plan is too long: it has over {MOST_MOVES:,} moves"
_COMMENT = re.compile(r"#|//")
_COMMENT_BUT_NUMBERING = re.compile(r"#(?!\d)|//")
_FENCE = re.compile(r"(?:```|~~~)[`~]*+(?: ?(?!(?:left|right|up|down|[lurd])$)[a-z][a-z+-]*+$)?")
_BEGINS_LIKE_A_MOVE = re.compile(r"""[-,;"'“„‘`*•#\s]*+(?:(?:turn|move|step)\s*#?)?\d""")  # noqa: RUF001
_BANNER = re.compile(r"[-*]+ ?\d+ ?[-*]+")

# What `solve` and `hint` print around their plans.
_PLAN_HEADING = re.compile(r"# (?:plan \d+|-|.*\.(?:txt|json)|(?!\d)[^\s/]*/\S+)|start +\(.*")
_SUMMARY = re.compile(  # it ends a level's plan
    r": optimal, \d+ turns? \(|unknown: [a-z ]{1,60}; a shortest plan has \d+ to \d+ turns \("
)
_REMARK = re.compile(
    r"is not proved shortest$|, which is kept as the backup |^virus-planner: interrupted$"
    r"|^the lower bound rests on .* has not confirmed it$"
    r"|^that makes [\d,]+ turns? in all, over the limit of \d+$"
)
_BOARD_CAPTION = re.compile(r"start +\(|turn \d+ of \d+:")
_BOARD_ROW = re.compile(r"[-\s.0-9|/\\x+\[\]]*|start +\(.*")


def load_plan(source: Source, view: str = "diamond") -> Plan:
    try:
        return parse_plan(read_text(source, MAX_BYTES), view)
    except InputError as error:
        raise error.within(name_of(source)) from None


def parse_plan(text: str, view: str = "diamond") -> Plan:
    """Read a plan from text. `view` only words the messages. Raises InputError."""
    _require_within_size(text)
    lines = [(number, line.strip()) for number, line in unquoted(numbered_lines(text))]
    if (console := stream_in(lines, "output")) is not None:
        lines = console
    for extract in (from_clingo, from_planner, from_json):
        if (moves := extract(lines)) is not None:
            slides = (_entries_in(number, move, move, view) for number, move in moves)
            return _plan_of(_within_most_moves(chain.from_iterable(slides)))
    comment = _COMMENT_BUT_NUMBERING if _hash_is_numbering(lines) else _COMMENT
    entries = _within_most_moves(_entries(lines, comment, view))
    if not entries:
        _require_no_hash_before_ids(lines)
    if console is None:
        require_move_in_each_row(all_lines(text), entries)
    return _plan_of(entries)


def format_plan(plan: Iterable[Move]) -> str:
    return "".join(f"{move}\n" for move in plan)


def _require_within_size(text: str) -> None:
    """Refuse a plan that is too long, by a rough count.

    Parsing all that fits in a file would take many seconds.
    """
    require_lines_within(text, MOST_LINES)
    if holds_more_directions(text.lower(), MOST_LINES):
        raise InputError(_TOO_LONG)


def _entries(lines: Lines, comment: re.Pattern[str], view: str) -> Iterator[TypedSlide]:
    """The slides on these lines, of which the first may be titles."""
    title_fault: InputError | None = None
    has_moves = False
    for number, line, bare in _lines_of_one_plan(lines, comment):
        try:
            entries = _entries_in(number, line, bare, view)
        except InputError as fault:
            entries = [] if has_moves else _after_label(number, line, bare, view)
            if not entries and (has_moves or not _is_title(line)):
                raise
            title_fault = title_fault or fault
        has_moves |= bool(entries)
        yield from entries
    if title_fault and not has_moves:
        raise title_fault


def _lines_of_one_plan(lines: Lines, comment: re.Pattern[str]) -> Iterator[tuple[int, str, str]]:
    """The number and the text of each line that may hold moves, and that text without comment."""
    among_boards = has_heading = has_moves = False
    second_plan = None  # the line at which one would begin
    for number, line in lines:
        lower = line.lower()
        bare = _without_comment(lower, comment)
        if _PLAN_HEADING.fullmatch(lower):
            if has_heading and has_moves:
                second_plan = second_plan or number
            has_heading = True
        among_boards |= bool(_BOARD_CAPTION.match(bare))
        if _SUMMARY.search(bare):
            second_plan = second_plan or (number + 1 if has_moves else None)
        elif _REMARK.search(bare) or (among_boards and _BOARD_ROW.fullmatch(bare)):
            continue
        elif bare:
            if mentions_move(bare):
                if second_plan:
                    raise InputError(SEVERAL_PLANS, second_plan)
                has_moves = True
            yield number, line, bare


def _without_comment(line: str, comment: re.Pattern[str]) -> str:
    return _FENCE.sub(" ", comment.split(line.lower(), maxsplit=1)[0].strip()).strip()


def _entries_in(number: int, line: str, moves: str, view: str) -> list[TypedSlide]:
    try:
        return [TypedSlide(number, line, slide) for slide in slides_in(moves.lower())]
    except InputError as error:
        words = ", ".join(WORDS[view].values())
        cause = f"expected a molecule id and one of {words}, but found {quoted(line)}"
        raise InputError(f"{cause}: {error.cause}" if error.cause else cause, number) from None


def _after_label(number: int, line: str, bare: str, view: str) -> list[TypedSlide]:
    """The slides that share their line with a title, as in `Solution: 2 RIGHT`."""
    label, _, rest = bare.partition(":")
    with suppress(InputError):
        if _is_title(label):
            return _entries_in(number, line, rest, view)
    return []


def _is_title(line: str) -> bool:
    """Whether the line is a title.

    A `#` before a digit does not end a title: `Try #2: 0 LEFT` must not lose its move.
    """
    whole = _without_comment(line, _COMMENT_BUT_NUMBERING)
    is_like_a_move = _BEGINS_LIKE_A_MOVE.match(whole) and not _BANNER.fullmatch(whole)
    return not (is_like_a_move or mentions_move(whole))


def _hash_is_numbering(lines: Lines) -> bool:
    """Whether `#` numbers the moves.

    `#1 0 LEFT` is a numbered move only in a plan that would otherwise be empty.
    """
    if not any(re.search(r"#\d", line) for _, line in lines):
        return False
    if any(_has_moves(_without_comment(line, _COMMENT)) for _, line in lines):
        return False
    return any(_has_moves(_without_comment(line, _COMMENT_BUT_NUMBERING)) for _, line in lines)


def _has_moves(bare: str) -> bool:
    with suppress(InputError):
        return bool(slides_in(bare))
    return False


def _require_no_hash_before_ids(lines: Lines) -> None:
    """Refuse a line whose `#` may or may not begin a comment.

    `#2 RIGHT` alone could be a move. Beside `# 0 LEFT`, it has been commented out.
    """
    if any(line.startswith("# ") and _has_moves(line[2:].lower()) for _, line in lines):
        return
    for number, line in lines:
        _, _, comment = line.lower().partition("#")
        if not comment.startswith((" ", "#")) and mentions_move(comment):
            advice = "remove the # if it is a move, or put a space after it if it is a comment"
            raise InputError(f"{quoted(line)} is in doubt: {advice}", number)


def _within_most_moves(entries: Iterable[TypedSlide]) -> list[TypedSlide]:
    read = []
    turns = 0
    for entry in entries:
        turns += entry.slide.turns
        if turns > MOST_MOVES:
            raise InputError(_TOO_LONG, entry.line)
        read.append(entry)
    return read


def _plan_of(entries: list[TypedSlide]) -> Plan:
    plan: list[Move] = []
    for slide in slides_as_meant(entries):
        for direction, times in slide.steps:
            plan += [Move(slide.molecule, direction)] * times
    return tuple(plan)
