"""Ranges of whole numbers, as a user gives them."""

import re

from planner.puzzle.errors import InputError

Span = int | tuple[int, int] | range | str  # both ends of a pair or of "A-B" count


def as_range(span: Span, least: int) -> range:
    ends = (span.start, span.stop - 1) if isinstance(span, range) else span
    text = "-".join(map(str, ends)) if isinstance(ends, tuple | list) else str(ends)
    if match := re.fullmatch(r"([0-9]{1,6})(?:(?:-|\.\.|:)([0-9]{1,6}))?", text):
        first = int(match[1])
        last = int(match[2] or first)
        if least <= first <= last:
            return range(first, last + 1)
    raise InputError(f"expected N or a range such as 5-8, from {least} up, not {text!r}")
