"""The rules engine: written to be read, and the judge of every plan that is shown."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.level import VIRUS, Level, Move, Plan, Position


class IllegalMove(InputError):
    """A move that loses the game. The message names the molecule and the cell at fault."""

    move: Move | None = None  # if it is one of a plan


class Turn(NamedTuple):
    move: Move
    pushed: tuple[int, ...]  # ids of the molecules that went along
    after: Position


def is_won(level: Level, position: Position) -> bool:
    """Whether the Virus covers the exit. The first position is `level.start`."""
    return level.board.exit in level.molecules[VIRUS].cells_at(position[VIRUS])


def play(level: Level, position: Position, move: Move) -> Turn:
    if move.molecule not in level.ids:
        raise IllegalMove(f"there is no molecule {move.molecule}")
    chosen = level.ids.index(move.molecule)
    return _push(level, position, _owners(level, position), chosen, move.direction)


def legal_turns(level: Level, position: Position) -> Iterator[Turn]:
    """Each legal move from a position, with its effect."""
    owners = _owners(level, position)
    for chosen in range(len(position)):
        for direction in DIRECTIONS:
            try:
                yield _push(level, position, owners, chosen, direction)
            except IllegalMove:
                continue


def replay(level: Level, plan: Iterable[Move]) -> list[Turn]:
    """Play a plan from the start. A move after the win is illegal too."""
    turns: list[Turn] = []
    position = level.start
    for number, move in enumerate(plan, 1):
        try:
            if is_won(level, position):
                raise IllegalMove("the game is already won")
            turns.append(play(level, position, move))
        except IllegalMove as fault:
            located = IllegalMove(f"turn {number} ({move}): {fault}")
            located.move = move
            raise located.at(fault.cell, level.starting_at(position)) from None
        position = turns[-1].after
    return turns


def position_after(level: Level, plan: Iterable[Move]) -> Position:
    turns = replay(level, plan)
    return turns[-1].after if turns else level.start


def without_sliding_out(level: Level, plan: Plan) -> Plan:
    """The plan without the moves that slide the Virus on out.

    The board game has those after the move that wins here.
    """
    cells = level.board.cells
    out = level.board.exit
    outward = [
        Move(VIRUS, d) for d in DIRECTIONS if d.behind(out) in cells and d.ahead(out) not in cells
    ]
    most_extra = min(len(level.molecules[VIRUS].cells) + 1, len(plan))
    for extra in range(1, most_extra + 1):
        if plan[-extra] not in outward:
            break
        with suppress(IllegalMove):
            if is_won(level, position_after(level, plan[:-extra])):
                return plan[:-extra]
    return plan


def require_win(level: Level, plan: Iterable[Move]) -> None:
    if not is_won(level, position_after(level, plan)):
        raise IllegalMove("the plan ends before the Virus reaches the exit")


def _owners(level: Level, position: Position) -> dict[Cell, int]:
    return {
        cell: index
        for index, molecule in enumerate(level.molecules)
        for cell in molecule.cells_at(position[index])
    }


def _push(
    level: Level, position: Position, owners: dict[Cell, int], chosen: int, direction: Direction
) -> Turn:
    after = list(position)
    chain = [chosen]
    for index in chain:  # grows as molecules are bumped; each enters it once
        molecule = level.molecules[index]
        after[index] = direction.ahead(position[index])
        for cell in molecule.cells_at(after[index]):
            if cell not in level.board.cells:
                cause = f"molecule {molecule.id} would leave the board at {cell}"
                raise IllegalMove(cause).at(cell)
            if cell in level.dead:
                cause = f"molecule {molecule.id} would hit the dead cell {cell}"
                raise IllegalMove(cause).at(cell)
            if cell in owners and owners[cell] not in chain:
                chain.append(owners[cell])
    pushed = tuple(sorted(level.molecules[index].id for index in chain[1:]))
    return Turn(Move(level.molecules[chosen].id, direction), pushed, tuple(after))
