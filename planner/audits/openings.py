"""The levels on which `audit --optima` looks for a lost optimum.

Most levels have many shortest plans, so a wrong rule seldom loses them all. Here we list every
position of many small layouts, and start from those in which the first two turns are forced.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import networkx as nx

from planner.audits.scenes import LAYOUTS
from planner.audits.walks import MOST_TURNS, Walk
from planner.methods.explicit.bitboard import STEPS, Space
from planner.methods.explicit.search import space_of
from planner.puzzle.level import VIRUS

MOST_POSITIONS = 2000  # a wider layout is passed over
LEVELS_PER_OPENING = 5
MANY_PUSHED = 3  # more count as so many


class SpaceTurn(NamedTuple):
    """A turn as a `Space` gives it: sets of bits, and the name of a direction."""

    leaving: int
    arriving: int
    chosen: int
    direction: str


class Opening(NamedTuple):
    """What a rule can tell about two turns in a row."""

    is_virus_chosen: tuple[bool, bool]
    is_same_molecule: bool
    alignment: int  # 1 for the same direction, 0 for a right angle, and -1 for the opposite
    pushed: tuple[int, ...]


def forced_openings(layouts: int, seed: int) -> Iterator[Walk]:
    """A few levels for each kind of opening that occurs."""
    taken = Counter[Opening]()
    for number in range(layouts):
        layout = LAYOUTS[number % len(LAYOUTS)](Random(f"layout {seed} {number}"))
        space = space_of(layout, merge=True)
        least_cells = space.position_reader(range(len(layout.molecules)))
        for opening, position in _positions_by_opening(space).items():
            taken[opening] += 1
            if taken[opening] <= LEVELS_PER_OPENING:
                yield Walk(layout.starting_at(least_cells(position)), ())


def _positions_by_opening(space: Space) -> dict[Opening, int]:
    """The one that is farthest from a win, since the rest of its plan is tried too."""
    turns = _turns_by_position(space)
    wins = [position for position in turns if position & space.wins]
    if not wins:
        return {}
    backwards = nx.DiGraph({at: [_after(at, turn) for turn in turns[at]] for at in turns}).reverse()
    forced: dict[int, SpaceTurn] = {}
    nearer: set[int] = set()
    for to_go, layer in enumerate(nx.bfs_layers(backwards, wins)):
        for position in layer if to_go <= MOST_TURNS else ():
            best = [turn for turn in turns[position] if _after(position, turn) in nearer]
            if len(best) == 1:
                forced[position] = best[0]
        nearer = set(layer)
    return {
        _opening(space, first, forced[_after(position, first)]): position
        for position, first in forced.items()
        if _after(position, first) in forced
    }


def _turns_by_position(space: Space) -> dict[int, list[SpaceTurn]]:
    """The turns from each position.

    Empty if the Virus fits on no exit, or if there are too many positions.
    """
    turns: dict[int, list[SpaceTurn]] = {}
    waiting = [space.start] if space.wins else []
    while waiting:
        if (position := waiting.pop()) not in turns:
            turns[position] = list(map(SpaceTurn._make, space.turns(position)))
            waiting += [_after(position, turn) for turn in turns[position]]
        if len(turns) > MOST_POSITIONS:
            return {}
    return turns


def _after(position: int, turn: SpaceTurn) -> int:
    return (position ^ turn.leaving) | turn.arriving


def _opening(space: Space, first: SpaceTurn, second: SpaceTurn) -> Opening:
    virus = space.kind_bits[VIRUS]
    dx, dy = STEPS[first.direction]
    next_dx, next_dy = STEPS[second.direction]
    return Opening(
        is_virus_chosen=(bool(first.chosen & virus), bool(second.chosen & virus)),
        is_same_molecule=space.targets[first.direction][first.chosen] == second.chosen,
        alignment=dx * next_dx + dy * next_dy,
        pushed=tuple(min(MANY_PUSHED, turn.leaving.bit_count() - 1) for turn in (first, second)),
    )
