"""The parts of a hard horizon. A *cube* fixes the directions of the first turns.

It is written as their initials, such as "LUL". The empty cube is the whole horizon.
"""

from __future__ import annotations

from collections.abc import Collection
from math import dist
from typing import NamedTuple

from planner.encodings.cnf import Literal
from planner.encodings.flow import Group
from planner.encodings.frozen import FOR_ONE_HORIZON, FROZEN
from planner.encodings.unrolled_flow import AnyUnrolled, UnrolledFlow
from planner.puzzle.board import DIRECTIONS
from planner.puzzle.geometry import is_large
from planner.puzzle.level import VIRUS, Level

Cube = str
WHOLE: Cube = ""

Literals = tuple[Literal, ...]  # a clause, as the key of a dictionary

INITIALS = "".join(direction.name[0] for direction in DIRECTIONS)


class Instance(NamedTuple):
    """All that fixes a formula."""

    level: Level
    horizon: int
    encoding: str
    groups: tuple[Group, ...] = ()  # with loop clauses, in the flow encoding

    def formula(self) -> AnyUnrolled:
        if self.encoding == "flow":
            return UnrolledFlow(self.level, groups=self.groups)
        return FROZEN[self.encoding](self.level, self.horizon)


class Splitting(NamedTuple):
    """When and how far to split. A solver's *budget* is the size that its log may reach."""

    first_budget: float  # of the whole horizon
    depth: int  # the turns that the first cubes fix
    budget: float  # of each cube


def is_wide(level: Level, encoding: str | None) -> bool:
    """Whether cubes suit it. On a small board the trouble is a long plan, which lemmas ease."""
    return encoding in ("flow", *FOR_ONE_HORIZON) or is_large(level)


def parts_of(cube: Cube, level: Level) -> list[Cube]:
    """Split a cube by one more turn.

    The parts that head for the exit come first, since they tend to take longest.
    """
    virus = level.molecules[VIRUS].cells[0]
    in_order = sorted(DIRECTIONS, key=lambda d: dist(d.ahead(virus), level.board.exit))
    return [cube + direction.name[0] for direction in in_order]


def open_cubes(
    refuted: Collection[Cube], level: Level, depth: int, within: Cube = WHOLE
) -> list[Cube]:
    """The widest cubes that fix at least `depth` turns, and cover what is left."""
    if within in refuted:
        return []
    if len(within) >= depth and not any(cube.startswith(within) for cube in refuted):
        return [within]
    parts = parts_of(within, level)
    return [cube for part in parts for cube in open_cubes(refuted, level, depth, part)]


def negated(cube: Cube, formula: AnyUnrolled) -> Literals:
    """⋁t ¬heading(d) at t, for the cube's direction d of each turn t."""
    headings = dict(zip(INITIALS, formula.turn.heading.values(), strict=True))
    return tuple(-(headings[initial] + t * formula.turn.stride) for t, initial in enumerate(cube))
