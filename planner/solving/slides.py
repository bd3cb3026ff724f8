"""Choosing, among the plans of one length, one that has few slides and so is easy to follow."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple, TypeAlias

from planner.methods.explicit.bitboard import Space
from planner.puzzle.board import Direction
from planner.puzzle.level import VIRUS, Level, Move, Plan
from planner.puzzle.rules import replay
from planner.puzzle.slides import slides_of

# These keep the tidying a small part of even a quick solve.
NEARBY_POSITIONS = 250  # looked at, besides those of the plan
MOST_PLACEMENTS = 4000

NOBODY = -1  # the molecule that has moved last, at the start

Edge = tuple[int, int, str]  # the next position, the id that is chosen, and the direction
Graph = dict[int, list[Edge]]  # by position
History: TypeAlias = (
    "tuple[History, int, str] | None"  # the moves before, then an id and a direction
)


class Arrival(NamedTuple):
    """The best ways to a position. One with a slide more can at best draw level later."""

    slides: int
    histories: dict[int, History]  # by the molecule that has moved last


def with_few_slides(level: Level, plan: Plan) -> Plan:
    """A plan as long as this one, with the fewest slides that a look around it finds."""
    if len(slides_of(plan)) <= 2:
        return plan
    moved = {VIRUS}
    for turn in replay(level, plan):
        moved.update([turn.move.molecule, *turn.pushed])
    if len(moved) * len(level.open_cells) > MOST_PLACEMENTS:
        return plan
    # The others stay where they are, like dead cells.
    kept = [molecule for molecule in level.molecules if molecule.id in moved]
    open_cells = level.open_cells.difference(
        *[m.cells for m in level.molecules if m.id not in moved]
    )
    space = Space(open_cells, level.board.exit, [frozenset(m.cells) for m in kept], merge=False)
    graph = _look_around(space, [molecule.id for molecule in kept], plan)
    return _fewest_slides(space, graph, len(plan)) or plan


def _look_around(space: Space, ids: list[int], plan: Plan) -> Graph:
    """The turns from the plan's own positions, and from those nearest to them."""
    graph: Graph = {}
    id_of_bit: dict[int, int] = {}
    for id_, bits in zip(ids, space.kind_bits, strict=True):
        id_of_bit |= {bit: id_ for bit in space.cells if bit & bits}

    def edges_from(position: int) -> list[Edge]:
        if position not in graph:
            graph[position] = [
                ((position ^ leaving) | arriving, id_of_bit[chosen], direction)
                for leaving, arriving, chosen, direction in space.turns(position)
            ]
        return graph[position]

    queue = [space.start]
    for move in plan:
        for after, id_, direction in edges_from(queue[-1]):
            if (id_, direction) == (move.molecule, move.direction.name):
                queue.append(after)
    seen = set(queue)
    for position in islice(queue, len(plan) + NEARBY_POSITIONS):
        if position & space.wins:
            continue
        for after, _, _ in edges_from(position):
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return graph


def _fewest_slides(space: Space, graph: Graph, turns: int) -> Plan:
    """The plan with the fewest slides, by breadth-first search.

    It is empty if no win is first reached after so many turns.
    """
    layer = {space.start: Arrival(0, {NOBODY: None})}
    seen = set(layer)
    for _ in range(turns):
        following: dict[int, Arrival] = {}
        for position, arrival in layer.items():
            for edge in graph.get(position, ()):
                after = edge[0]
                if after not in seen and (after in graph or after & space.wins):
                    _follow(edge, arrival, following)
        layer = following
        seen.update(layer)
    wins = [arrival for position, arrival in layer.items() if position & space.wins]
    if not wins:
        return ()
    return _plan_of(_any_history(min(wins, key=lambda arrival: arrival.slides)))


def _follow(edge: Edge, origin: Arrival, arrivals: dict[int, Arrival]) -> None:
    after, id_, direction = edge
    goes_on_sliding = id_ in origin.histories
    slides = origin.slides if goes_on_sliding else origin.slides + 1
    if after not in arrivals or slides < arrivals[after].slides:
        arrivals[after] = Arrival(slides, {})
    if slides == arrivals[after].slides:
        history = origin.histories[id_] if goes_on_sliding else _any_history(origin)
        arrivals[after].histories.setdefault(id_, (history, id_, direction))


def _any_history(arrival: Arrival) -> History:
    return next(iter(arrival.histories.values()))


def _plan_of(history: History) -> Plan:
    moves = []
    while history:
        history, id_, direction = history
        moves.append(Move(id_, Direction[direction]))
    return tuple(reversed(moves))
