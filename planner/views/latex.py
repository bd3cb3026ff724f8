"""Tables as LaTeX, in which users' text stays text and is ASCII. LaTeX breaks lines and pages."""

from __future__ import annotations

import re
import unicodedata
from string import Template
from typing import NamedTuple

from planner.views.tables import Best, Table
from planner.wording.phrases import printable

MOST_COLUMNS = 7  # a wider table is set as several

# A float has to fit one page. A table with more rows or characters is a longtable.
FLOAT_ROWS = 25
FLOAT_CHARACTERS = 2500

# A column wraps if a cell has more characters. Those that wrap share what the others leave.
UNWRAPPED = 14
SHARE_OF_ONE = 0.13  # of the line, for each column that does not wrap

# A long word may break after a sign, as in sat-unrolled:, and anywhere in a long run of letters.
_PIECE = re.compile(r"(?<![^-:=,/_])[^-:=,/_]{1,9}(?:[-:=,/_]|$)|[^-:=,/_]{1,4}[-:=,/_]?|.")

_FLOAT = Template(r"""\begin{$kind}[tp]
\centering
{\small\tabcolsep=3pt
\begin{tabular}{$columns}
\toprule
$head
\midrule
$body
\bottomrule
\end{tabular}}
\sloppy\caption{$caption}
\end{$kind}
""")

# A longtable cannot stand in two columns, so there it takes pages of its own.
_LONGTABLE = Template(r"""{\csname if@twocolumn\endcsname\onecolumn\aftergroup\twocolumn\fi
\small\tabcolsep=3pt\LTcapwidth=\linewidth\sloppy
\begin{longtable}{$columns}
\caption{$caption} \tabularnewline
\toprule
$head
\midrule
\endfirsthead
\toprule
$head
\midrule
\endhead
\bottomrule
\endfoot
$body
\end{longtable}}\relax
""")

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


class _Column(NamedTuple):
    is_text: bool  # or else it holds figures, which are set to the right
    share: float | None  # of the line, if it wraps

    def specifier(self) -> str:
        if self.share:
            return rf"p{{\dimexpr{self.share:.3f}\linewidth-2\tabcolsep}}"
        return "l" if self.is_text else "r"

    def cell(self, text: str) -> str:
        content = _breakable(text) if self.share else latex_text(text)
        if isinstance(text, Best):
            content = rf"\textbf{{{content}}}"
        if not self.share:
            return content
        return (r"\raggedright " if self.is_text else r"\raggedleft ") + content


def latex_text(text: str) -> str:
    parts = _settable(text).split("--")
    return "-{}-{}".join("".join(map(_command, part)) for part in parts)  # or they become a dash


def _settable(text: str) -> str:
    """The text, with a number for each character that pdfLaTeX has no glyph for."""
    characters = unicodedata.normalize("NFC", printable(text))
    return "".join(char if _command(char) else f"[U+{ord(char):04X}]" for char in characters)


def _command(char: str) -> str:
    """The LaTeX for a character, or an empty text if there is none."""
    if char in _SIGNS or char.isascii():
        return _SIGNS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    letter, marks = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{letter}}}"
    return ""


def as_latex(table: Table) -> str:
    """The table as floats or, if it is too long for a page, as longtables."""
    first, *others = range(len(table.rows[0]))
    parts: list[str] = []
    for start in range(0, len(others), MOST_COLUMNS - 1):
        columns = [first, *others[start : start + MOST_COLUMNS - 1]]
        caption = f"{table.title}, continued." if parts else f"{table.title}. {table.caption}"
        parts.append(_part(table, columns, caption))
    packages = "booktabs,longtable" if _is_long(table) else "booktabs"
    return f"% It needs \\usepackage{{{packages}}}.\n" + "\n".join(parts)


def _is_long(table: Table) -> bool:
    characters = sum(len(cell) for row in table.rows for cell in row)
    return len(table.rows) > FLOAT_ROWS or characters > FLOAT_CHARACTERS


def _part(table: Table, columns: list[int], caption: str) -> str:
    header, *body = table.rows
    rows = [[row[column] for column in columns] for row in (table.narrow_header or header, *body)]
    wraps = [
        max(len(_settable(cell)) for cell in cells) > UNWRAPPED for cells in zip(*rows, strict=True)
    ]
    share = (1 - SHARE_OF_ONE * wraps.count(False)) / max(1, wraps.count(True))
    layout = [
        _Column(column in table.text_columns, share if is_wrapped else None)
        for column, is_wrapped in zip(columns, wraps, strict=True)
    ]
    ending = r" \tabularnewline" if wraps[-1] else r" \\"  # \raggedright takes \\ for itself
    head, *lines = (" & ".join(map(_Column.cell, layout, row)) + ending for row in rows)
    return (_LONGTABLE if _is_long(table) else _FLOAT).substitute(
        kind="table" if table.narrow_header else "table*",
        columns="@{}" + "".join(column.specifier() for column in layout) + "@{}",
        head=head,
        body="\n".join(lines),
        caption=_breakable(caption),
    )


def _breakable(text: str) -> str:
    """The text as LaTeX, with places to break in a word as long as a level's path."""
    words = [_PIECE.findall(w) if len(w) > UNWRAPPED else [w] for w in _settable(text).split()]
    return " ".join(r"\allowbreak{}".join(map(latex_text, pieces)) for pieces in words)
