"""The page's own picture of the board: a plastic tray with wells, and pieces that lie in them.

The shapes are in templates/tray.svg. Figures for print are flatter, and come from `views.svg`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from math import atan2, degrees
from typing import Any

from planner.puzzle.board import DIRECTIONS, Board, Cell
from planner.puzzle.level import Molecule
from planner.views.layout import bonds, colours
from planner.views.svg import bounds, lines, point
from planner.views.templating import render

_MARGIN_OF_BOARD = 52
_MARGIN_OF_PIECE = 28
_LATER_NEIGHBOURS = ((1, 0), (0, 1), (1, 1), (1, -1))  # so that each pair of cells comes up once


def board_figure(
    board: Board,
    dead: Sequence[Cell],
    molecules: Sequence[Molecule],
    lifted: Collection[int],
    view: str,
) -> str:
    """Draw a board and its pieces, which need not be a level.

    `lifted` molecules do not fit, and hover above the others.
    """
    in_order = sorted(molecules, key=lambda molecule: (molecule.id in lifted, molecule.id))
    every_cell = [*board.cells, *[cell for molecule in molecules for cell in molecule.cells]]
    return render(
        "tray.svg",
        bounds=bounds(every_cell, view, _MARGIN_OF_BOARD),
        tray=lines(_ribs(board), view),
        wells={cell: point(cell, view) for cell in sorted(board.cells)},
        exit=board.exit,
        way_out=_degrees_of_way_out(board, view),
        coordinates=view != "tray",
        dead=[point(cell, view) for cell in dead],
        pieces=_pieces(in_order, view),
        lifted=sorted(lifted),
    )


def box_figure(molecule: Molecule | None, view: str) -> str:
    """A molecule, or a dead cell, on its own."""
    cells = molecule.cells if molecule else ((0, 0),)
    return render(
        "tray.svg",
        bounds=bounds(cells, view, _MARGIN_OF_PIECE),
        tray=None,
        dead=[] if molecule else [point(cells[0], view)],
        pieces=_pieces([molecule] if molecule else [], view),
        lifted=[],
    )


def upright_view(board: Board) -> str:
    """The view in which the board takes the least room: a square stands on its side."""

    def area(view: str) -> float:
        _, _, width, height = bounds(board.cells, view, _MARGIN_OF_BOARD)
        return width * height

    return min(("diamond", "tray"), key=area)


def _pieces(molecules: Sequence[Molecule], view: str) -> list[dict[str, Any]]:
    colour_of = colours(molecules)
    return [
        {
            "id": molecule.id,
            "colour": colour_of[molecule.id],
            "points": [point(cell, view) for cell in molecule.cells],
            "bonds": lines(bonds(molecule.cells), view),
        }
        for molecule in molecules
    ]


def _ribs(board: Board) -> Iterable[tuple[Cell, Cell]]:
    """Lines between cells that touch. Drawn thick enough, they merge into the tray's body."""
    inner = board.cells - {board.exit}
    for x, y in sorted(inner):
        touching = [(x + dx, y + dy) for dx, dy in _LATER_NEIGHBOURS if (x + dx, y + dy) in inner]
        for other in touching or [(x, y)]:
            yield (x, y), other
    yield _before_the_exit(board), board.exit


def _before_the_exit(board: Board) -> Cell:
    neighbours = [direction.behind(board.exit) for direction in DIRECTIONS]
    return next((cell for cell in neighbours if cell in board.cells), board.exit)


def _degrees_of_way_out(board: Board, view: str) -> int:
    from_x, from_y = point(_before_the_exit(board), view)
    to_x, to_y = point(board.exit, view)
    return round(degrees(atan2(to_y - from_y, to_x - from_x)))
