"""Laying a plan's moves out on the board, to put them in order. No bound ever rests on this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.level import VIRUS, Level, Molecule, Move, Plan


class Footprint(NamedTuple):
    """What a turn has touched."""

    move: Move
    moved: frozenset[int]  # ids
    cells: frozenset[Cell]  # that those covered, before or after


class Playout:
    """A position that changes as moves are played on it. They have to be legal."""

    def __init__(self, level: Level) -> None:
        self._exit = level.board.exit
        self.cells_of = {molecule.id: molecule.cells for molecule in level.molecules}

    @property
    def molecules(self) -> list[Molecule]:
        return [Molecule(id_, cells) for id_, cells in self.cells_of.items()]

    @property
    def is_won(self) -> bool:
        return self._exit in self.cells_of[VIRUS]

    def play(self, move: Move) -> Footprint:
        touched: set[Cell] = set()
        moved = self._chain(move, self._owners())
        for id_ in moved:
            touched.update(self.cells_of[id_])
            self.cells_of[id_] = tuple(map(move.direction.ahead, self.cells_of[id_]))
            touched.update(self.cells_of[id_])
        return Footprint(move, frozenset(moved), frozenset(touched))

    def play_step(self, directions: dict[int, Direction]) -> Iterator[Move]:
        """A parallel step as turns. The longest chain goes first, and takes the others along."""
        for direction in DIRECTIONS:
            waiting = [Move(id_, d) for id_, d in directions.items() if d is direction]
            while waiting:
                owners = self._owners()
                move = max(waiting, key=lambda move: len(self._chain(move, owners)))
                moved = self.play(move).moved
                waiting = [each for each in waiting if each.molecule not in moved]
                yield move

    def _owners(self) -> dict[Cell, int]:
        return {cell: id_ for id_, cells in self.cells_of.items() for cell in cells}

    def _chain(self, move: Move, owners: dict[Cell, int]) -> list[int]:
        chain = [move.molecule]
        for id_ in chain:  # grows as molecules are bumped
            for cell in map(move.direction.ahead, self.cells_of[id_]):
                if cell in owners and owners[cell] not in chain:
                    chain.append(owners[cell])
        return chain


def as_turns(level: Level, steps: Iterable[dict[int, Direction]]) -> Plan:
    """Parallel steps as turns, up to the first win, which may come within a step."""
    playout = Playout(level)
    plan = []
    for directions in steps:
        for move in playout.play_step(directions):
            plan.append(move)
            if playout.is_won:
                return tuple(plan)
    return tuple(plan)


def just_in_time(level: Level, plan: Plan) -> Plan:
    """The same moves, each put off until the Virus needs it, so that related ones stand together.

    Two turns that touch no common cell can be played in either order.
    """
    footprints = list(map(Playout(level).play, plan))
    needed_by = list(range(len(plan)))  # the first of the Virus's turns that depends on each
    for index in reversed(range(len(plan))):
        if VIRUS not in footprints[index].moved:
            later = range(index + 1, len(plan))
            clashing = (each for each in later if footprints[each].cells & footprints[index].cells)
            needed_by[index] = min((needed_by[each] for each in clashing), default=len(plan) - 1)
    return tuple(plan[index] for index in sorted(range(len(plan)), key=needed_by.__getitem__))
