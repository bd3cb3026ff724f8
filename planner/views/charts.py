"""What every plot shares: a style in which names stay text, and small, reproducible SVG."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888"),
    *("#6a3d9a", "#8c510a", "#a6c400", "#e7298a", "#00c2c2"),
)


@contextmanager
def style() -> Iterator[None]:
    settings: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "virus"}
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()  # in place of the user's settings, until the block ends
        matplotlib.rcParams.update(settings)
        yield


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    # Only inside tags: coordinates need no six decimals, but a name may have them.
    return re.sub(r"\s*(<[^>]*>)\n?", lambda tag: _shortened(tag[1]), text.getvalue()) + "\n"


def _shortened(tag: str) -> str:
    return re.sub(r"(\.\d\d)\d+", r"\1", " ".join(tag.split()))
