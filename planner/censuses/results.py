"""census.json, the log that it is added up from, and the sample of levels."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import ClassVar

from msgspec import Struct

from planner.formats import records
from planner.formats.levels.assembly import Entry, assemble
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

SHIPPED = Path(__file__).with_name("data")


class Part(Struct):
    """A line of the log: what one task found."""

    FORMAT: ClassVar[str] = "virus-planner-census-part"
    NEWEST: ClassVar[int] = 1

    key: str
    by_turns: list[list[int]]  # for each of its sets of pieces


class Tally(Struct):
    families: int
    solvable: int
    deepest: int
    by_turns: list[int]  # the number of levels of 1 turn, of 2, and so on

    @classmethod
    def of(cls, families: int, counts: Iterable[list[int]]) -> Tally:
        by_turns = [sum(column) for column in zip_longest(*counts, fillvalue=0)]
        return cls(families, sum(by_turns), len(by_turns), by_turns)


class Census(Struct):
    FORMAT: ClassVar[str] = "virus-planner-census"
    NEWEST: ClassVar[int] = 1

    enzymes: dict[str, Tally]  # by their number
    like: str | None = None  # the short fingerprint of the level whose pieces these are, if any


class Sample(Struct):
    """Levels of the standard board, each as a mark for every cell in order, by their turns."""

    FORMAT: ClassVar[str] = "virus-planner-census-sample"
    NEWEST: ClassVar[int] = 1

    levels: dict[str, list[str]]

    @classmethod
    def of(cls, levels: dict[int, list[Level]]) -> Sample:
        return cls({str(turns): list(map(_packed, levels[turns])) for turns in sorted(levels)})

    @classmethod
    def shipped(cls) -> Sample:
        return records.load(SHIPPED / "sample.json", cls)

    def of_depth(self, turns: int) -> list[Level]:
        if str(turns) not in self.levels:
            raise InputError(f"the census has levels of 1 to {len(self.levels)} turns, not {turns}")
        return list(map(_unpacked, self.levels[str(turns)]))

    def draw(self, turns: range, count: int, random: Random) -> list[tuple[Level, int]]:
        """Draw levels evenly over the depths, as far as each has any, in order of depth."""
        depths = [depth for depth in map(int, self.levels) if depth in turns]
        stock = {d: random.sample(self.levels[str(d)], len(self.levels[str(d)])) for d in depths}
        available = sum(map(len, stock.values()))
        if count > available:
            held = f"{available:,} levels of {turns[0]} to {turns[-1]} turns"
            raise InputError(f"the census sample has {held}; the deepest has {len(self.levels)}")
        drawn: list[tuple[int, str]] = []
        while len(drawn) < count:
            for depth in _evenly_spaced(depths, min(count - len(drawn), len(depths))):
                drawn.append((depth, stock[depth].pop()))
            depths = [depth for depth in depths if stock[depth]]
        return [(_unpacked(marks), depth) for depth, marks in sorted(drawn)]


def _evenly_spaced(depths: list[int], count: int) -> list[int]:
    """So many evenly spaced choices, from the first to the last. A single one is the middle one."""
    last = len(depths) - 1
    if count == 1:
        return [depths[round(last / 2)]]
    return [depths[round(step * last / (count - 1))] for step in range(count)]


def _packed(level: Level) -> str:
    marks = {cell: str(molecule.id) for molecule in level.molecules for cell in molecule.cells}
    marks |= dict.fromkeys(level.dead, "#")
    return "".join(marks.get(cell, ".") for cell in sorted(STANDARD_BOARD.cells))


def _unpacked(marks: str) -> Level:
    marked = zip(marks, sorted(STANDARD_BOARD.cells), strict=True)
    return assemble([Entry(None if m == "#" else int(m), cell) for m, cell in marked if m != "."])
