"""From a file as somebody saved it to clean, numbered lines."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from planner.puzzle.errors import InputError

Source = str | os.PathLike[str]
Lines = list[tuple[int, str]]

MAX_BYTES = 1 << 20
STANDARD_STREAM = "-"  # in place of a path; a file of that name is ./-

_LINE_ENDS = "\r\n\x85\u2028"
_NO_TEXT = (
    "this is binary data, or UTF-16 without a byte-order mark; if it is text, save it as UTF-8"
)
# What word processors and web pages leave behind: other dashes and invisible characters.
_TYPOGRAPHY = {0x2212: "-", 0x2013: "-", 0x2011: "-", 0x2026: "...", 0xA0: " ", 0x1A: None}
_TYPOGRAPHY |= dict.fromkeys([0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060])


def name_of(source: Source) -> str:
    return "standard input" if source == STANDARD_STREAM else os.fspath(source)


def read_text(source: Source, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        return decoded(read_bytes(source, max_bytes))
    except InputError as error:
        raise error.within(name_of(source)) from None


def read_bytes(source: Source, max_bytes: int) -> bytes:
    try:
        if source == STANDARD_STREAM:
            data = sys.stdin.buffer.read(max_bytes + 1) if sys.stdin else b""
        else:
            with Path(source).open("rb") as file:
                data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source=name_of(source)) from None
    if len(data) > max_bytes:
        raise InputError(f"the file is over {max_bytes >> 20} MiB", source=name_of(source))
    return data


def decoded(data: bytes) -> str:
    """The text in the encoding of its byte-order mark, or else in UTF-8 or Windows-1252."""
    if data.isascii():  # as nearly every level is; the library would triple the start-up
        text = data.decode()
    else:
        from bs4 import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if control := re.search(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", text):
        raise InputError(_NO_TEXT, text.count("\n", 0, control.start()) + 1)
    return text


def require_lines_within(text: str, most: int) -> None:
    """The time that parsing takes depends on the lines more than on the bytes."""
    if sum(map(text.count, _LINE_ENDS)) - text.count("\r\n") > most:
        raise InputError(f"the file is too long: it has over {most:,} lines")


def all_lines(text: str) -> Lines:
    text = re.sub(r"\x1b\[[0-9;]{0,40}m", "", text.translate(_TYPOGRAPHY))  # a terminal's colours
    # Returns before a line feed are one ending, however often a file has been converted.
    text = "\n".join(line.rstrip("\r") for line in text.split("\n"))
    return list(enumerate(re.split(f"[{_LINE_ENDS}]", text), 1))


def numbered_lines(text: str, *, strip: bool = True) -> Lines:
    """The lines that are not blank, with their numbers."""
    numbered = [(number, line) for number, line in all_lines(text) if line.strip()]
    return [(number, line.strip()) for number, line in numbered] if strip else numbered


def unquoted(lines: Lines) -> Lines:
    """The lines without the `> ` that a mail or a forum puts before most of them."""
    quoted_lines = sum(line.lstrip().startswith(">") for _, line in lines)
    if quoted_lines <= len(lines) / 2:
        return lines
    bare = [(number, re.sub(r"^\s*+(?:> ?)++", "", line)) for number, line in lines]
    return [(number, line) for number, line in bare if line.strip()]


def json_from(lines: Lines) -> tuple[int, str] | None:
    """The line at which a JSON object opens, and the text from there on. The lines are stripped."""
    opening = next((number for number, line in lines if re.match(r'\{\s*("|}?$)', line)), None)
    if opening is None:
        return None
    # Blank out a title and code fences, so that messages keep their line numbers.
    kept = {n: line for n, line in lines if n >= opening and not line.startswith("```")}
    return opening, "\n".join(kept.get(n, "") for n in range(1, lines[-1][0] + 1))


def quoted(text: str) -> str:
    """A user's text, short and printable enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
