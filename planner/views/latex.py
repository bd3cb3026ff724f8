"""Tables as LaTeX, which need no package but booktabs. Users' text stays text, and is ASCII."""

from __future__ import annotations

import textwrap
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from planner.views.tables import Exhibit
from planner.wording.phrases import printable

# A table is cut into blocks, and its cells are wrapped, so that each block fits on a page.
MOST_COLUMNS = 7
MOST_LINES = 40
WIDTH = 480  # in points, a little under 17 cm
GAP = 12  # between two columns
LONGEST_LINE = 80  # characters, in one cell

# At 10 pt, about the widths of characters. One that is not listed takes 5.5 pt.
_POINTS = {
    **dict.fromkeys(" .,:;!'|()[]fijlrt-", 3.6),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZmw&%#@+=<>≥≤×", 7.8),
    **dict.fromkeys("MW—→", 10),
}

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"
_GREEK += " o pi rho varsigma sigma tau upsilon phi chi psi omega"
_SIGNS = {
    **{char: "\\" + char for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "[": "{[}",  # after a row's \\, these two would be read as its arguments
    "*": "{*}",
    "–": "--",
    "—": "---",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "×": r"$\times$",
    "→": r"$\to$",
    "ß": r"{\ss}",
    "æ": r"{\ae}",
    "ø": r"{\o}",
    "ł": r"{\l}",
    **{chr(0x3B1 + n): f"$\\{name}$" for n, name in enumerate(_GREEK.split()) if name != "o"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def latex_text(text: str) -> str:
    parts = _settable(text).split("--")
    return "-{}-{}".join("".join(map(_command, part)) for part in parts)  # or they become a dash


def _settable(text: str) -> str:
    """A character that pdfLaTeX has no glyph for would stop it, so that is given by its number."""
    characters = unicodedata.normalize("NFC", printable(text))
    return "".join(char if _command(char) else f"[U+{ord(char):04X}]" for char in characters)


def _command(char: str) -> str:
    """Empty if there is none."""
    if char in _SIGNS or char.isascii():
        return _SIGNS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    letter, marks = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{letter}}}"
    return ""


def latex_paragraph(text: str) -> str:
    return f"\\noindent {latex_text(text)}\n"


def as_latex(exhibit: Exhibit) -> str:
    blocks = [block for columns in _column_sets(exhibit) for block in _blocks(exhibit, columns)]
    return f"% {exhibit.title}. It needs \\usepackage{{booktabs}}.\n" + "\n\\medskip\n".join(blocks)


def _column_sets(exhibit: Exhibit) -> Iterator[list[int]]:
    """Each begins with the first column."""
    first, *others = range(len(exhibit.rows[0]))
    for start in range(0, len(others), MOST_COLUMNS - 1):
        yield [first, *others[start : start + MOST_COLUMNS - 1]]


def _blocks(exhibit: Exhibit, columns: list[int]) -> Iterator[str]:
    """Each begins with the header."""
    rows = [[_settable(row[column]) for column in columns] for row in exhibit.rows]
    widest = _widest_cell(rows)
    alignment = "".join("l" if column in exhibit.text_columns else "r" for column in columns)
    head, *body = (_lines_of(row, widest) for row in rows)
    lines: list[str] = []
    for row in body:
        if lines and len(lines) + len(row) > MOST_LINES:
            yield _tabular(alignment, head, lines)
            lines = []
        lines += row
    yield _tabular(alignment, head, lines)


def _widest_cell(rows: Sequence[Sequence[str]]) -> int:
    """The most characters that a cell's line can have, if the block is to fit."""
    columns = [set(column) for column in zip(*rows, strict=True)]

    def is_too_wide(characters: int) -> bool:
        return sum(_points_across(column, characters) + GAP for column in columns) > WIDTH

    return bisect_left(range(1, LONGEST_LINE + 1), True, key=is_too_wide)


def _points_across(cells: set[str], characters: int) -> float:
    lines = [line for cell in cells for line in textwrap.wrap(cell, characters)]
    return max((sum(_POINTS.get(char, 5.5) for char in line) for line in lines), default=0)


def _lines_of(row: Sequence[str], widest: int) -> list[str]:
    cells = [textwrap.wrap(cell, widest) or [""] for cell in row]
    height = max(map(len, cells))
    lines = zip(*[cell + [""] * (height - len(cell)) for cell in cells], strict=True)
    return [" & ".join(map(latex_text, line)) + r" \\" for line in lines]


def _tabular(alignment: str, head: list[str], body: list[str]) -> str:
    begin = f"\\noindent\\begin{{tabular}}{{{alignment}}}"
    lines = [begin, r"\toprule", *head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "".join(f"{line}\n" for line in lines)
