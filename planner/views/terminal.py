"""The board in text. Lines join the cells of a molecule, so colour is never needed."""

from __future__ import annotations

from math import dist

from planner.formats.levels.pictures import legend, pitch
from planner.puzzle.board import Board, Cell
from planner.puzzle.level import VIRUS, Level, Plan
from planner.puzzle.rules import replay
from planner.views.layout import bonds, colour, place
from planner.views.words import caption
from planner.wording.phrases import counted

_CROSSINGS = {frozenset("/\\"): "X", frozenset("-|"): "+"}

# ANSI styles, and colours of the 256 that a terminal has.
_BOLD = "1"
_FAINT = "2"
_INVERTED = "1;7"
_BLACK = 16
_WHITE = 231

Canvas = dict[Cell, tuple[str, str]]  # (column, row) -> character, ANSI style


def draw(
    scene: Level | Board, view: str = "diamond", in_colour: bool = False, marked: Cell | None = None
) -> str:
    """Draw a level or a board as text. A marked cell stands between > and <."""
    canvas: Canvas = {}
    level = scene if isinstance(scene, Level) else None
    molecules = level.molecules if level else ()
    board, dead = (scene.board, scene.dead) if isinstance(scene, Level) else (scene, frozenset())
    ids = list(level.ids) if level else [0]
    width = len(str(max(ids))) + 2
    columns = pitch(ids)

    def centre(cell: Cell) -> Cell:
        column, row = place(cell, view)
        return column * columns, row * 2

    marks = {cell: ("#", _BOLD) if cell in dead else (".", _FAINT) for cell in board.cells}
    for molecule in molecules:
        shade = _terminal_colour(colour(molecule.id))
        ink = _WHITE if molecule.id == VIRUS else _BLACK
        marks |= dict.fromkeys(molecule.cells, (str(molecule.id), f"1;38;5;{ink};48;5;{shade}"))
        for first, second in bonds(molecule.cells):
            if max(abs(first[0] - second[0]), abs(first[1] - second[1])) == 1:
                _join(canvas, centre(first), centre(second), f"1;38;5;{shade}")
    if marked and min(dist(marked, cell) for cell in marks) < 3:
        text, _ = marks.get(marked, (" ", ""))
        marks[marked] = f">{text}<", _INVERTED
    for cell, (text, style) in marks.items():
        if cell == board.exit:
            text, style = ("[ ]", _BOLD) if text == "." else (f"[{text}]", style)
        elif in_colour and text.isdigit():
            text = text.center(width)
        column, row = centre(cell)
        for offset, char in enumerate(text, -(len(text) // 2)):
            canvas[column + offset, row] = char, style
    return _render(canvas, in_colour)


def draw_with_legend(level: Level, view: str, in_colour: bool) -> str:
    return f"{draw(level, view, in_colour)}\n\n{legend(level, view)}"


def draw_steps(level: Level, plan: Plan, view: str, in_colour: bool) -> str:
    boards = [f"Start   ({legend(level, view)})\n{draw(level, view, in_colour)}"]
    for number, turn in enumerate(replay(level, plan), 1):
        board = draw(level.starting_at(turn.after), view, in_colour)
        boards.append(
            f"Turn {number} of {len(plan)}: {caption(turn.move, turn.pushed, view)}\n{board}"
        )
    return "\n\n".join([*boards, f"The Virus is out after {counted(len(plan), 'turn')}."])


def _join(canvas: Canvas, start: Cell, end: Cell, style: str) -> None:
    dx, dy = end[0] - start[0], end[1] - start[1]
    stroke = _stroke(dx, dy)
    steps = abs(dy) or abs(dx)
    for step in range(1, steps):
        at = start[0] + dx * step // steps, start[1] + dy * step // steps
        underneath, _ = canvas.get(at, ("", ""))
        crossing = _CROSSINGS.get(frozenset({stroke, underneath}))
        canvas[at] = (crossing, _BOLD) if crossing else (stroke, style)


def _stroke(dx: int, dy: int) -> str:
    if dy == 0:
        return "-"
    if dx == 0:
        return "|"
    return "\\" if dx * dy > 0 else "/"


def _render(canvas: Canvas, in_colour: bool) -> str:
    left, top = (min(axis) for axis in zip(*canvas, strict=True))
    rows: dict[int, dict[int, str]] = {}
    for (column, row), (char, style) in canvas.items():
        styled = f"\x1b[{style}m{char}\x1b[0m" if in_colour else char
        rows.setdefault(row - top, {})[column - left] = styled
    lines = [rows.get(row, {}) for row in range(max(rows) + 1)]
    return "\n".join(
        "".join(line.get(column, " ") for column in range(max(line, default=-1) + 1))
        for line in lines
    )


def _terminal_colour(hex_colour: str) -> int:
    """The nearest of the 6×6×6 colours that every modern terminal has."""
    red, green, blue = (max(0, (part - 35) // 40) for part in bytes.fromhex(hex_colour[1:]))
    return 16 + 36 * red + 6 * green + blue
