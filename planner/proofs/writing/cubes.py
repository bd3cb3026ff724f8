"""Refuting a hard horizon in parts. A *cube* fixes the directions of the first turns.

It is written as their initials, such as "LUL"; the empty cube is the whole horizon. A task takes a
*run* of neighbouring cubes, since what a solver learns on one helps with the next.
"""

from __future__ import annotations

import io
import time
from collections.abc import Collection, Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

from planner.encodings.cnf import Clause
from planner.encodings.frozen import FOR_ONE_HORIZON, FROZEN
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Progress
from planner.outputs.scratch import scratch_folder
from planner.proofs.writing.refutation import Refutation
from planner.puzzle.board import DIRECTIONS
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level

Cube = str
WHOLE: Cube = ""

# Tuned on the dense set. Most cubes fall at once, and small ones cost less in all than large ones.
WHOLE_CONFLICTS = 5000  # a horizon that takes no more is not split
FIRST_TURNS = 4  # that the first split fixes
CUBE_CONFLICTS = 40  # after which a cube is split by the next turn

_BY_INITIAL = {direction.name[0]: direction for direction in DIRECTIONS}


class Horizon(NamedTuple):
    """All that fixes a formula."""

    level: Level
    turns: int
    encoding: str

    @property
    def is_wide(self) -> bool:
        """Whether cubes suit it. On a small board the trouble is a long plan, which lemmas ease."""
        return self.encoding in FOR_ONE_HORIZON or is_large(self.level)

    def formula(self) -> Unrolled:
        return FROZEN[self.encoding](self.level, self.turns)


class Piece(NamedTuple):
    """LRAT steps that follow from the formula alone, and are numbered on from it."""

    lemmas: dict[Cube, int]  # for each cube that it refutes, the id of the clause that denies it
    steps: bytes


class CubeRun(NamedTuple):
    piece: Piece
    left: list[Cube]  # those that are still open, in order
    size: tuple[int, int]  # of the formula: variables and clauses
    dearest_cube_seconds: float


def refute(horizon: Horizon, cubes: list[Cube], seconds: float, progress: Progress) -> CubeRun:
    """As many as it can in about so many seconds. Raises Satisfiable."""
    deadline = time.perf_counter() + seconds
    formula = horizon.formula()
    waiting = cubes[::-1]
    dearest = 0.0
    with scratch_folder() as scratch:
        with Refutation(formula, horizon.turns, Path(scratch), progress) as refutation:
            while waiting:
                began = time.perf_counter()
                cube = waiting.pop()
                if not _attempt(refutation, formula, cube, horizon.turns):
                    waiting += reversed(parts_of(cube, horizon.turns))
                if cube != WHOLE:
                    seconds = time.perf_counter() - began
                    dearest = max(dearest, seconds)
                    progress.count(cubes=1, cube_seconds=seconds)
                if time.perf_counter() > deadline:
                    break
        steps = io.BytesIO()
        ids = refutation.log().write_lrat(steps)
    lemmas = {
        WHOLE if selector is None else _cube_in(refutation.lemmas[selector], formula): id_
        for selector, id_ in ids.items()
    }
    size = formula.variable_count(horizon.turns), refutation.input_clauses
    return CubeRun(Piece(lemmas, steps.getvalue()), waiting[::-1], size, dearest)


def _attempt(refutation: Refutation, formula: Unrolled, cube: Cube, turns: int) -> bool:
    can_be_split = len(cube) < turns
    if cube == WHOLE:
        return refutation.refutes(WHOLE_CONFLICTS if can_be_split else inf)
    return refutation.proves(denial_of(cube, formula), CUBE_CONFLICTS if can_be_split else inf)


def parts_of(cube: Cube, turns: int) -> list[Cube]:
    """They cover it, but for plays that win before their last turn. The joining refutes those."""
    parts = [cube + initial for initial in _BY_INITIAL]
    if len(cube) + 1 >= min(FIRST_TURNS, turns):
        return parts
    return [smaller for part in parts for smaller in parts_of(part, turns)]


def open_cubes(refuted: Collection[Cube], turns: int) -> list[Cube]:
    """Those that cover what is left of the horizon, in order."""
    begun = {cube[:length] for cube in refuted for length in range(len(cube))}

    def within(cube: Cube) -> Iterator[Cube]:
        if cube in refuted:
            return
        if cube not in begun:
            yield cube
            return
        for part in parts_of(cube, turns):
            yield from within(part)

    return list(within(WHOLE))


def denial_of(cube: Cube, formula: Unrolled) -> Clause:
    """⋁t ¬heading(d) at t, for the cube's direction d of each turn t."""
    turn = formula.turn
    return [-(turn.heading[_BY_INITIAL[each]] + t * turn.stride) for t, each in enumerate(cube)]


def _cube_in(denial: Clause, formula: Unrolled) -> Cube:
    turn = formula.turn
    initials = {turn.heading[direction]: initial for initial, direction in _BY_INITIAL.items()}
    return "".join(initials[-literal - t * turn.stride] for t, literal in enumerate(denial))
