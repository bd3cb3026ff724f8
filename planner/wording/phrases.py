"""Small helpers for messages."""

import re
from collections.abc import Sequence

# Controls, line and direction marks, and the stand-ins for bytes of a file name that are not UTF-8.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def joined_by_and(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def rounded(number: float, digits: int = 3) -> str:
    """The number to so many significant digits, without an exponent."""
    short = float(f"{number:.{digits}g}")
    exponent = int(f"{short:e}".partition("e")[2] or 0)  # infinity has none
    return f"{short:,.{max(1, digits - exponent)}f}".rstrip("0").rstrip(".")


def printable(text: str) -> str:
    """The text with escapes for whatever could steer a terminal, split a row or break a page."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: repr(match[0]).strip("'"), text)
