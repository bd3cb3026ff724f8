"""From a file as somebody saved it to clean, numbered lines."""

from __future__ import annotations

import codecs
import os
import re
import sys

from planner.puzzle.errors import InputError

Source = str | os.PathLike[str]
Lines = list[tuple[int, str]]

MAX_BYTES = 1 << 20

_BYTE_ORDER_MARKS = (  # UTF-32 first: its mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors and web pages leave behind: other dashes and invisible characters.
_TYPOGRAPHY = {0x2212: "-", 0x2013: "-", 0x2011: "-", 0x2026: "...", 0xA0: " ", 0x1A: None}
_TYPOGRAPHY |= dict.fromkeys([0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060])


def name_of(source: Source) -> str:
    return "standard input" if source == "-" else os.fspath(source)


def read_text(source: Source, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        if source == "-":
            data = sys.stdin.buffer.read(max_bytes + 1) if sys.stdin else b""
        else:
            with open(source, "rb") as file:  # noqa: PTH123  (pathlib loads slowly)
                data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source=name_of(source)) from None
    if len(data) > max_bytes:
        raise InputError(f"the file is over {max_bytes >> 20} MiB", source=name_of(source))
    text = _decode(data)
    if control := re.search(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError("this is binary data, not text", line, name_of(source))
    return text


def numbered_lines(text: str) -> Lines:
    """The lines that are not blank, stripped, with their numbers."""
    lines = re.split(r"\r*\n|[\r\x85\u2028]", text.translate(_TYPOGRAPHY))
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def quoted(text: str) -> str:
    """A user's text, short and printable enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes) and len(data) % 2 == 0:
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
