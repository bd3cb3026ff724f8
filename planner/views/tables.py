"""Tables as plain text and Markdown. In each, users' text stays text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

from planner.wording.phrases import printable

Rows = Sequence[Sequence[str]]


class Best(str):
    """The text of a cell that has the best value, which is set in bold."""


class Table(NamedTuple):
    """A table, described once for every format."""

    title: str
    rows: Rows  # the first is the header
    caption: str = ""
    text_columns: tuple[int, ...] = (0,)  # the others hold figures, and are set to the right
    narrow_header: Sequence[str] = ()  # with which it has to fit one column of a paper


def best_in_bold(
    rows: list[list[str]], *, highest: Sequence[int] = (), lowest: Sequence[int] = ()
) -> None:
    """Mark the best cells of these columns, by the number that each begins with.

    One row alone has no best.
    """
    for column in (*highest, *lowest) if rows[1:] else ():
        numbers = [re.match(r"[0-9][0-9.,]*(e[0-9]+)?", row[column]) for row in rows]
        values = [each and float(each[0].replace(",", "")) for each in numbers]
        pick = max if column in highest else min
        best = pick((value for value in values if value is not None), default=nan)
        for row, value in zip(rows, values, strict=True):
            if value == best:
                row[column] = Best(row[column])


def wrapped(text: str, characters: int) -> list[str]:
    """Break text into lines.

    A method's name is best broken after a sign, as in `sat-unrolled:` and `encoding=k.py`.
    """
    wrapper = textwrap.TextWrapper(characters)
    wrapper.wordsep_re = re.compile(r"(\s+|(?<=[-:=,/])(?=\D))")
    return wrapper.wrap(text)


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
    """Text as a paragraph of Markdown.

    At the start of a line, more signs have a meaning: a heading, a list or a block of code.
    """
    return re.sub(r"^(\d*)([#+.)-])", r"\1\\\2", markdown_text(text).lstrip()) + "\n"


def as_markdown(table: Table) -> str:
    head, *body = (" | ".join(map(_markdown_cell, row)) for row in table.rows)
    columns = range(len(table.rows[0]))
    rule = " | ".join("---" if column in table.text_columns else "---:" for column in columns)
    lines = "".join(f"| {line} |\n" for line in (head, rule, *body))
    return f"{lines}\n{markdown_paragraph(f'{table.title}. {table.caption}')}"


def _markdown_cell(cell: str) -> str:
    return f"**{markdown_text(cell)}**" if isinstance(cell, Best) else markdown_text(cell)
