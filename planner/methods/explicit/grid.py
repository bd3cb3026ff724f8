"""Quick turns for a few positions of a large level, with nothing computed before it is needed.

Cells and placements are numbers, and a direction is its index in DIRECTIONS.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from random import Random
from typing import NamedTuple

from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.level import VIRUS, Level, Move, Plan

FREE = -1  # the owner of an empty cell

Choice = tuple[int, int]  # a molecule's index, and a direction


class Step(NamedTuple):
    """What a molecule does to the board when it goes one cell on."""

    target: int  # its new placement
    entered: tuple[int, ...]
    vacated: tuple[int, ...]
    key_change: int


class Grid:
    """A level's placements. Enzymes of one shape share theirs, and the Virus has its own."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.cell_numbers = {cell: number for number, cell in enumerate(sorted(level.open_cells))}
        self.cells: list[tuple[int, ...]] = []  # that each placement covers
        self.wins: set[int] = set()
        self.steps = cache(self._steps)
        self.border = cache(self._border)
        self._described: list[tuple[bool, tuple[Cell, ...]]] = []
        self._numbers: dict[tuple[bool, tuple[Cell, ...]], int] = {}
        self._keys: list[int] = []
        self._random = Random(0)

    def start(self) -> GridPosition:
        placements = [self._number(m.id == VIRUS, m.cells) for m in self.level.molecules]
        owners = [FREE] * len(self.cell_numbers)
        for molecule, placement in enumerate(placements):
            for cell in self.cells[placement]:
                owners[cell] = molecule
        return GridPosition(self, placements, owners, key=0)

    def choices_of(self, plan: Plan) -> list[Choice]:
        index_of = {id_: index for index, id_ in enumerate(self.level.ids)}
        return [(index_of[id_], DIRECTIONS.index(direction)) for id_, direction in plan]

    def plan_of(self, choices: Iterable[Choice]) -> Plan:
        ids = self.level.ids
        return tuple(Move(ids[molecule], DIRECTIONS[direction]) for molecule, direction in choices)

    def _steps(self, placement: int) -> list[Step | None]:
        """The step from a placement in each direction.

        It is None where the edge or a dead cell is in the way.
        """
        is_virus, cells = self._described[placement]
        steps: list[Step | None] = []
        for direction in DIRECTIONS:
            ahead = tuple(map(direction.ahead, cells))
            fits = all(cell in self.cell_numbers for cell in ahead)
            steps.append(self._step(placement, self._number(is_virus, ahead)) if fits else None)
        return steps

    def _border(self, placement: int) -> list[int]:
        """The cells that one step from a placement can enter."""
        return [cell for step in self.steps(placement) if step for cell in step.entered]

    def _step(self, placement: int, target: int) -> Step:
        before = self.cells[placement]
        after = self.cells[target]
        entered = tuple([cell for cell in after if cell not in before])
        vacated = tuple([cell for cell in before if cell not in after])
        return Step(target, entered, vacated, self._keys[placement] ^ self._keys[target])

    def _number(self, is_virus: bool, cells: tuple[Cell, ...]) -> int:
        described = is_virus, cells
        if described not in self._numbers:
            number = len(self._described)
            self._numbers[described] = number
            self._described.append(described)
            self.cells.append(tuple([self.cell_numbers[cell] for cell in cells]))
            self._keys.append(self._random.getrandbits(60))
            if is_virus and self.level.board.exit in cells:
                self.wins.add(number)
        return self._numbers[described]


class GridPosition:
    """A position that changes as it is played.

    Its `key` is a Zobrist hash, which swapping twins does not change. Two positions could share
    one, so it serves to find plans and never to prove anything.
    """

    __slots__ = ("grid", "key", "owners", "placements")

    def __init__(self, grid: Grid, placements: list[int], owners: list[int], key: int) -> None:
        self.grid = grid
        self.placements = placements
        self.owners = owners
        self.key = key

    def copy(self) -> GridPosition:
        return GridPosition(self.grid, self.placements.copy(), self.owners.copy(), self.key)

    @property
    def is_won(self) -> bool:
        return self.placements[VIRUS] in self.grid.wins

    def chain(self, chosen: int, direction: int) -> dict[int, Step] | None:
        """The step of each molecule that this turn moves, or None if it is illegal."""
        steps = self.grid.steps
        placements = self.placements
        owners = self.owners
        moving = [chosen]
        chain = {}
        for molecule in moving:  # grows as molecules are bumped
            if (step := steps(placements[molecule])[direction]) is None:
                return None
            chain[molecule] = step
            for cell in step.entered:
                if (owner := owners[cell]) != FREE and owner not in moving:
                    moving.append(owner)
        return chain

    def move(self, chain: dict[int, Step]) -> None:
        owners = self.owners
        for step in chain.values():
            for cell in step.vacated:
                owners[cell] = FREE
        for molecule, (target, entered, _, key_change) in chain.items():
            for cell in entered:
                owners[cell] = molecule
            self.placements[molecule] = target
            self.key ^= key_change

    def play(self, choice: Choice) -> bool:
        """Play a turn if it is legal, and say whether it was."""
        if chain := self.chain(*choice):
            self.move(chain)
        return chain is not None
