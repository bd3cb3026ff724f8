"""Tables as plain text, Markdown and LaTeX. In each, users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from planner.wording.phrases import printable

Rows = Sequence[Sequence[str]]

_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\, these two would be read as its arguments
    "*": "{*}",
}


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


def as_markdown(rows: Rows) -> str:
    lines = [" | ".join(map(markdown_text, row)) for row in rows]
    lines.insert(1, " | ".join(["---", *["---:"] * (len(rows[0]) - 1)]))
    return "".join(f"| {line} |\n" for line in lines)


def latex_text(text: str) -> str:
    return printable(text).translate(str.maketrans(_LATEX))


def as_latex(rows: Rows) -> str:
    head, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in rows)
    begin = r"\begin{tabular}{l" + "r" * (len(rows[0]) - 1) + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])
