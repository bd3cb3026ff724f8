"""Tables as CSV, in which users' text stays text."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from planner.wording.phrases import printable


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """The value, with a quote before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    is_like_a_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{printable(value)}" if is_like_a_formula else printable(value)
