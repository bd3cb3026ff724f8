"""What every plot shares: a style in which names stay text, and reproducible SVG and PDF."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888"),
    *("#6a3d9a", "#8c510a", "#a6c400", "#e7298a", "#00c2c2"),
)

COLUMN = 8.5 / 2.54  # in inches, the width of every plot: that of a column in a paper
FONT_POINTS = 9.2  # still 9 in AAAI's column, which is a little narrower
SCREEN_ZOOM = 1.3  # an SVG asks to be shown so much larger

_SETTINGS: Any = {
    **dict.fromkeys(["font.size", "axes.titlesize", "figure.titlesize"], FONT_POINTS),
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "virus",
}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()  # in place of the user's settings, until the block ends
        matplotlib.rcParams.update(_SETTINGS)
        yield


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    figure.set_layout_engine("none")  # so that the PDF need not lay it out again
    svg = re.sub(r'(?<==")[\d.]+(?=pt")', _zoomed, text.getvalue(), count=2)  # width and height
    # Only inside tags: coordinates need no six decimals, but a name may have them.
    return re.sub(r"\s*(<[^>]*>)\n?", lambda tag: _shortened(tag[1]), svg) + "\n"


def as_pdf(figure: Figure) -> bytes:
    """The figure as a PDF, with its text as outlines.

    matplotlib embeds only Type 3 and CID fonts, which AAAI forbids.
    """
    for text in figure.findobj(Text):
        text.set_path_effects([Normal()])
    data = io.BytesIO()
    figure.savefig(data, format="pdf", metadata={"CreationDate": None})
    return data.getvalue()


def _zoomed(points: re.Match[str]) -> str:
    return f"{SCREEN_ZOOM * float(points[0]):.0f}"


def _shortened(tag: str) -> str:
    return re.sub(r"(\.\d\d)\d+", r"\1", " ".join(tag.split()))
