"""Making a fault small enough to understand: take away whatever it does not need."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from planner.audits.checking import Fault
from planner.puzzle.board import Board, Cell
from planner.puzzle.level import Level, Molecule, Plan
from planner.puzzle.rules import IllegalMove, position_after

T = TypeVar("T")

Check = Callable[[Level, Plan], Fault | None]  # of an encoding, along a walk
Candidate = tuple[Level, Plan]
Simplification = Callable[[Level, Plan], Iterator[Candidate]]


def shrunk(check: Check, fault: Fault) -> Fault:
    """Cut a fault's level and walk down.

    The result may have another cause, but it is a fault too.
    """
    while True:
        before = fault
        for simpler in (_shorter_walks, _fewer_enzymes, _smaller_boards, _smaller_pieces):
            while smaller := _first_that_fails(check, fault, simpler):
                fault = replace(smaller, source=fault.source)
        if fault is before:
            return fault


def _first_that_fails(check: Check, fault: Fault, simpler: Simplification) -> Fault | None:
    for level, walk in simpler(fault.level, fault.played or fault.lost_plan):
        try:
            smaller = check(level, walk)
        except IllegalMove:
            continue
        if smaller and smaller.size < fault.size:
            return smaller
    return None


def _shorter_walks(level: Level, walk: Plan) -> Iterator[Candidate]:
    skipped = len(walk)
    while skipped:
        yield level.starting_at(position_after(level, walk[:skipped])), walk[skipped:]
        skipped //= 2


def _fewer_enzymes(level: Level, walk: Plan) -> Iterator[Candidate]:
    for dropped in _runs_of(level.molecules[1:]):
        yield replace(level, molecules=tuple(m for m in level.molecules if m not in dropped)), walk


def _smaller_boards(level: Level, walk: Plan) -> Iterator[Candidate]:
    """The level without some of its outermost columns or rows, in several ways."""
    needed = {level.board.exit, *[cell for molecule in level.molecules for cell in molecule.cells]}
    for axis in (0, 1):
        lines = sorted({cell[axis] for cell in level.board.cells})
        used = [cell[axis] for cell in needed]
        before = [line for line in lines if line < min(used)]
        after = [line for line in reversed(lines) if line > max(used)]
        for margin in (before, after):
            while margin:
                cells = frozenset(cell for cell in level.board.cells if cell[axis] not in margin)
                board = Board(cells, level.board.exit)
                yield replace(level, board=board, dead=level.dead & cells), walk
                margin = margin[: len(margin) // 2]


def _smaller_pieces(level: Level, walk: Plan) -> Iterator[Candidate]:
    for revived in _runs_of(sorted(level.dead)):
        yield replace(level, dead=level.dead.difference(revived)), walk
    owned = [cell for molecule in level.molecules for cell in molecule.cells]
    for dropped in _runs_of(owned):
        if (molecules := _without(level, dropped)) != level.molecules:
            yield replace(level, molecules=molecules), walk


def _without(level: Level, cells: Sequence[Cell]) -> tuple[Molecule, ...]:
    """The molecules without these cells. Each keeps one cell at least."""
    return tuple(
        Molecule(each.id, tuple(c for c in each.cells if c not in cells) or each.cells[:1])
        for each in level.molecules
    )


def _runs_of(things: Sequence[T]) -> Iterator[Sequence[T]]:
    """Runs of the items: all, the halves, the quarters and so on.

    A large formula is too slow to try them one by one.
    """
    length = len(things)
    while length:
        yield from (things[start : start + length] for start in range(0, len(things), length))
        length //= 2
