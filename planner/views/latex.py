"""Tables as LaTeX, which need no package but booktabs. Users' text stays text, and is ASCII."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from planner.views.tables import Best, Exhibit
from planner.wording.phrases import printable

# A table is cut into blocks, and its cells are wrapped, so that each block fits on a page.
MOST_COLUMNS = 7
MOST_LINES = 40
PAGE = 480  # in points, a little under 17 cm
COLUMN = 238  # a little under 8.5 cm, which AAAI's columns are too
GAP = 6  # between two columns
LONGEST_LINE = 80  # characters, in one cell
LONGEST_WORD = 24  # characters of a caption that stay together

# At 9 pt, about the widths of characters. One that is not listed takes 4.8 pt.
_POINTS = {
    **dict.fromkeys(" .,:;!'|()[]fijlrt-", 3.4),
    **dict.fromkeys("bdhnpqu_", 5.2),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZmw&%#@+=<>≥≤×", 7.4),
    **dict.fromkeys("MW—→", 9.6),
}
_BOLD = 1.15  # times as wide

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


def as_latex(exhibit: Exhibit) -> str:
    """A float for each block. It spans both columns of a paper unless it fits one."""
    floats: list[str] = []
    for columns in _column_sets(exhibit):
        for tabular, points in _blocks(exhibit, columns):
            caption = (
                f"{exhibit.title}, continued." if floats else f"{exhibit.title}. {exhibit.caption}"
            )
            floats.append(_float("table" if points <= COLUMN else "table*", tabular, caption))
    return "% It needs \\usepackage{booktabs}.\n" + "\n".join(floats)


def _float(kind: str, tabular: list[str], caption: str) -> str:
    pieces = re.split(rf"(\S{{{LONGEST_WORD}}})(?=\S)", caption)
    breakable = "".join(
        latex_text(each) + r"\allowbreak{}" * (n % 2) for n, each in enumerate(pieces)
    )
    lines = [f"\\begin{{{kind}}}[tp]", r"\centering", r"{\small", *tabular, "}"]
    lines += [f"\\sloppy\\caption{{{breakable}}}", f"\\end{{{kind}}}"]
    return "".join(f"{line}\n" for line in lines)


def _column_sets(exhibit: Exhibit) -> Iterator[list[int]]:
    """Each begins with the first column."""
    first, *others = range(len(exhibit.rows[0]))
    for start in range(0, len(others), MOST_COLUMNS - 1):
        yield [first, *others[start : start + MOST_COLUMNS - 1]]


def _blocks(exhibit: Exhibit, columns: list[int]) -> Iterator[tuple[list[str], float]]:
    """The lines of each, which begin with the header, and its width in points."""
    header, *body = exhibit.rows
    rows = [[row[column] for column in columns] for row in (exhibit.narrow_header or header, *body)]
    # In one column, only the names are wrapped, since that would tear the figures apart.
    wrapped = range(1) if exhibit.narrow_header else range(len(columns))
    room = COLUMN if exhibit.narrow_header else PAGE

    def cells_within(characters: int) -> list[list[list[str]]]:
        return [
            [
                _lines_of(cell, characters if n in wrapped else LONGEST_LINE)
                for n, cell in enumerate(row)
            ]
            for row in rows
        ]

    lengths = range(2, LONGEST_LINE + 1)
    cells = cells_within(
        1 + bisect_left(lengths, True, key=lambda n: _width(cells_within(n)) > room)
    )
    alignment = ["l" if column in exhibit.text_columns else "r" for column in columns]
    head, *rest = map(_row_lines, cells)
    lines: list[str] = []
    for row in rest:
        if lines and len(lines) + len(row) > MOST_LINES:
            yield _tabular(alignment, head, lines), _width(cells)
            lines = []
        lines += row
    yield _tabular(alignment, head, lines), _width(cells)


def _lines_of(cell: str, characters: int) -> list[str]:
    lines = textwrap.wrap(_settable(cell), characters) or [""]
    return list(map(Best, lines)) if isinstance(cell, Best) else lines


def _width(cells: list[list[list[str]]]) -> float:
    columns = zip(*cells, strict=True)
    return sum(max(_points(line) for cell in each for line in cell) + GAP for each in columns) - GAP


def _points(line: str) -> float:
    return sum(_POINTS.get(char, 4.8) for char in line) * (_BOLD if isinstance(line, Best) else 1)


def _row_lines(cells: Sequence[list[str]]) -> list[str]:
    return [" & ".join(map(_cell, line)) + r" \\" for line in zip_longest(*cells, fillvalue="")]


def _cell(text: str) -> str:
    return f"\\textbf{{{latex_text(text)}}}" if isinstance(text, Best) else latex_text(text)


def _tabular(alignment: list[str], head: list[str], body: list[str]) -> list[str]:
    columns = f"@{{\\hspace{{{GAP}pt}}}}".join(alignment)
    begin = f"\\begin{{tabular}}{{@{{}}{columns}@{{}}}}"
    return [begin, r"\toprule", *head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
