"""Tables as plain text and Markdown. In each, users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from planner.wording.phrases import printable

Rows = Sequence[Sequence[str]]


class Exhibit(NamedTuple):
    """A table, described once for every format."""

    title: str
    rows: Rows  # the first is the header
    text_columns: tuple[int, ...] = (0,)  # the others hold figures, and are set to the right


def as_text(rows: Rows) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    ]


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(text))


def markdown_paragraph(text: str) -> str:
    """At the start of a line, more signs have a meaning: a heading, a list or a block of code."""
    return re.sub(r"^(\d*)([#+.)-])", r"\1\\\2", markdown_text(text).lstrip()) + "\n"


def as_markdown(exhibit: Exhibit) -> str:
    head, *body = (" | ".join(map(markdown_text, row)) for row in exhibit.rows)
    columns = range(len(exhibit.rows[0]))
    rule = " | ".join("---" if column in exhibit.text_columns else "---:" for column in columns)
    return "".join(f"| {line} |\n" for line in (head, rule, *body))
