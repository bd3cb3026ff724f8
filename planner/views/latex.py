"""Tables as LaTeX, which need no package but booktabs. Users' text stays text, and is ASCII."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from planner.views.tables import Best, Table, wrapped
from planner.wording.phrases import printable

# A table is cut into blocks, and its cells are wrapped, so that each block fits on a page.
MOST_COLUMNS = 7
MOST_LINES = 40
MOST_FLOATS = 16  # that may wait for a page; LaTeX stops at 52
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


def as_latex(table: Table) -> str:
    """A float for each block. It spans both columns of a paper unless it fits one."""
    floats: list[str] = []
    for columns in _column_sets(table):
        for tabular, points in _blocks(table, columns):
            caption = f"{table.title}, continued." if floats else f"{table.title}. {table.caption}"
            floats.append(_float("table" if points <= COLUMN else "table*", tabular, caption))
            if len(floats) % MOST_FLOATS == 0:
                floats[-1] += "\\clearpage\n"
    return "% It needs \\usepackage{booktabs}.\n" + "\n".join(floats)


def _float(kind: str, tabular: list[str], caption: str) -> str:
    lines = [f"\\begin{{{kind}}}[tp]", r"\centering", r"{\small", *tabular, "}"]
    lines += [f"\\sloppy\\caption{{{_breakable(caption)}}}", f"\\end{{{kind}}}"]
    return "".join(f"{line}\n" for line in lines)


def _breakable(caption: str) -> str:
    """A level's path may be longer than a line."""
    words = [wrapped(word, LONGEST_WORD) for word in caption.split()]
    return " ".join(r"\allowbreak{}".join(map(latex_text, pieces)) for pieces in words)


def _column_sets(table: Table) -> Iterator[list[int]]:
    """Each begins with the first column."""
    first, *others = range(len(table.rows[0]))
    for start in range(0, len(others), MOST_COLUMNS - 1):
        yield [first, *others[start : start + MOST_COLUMNS - 1]]


def _blocks(table: Table, columns: list[int]) -> Iterator[tuple[list[str], float]]:
    """The lines of each, which begin with the header, and its width in points."""
    header, *body = table.rows
    rows = [[row[column] for column in columns] for row in (table.narrow_header or header, *body)]
    cells = _fitted(rows, is_narrow=bool(table.narrow_header))
    alignment = ["l" if column in table.text_columns else "r" for column in columns]
    head, *rest = map(_row_lines, cells)
    lines: list[str] = []
    for row in rest:
        if lines and len(lines) + len(row) > MOST_LINES:
            yield _tabular(alignment, head, lines), _width(cells)
            lines = []
        lines += row
    yield _tabular(alignment, head, lines), _width(cells)


def _fitted(rows: list[list[str]], *, is_narrow: bool) -> list[list[list[str]]]:
    """The lines of each cell. To fit one column, only the names are wrapped, and no figures."""

    def within(characters: int) -> list[list[list[str]]]:
        others = LONGEST_LINE if is_narrow else characters
        return [
            [_lines_of(name, characters), *[_lines_of(cell, others) for cell in rest]]
            for name, *rest in rows
        ]

    def is_too_wide(characters: int) -> bool:
        return _width(within(characters)) > (COLUMN if is_narrow else PAGE)

    return within(1 + bisect_left(range(2, LONGEST_LINE + 1), True, key=is_too_wide))


def _lines_of(cell: str, characters: int) -> list[str]:
    lines = wrapped(_settable(cell), characters) or [""]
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
