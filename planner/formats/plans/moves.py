"""The moves on one line of a plan.

In this grammar, braces mean "any number of" and brackets "optional". An aside is what our commands
print beside a move, such as `pushing 1`. docs/levels.md lists the spellings of the other parts.

line      = { slide | aside }
slide     = [ numbering ] id step { step }
step      = direction [ repeat ]
direction = word | arrow | word arrow | arrow word
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import Enum
from itertools import islice
from typing import NamedTuple

from planner.puzzle.board import DIRECTIONS, Direction
from planner.puzzle.errors import InputError

ARROWS = {
    "diamond": dict(zip(DIRECTIONS, "←↑→↓", strict=True)),
    "tray": dict(zip(DIRECTIONS, "↖↗↘↙", strict=True)),
}
WORDS = {
    "diamond": {direction: direction.name for direction in DIRECTIONS},
    "tray": dict(zip(DIRECTIONS, ["up-left", "up-right", "down-right", "down-left"], strict=True)),
}
_SPELLINGS = [
    *ARROWS.values(),
    *WORDS.values(),
    dict(zip(DIRECTIONS, "⬅⬆➡⬇", strict=True)),
    dict(zip(DIRECTIONS, "lurd", strict=True)),
]
_DIRECTIONS = {name.lower(): d for spelling in _SPELLINGS for d, name in spelling.items()}

_ARROW = "[←↑→↓↖↗↘↙⬅⬆➡⬇]"
_WORD = r"(?:(?:up|down)-(?:left|right)|left|right|up|down)"
_END_OF_WORD = r"(?![a-wyz]|x(?!\ ?\d))"  # a repeat may follow at once
_DIRECTION = rf"(?:{_ARROW}|(?:{_WORD}|[lurd]){_END_OF_WORD})"
_PUNCTUATION = r"""[\s,;:."'“”„‘’«»`()\[\]|/*•◦‣·—\ufe0e\ufe0f]"""  # noqa: RUF001

_GAP = re.compile(rf"(?:{_PUNCTUATION}|-(?!\d)|then\b|and\b)*+")
_TOKEN = re.compile(
    rf"""
      (?P<aside>\d{{1,9}}\ (?:turn|move)s?\ (?:left|to\ go)\b | pushing(?=\ \d)
        | the\ virus\ is\ (?:already\ )?out)
    | (?P<numbering>(?:(?:turn|move|step|slide)s?\s*\#?|\#)\d{{1,18}}(?:-\d+(?=:))?(?:\ of\ \d+)?
        | \d{{1,18}}(?=\s*\.(?!\d)|\s*[-—:)\]]\s+\d|[:)\]]\d))
    | (?P<repeat>[x×]\ ?\d{{1,3}}(?!\d))
    | (?P<number>\d{{1,18}}(?:\.0+|,0+(?=[;\t]))?(?!\d))
    | (?P<arrow>{_ARROW})
    | (?P<word>{_DIRECTION})
    """,
    re.VERBOSE,
)
# Elsewhere a star is a bullet, or Markdown's emphasis.
_STAR_REPEAT = re.compile(r"(?P<repeat>\*\d{1,3}(?!\d)| ?\* ?\d{1,3}\b(?=\s*(?:$|[,;])))")
_NUMBER_AND_DIRECTION = re.compile(
    rf"""\d[\W_]*(?:{_DIRECTION} | {_WORD}{{2}} | [lurd]+\b)(?!['\u2019][a-z]{{2}})  # not 2 d'eux
    | (?<![\w-])(?:{_WORD}|{_ARROW})\W{{0,9}}\d""",
    re.VERBOSE,
)
_ONE_DIRECTION = re.compile(rf"{_ARROW}(?: {_WORD})?|{_WORD}(?: {_ARROW})?|[lurd](?<![a-z].)\b")
_COULD_BE_DIAGONAL = re.compile(r"(?:up|down|u|d)(?: +|-)(?:left|right|l|r)")
_NUMBERED_BY_BRACKET = re.compile(r"\d{1,18}\s*\)")


class Lead(Enum):
    """How a slide begins, which decides how sure its numbering is."""

    ID = "0 LEFT"
    WORD = "Turn 3: 0 LEFT"
    PUNCTUATION = "3. 0 LEFT"
    BARE_NUMBER = "3 0 LEFT"
    DECIMAL = "3.0 LEFT"  # molecule 3 as a spreadsheet writes it, or the Virus in turn 3


class Slide(NamedTuple):
    lead: Lead
    numbering: int | None
    molecule: int
    steps: list[tuple[Direction, int]]  # each with its number of turns

    @property
    def turns(self) -> int:
        return sum(times for _, times in self.steps)


class _Token(NamedTuple):
    kind: str
    text: str
    gap: str  # what stands between it and the token before

    @property
    def after_pause(self) -> bool:
        return re.search("[,;]|then|and", self.gap) is not None


def slides_in(line: str) -> list[Slide]:
    """Parse a line that is in lower case and has no comment. Raises InputError."""
    return _Parser(line).line()


def mentions_move(text: str) -> bool:
    """Whether text that is no list of moves may have been meant to hold one."""
    words = re.findall(r"[^\s,;\"']+", text)
    if any(word in _DIRECTIONS and not re.fullmatch("[lurd]", word) for word in words):
        return True
    if _NUMBER_AND_DIRECTION.search(text):
        return True
    after_numbers = set(re.findall(r"\d\W*([a-z]{3,7})\b", text))
    return any(map(_is_like_a_direction, after_numbers))


def holds_more_directions(text: str, most: int) -> bool:
    """Whether lower-case text has over so many directions.

    It is not parsed, so comments count too.
    """
    return any(islice(_ONE_DIRECTION.finditer(text), most, None))


def _is_like_a_direction(word: str) -> bool:
    """Whether a word is a direction but for a slip of the finger, as `lfet` is."""
    return bool(get_close_matches(word, ("left", "right", "up", "down"), cutoff=0.75))


class _Parser:
    """A recursive-descent parser, with a method for each rule of the grammar."""

    def __init__(self, line: str) -> None:
        self._tokens = [*_tokens_in(line), _Token("end", "", ",")]
        self._at = 0
        self._has_words = any(token.kind == "word" for token in self._tokens)

    def line(self) -> list[Slide]:
        slides: list[Slide] = []
        while self._peek().kind != "end":
            if slides and self._could_be_repeat():
                raise InputError("write a repeat as x2, or put a comma before the next molecule")
            if slides and self._is_number_on_its_own():
                count = self._peek().text
                raise InputError(
                    f"write x{count} for a repeat, or give molecule {count} a direction"
                )
            if not self._take("aside"):
                slides.append(self._slide())
        return slides

    def _slide(self) -> Slide:
        marked = self._take("numbering")
        numbers = [marked.text] if marked else []
        while token := self._take("number"):
            numbers.append(token.text)
        if self._peek().kind not in ("word", "arrow"):
            raise InputError("the direction is missing" if numbers else "")
        if len(numbers) > 2:
            raise InputError("too many numbers")
        if len(numbers) < (2 if marked else 1):
            raise InputError("the molecule's id is missing")
        steps = []
        while self._peek().kind in ("word", "arrow"):
            steps.append((self._direction(), self._repeat()))
        molecule = _number_in(numbers[-1])
        if len(numbers) == 1:
            return Slide(Lead.ID if numbers[0].isdigit() else Lead.DECIMAL, None, molecule, steps)
        lead = Lead.BARE_NUMBER
        if marked:
            lead = Lead.PUNCTUATION if marked.text[0].isdigit() else Lead.WORD
        return Slide(lead, _number_in(numbers[0]), molecule, steps)

    def _direction(self) -> Direction:
        token = self._peek()
        after = self._peek(1)
        could_mean_then = token.text in "→➡" and self._could_mean_then()
        direction = _DIRECTIONS[token.text]
        self._at += 1
        if _COULD_BE_DIAGONAL.fullmatch(token.text + after.gap + after.text):
            raise InputError("write a hyphen for one move on the tray, or a comma between two")
        is_pair = {token.kind, after.kind} == {"word", "arrow"} and not set(after.gap) & set(",;")
        if is_pair and _DIRECTIONS[after.text] == direction:
            self._at += 1
        elif could_mean_then:
            raise InputError(f"write {token.text} as RIGHT if it is a move, or else as a comma")
        return direction

    def _repeat(self) -> int:
        if not (token := self._take("repeat")):
            return 1
        times = int(token.text.lstrip("x×* "))
        if not times:
            raise InputError("a move cannot be repeated 0 times")
        return times

    def _could_mean_then(self) -> bool:
        """Whether an arrow among words may be mere punctuation, as in `2 UP → 0 LEFT`."""
        before = self._peek(-1)
        arrow = self._peek()
        after = self._peek(1)
        if not self._has_words:
            return False
        if before.kind in ("word", "repeat") and not arrow.after_pause:
            return True
        if after.after_pause or after.kind == "repeat":
            return False
        if after.kind == "arrow":
            return bool(after.gap) and self._peek(2).kind == "word"
        is_written_on_its_id = before.kind == "number" and not arrow.gap and bool(after.gap)
        return after.kind == "word" or not is_written_on_its_id

    def _could_be_repeat(self) -> bool:
        """Whether a star before a number may mean a repeat.

        In `0 LEFT *2 UP` the star is no bullet, unless the first slide has one too.
        """
        token = self._peek()
        is_starred = token.kind == "number" and token.gap.strip() == "*"
        return is_starred and "*" not in self._tokens[0].gap

    def _is_number_on_its_own(self) -> bool:
        """Whether a number follows a direction and has none of its own, as in `0 LEFT 4`."""
        token = self._peek()
        if token.kind != "number" or token.after_pause:
            return False
        after = self._peek(1)
        return after.after_pause and after.kind not in ("word", "arrow")

    def _peek(self, ahead: int = 0) -> _Token:
        return self._tokens[self._at + ahead]

    def _take(self, kind: str) -> _Token | None:
        if self._peek().kind != kind:
            return None
        self._at += 1
        return self._peek(-1)


def _number_in(text: str) -> int:
    return int(re.findall(r"\d+", text)[0])


def _tokens_in(line: str) -> Iterator[_Token]:
    at = 0
    kind = ""
    if bracket := _NUMBERED_BY_BRACKET.match(line):
        yield _Token("numbering", bracket[0], "")
        at = bracket.end()
    while at < len(line):
        gap = ""
        token = _STAR_REPEAT.match(line, at) if kind in ("word", "arrow") else None
        if not token:
            gap = _GAP.match(line, at)[0]  # type: ignore[index]  # it matches "" too
            at += len(gap)
            if at == len(line):
                return
            token = _TOKEN.match(line, at)
            if not token:
                raise InputError("")
        kind = str(token.lastgroup)
        at = token.end()
        yield _Token(kind, token[0], gap)
        if kind == "aside":
            at = _end_of_aside(line, at)


def _end_of_aside(line: str, start: int) -> int:
    semicolon = line.find(";", start)
    end = len(line) if semicolon < 0 else semicolon
    if mentions_move(line[start:end]):
        raise InputError("put a semicolon between the remark and a move that follows it")
    return end
