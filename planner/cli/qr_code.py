"""A QR code, drawn on the terminal."""

from __future__ import annotations

import io
import sys

import segno

from planner.cli.console import use_colour

_HALF_BLOCKS = "▀▄█"
_WHITE_ON_BLACK = "\x1b[97;40m"
_WHITE_SQUARE = "\x1b[107m  "
_BLACK_SQUARE = "\x1b[40m  "
_RESET = "\x1b[0m"
_NARROW_BORDER = 3  # squares; with the usual four, a code would not fit in 80 columns


def qr_lines(text: str) -> list[str]:
    """The lines of the code, or none if standard output has neither blocks nor colours."""
    code = segno.make_qr(text)
    try:
        _HALF_BLOCKS.encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return _in_coloured_spaces(code) if use_colour() else []
    return _in_half_blocks(code)


def _in_half_blocks(code: segno.QRCode) -> list[str]:
    """The code in half blocks, which are its light parts."""
    picture = io.StringIO()
    code.terminal(picture, compact=True)
    lines = picture.getvalue().splitlines()
    return [_WHITE_ON_BLACK + line + _RESET for line in lines] if use_colour() else lines


def _in_coloured_spaces(code: segno.QRCode) -> list[str]:
    """The code in coloured spaces, at twice the size.

    Segno's own picture of this kind is a negative on a light terminal.
    """
    return [
        "".join(_BLACK_SQUARE if is_dark else _WHITE_SQUARE for is_dark in row) + _RESET
        for row in code.matrix_iter(border=_NARROW_BORDER)
    ]
