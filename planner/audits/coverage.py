"""What an audit's positions had in them. A pass says nothing about anything larger."""

from __future__ import annotations

from collections import Counter

import networkx as nx

from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.geometry import distances
from planner.puzzle.level import Level, Plan, Position
from planner.puzzle.rules import Turn, is_won, legal_turns, replay

SIZES = {  # each with the words for its highest value
    "board cells": "boards of up to {} cells",
    "molecules": "up to {} molecules",
    "shape cells": "shapes of up to {} cells",
    "placements": "up to {} placements for one molecule",
    "pushed": "up to {} molecules pushed in one turn",
    "chain": "chains of up to {} pushes",
    "fan": "fans of up to {} molecules that one pushes directly",
    "cycle": "cycles of up to {} molecules that push each other",
    "walk": "walks of up to {} turns",
}


class Coverage:
    def __init__(self) -> None:
        self.positions_with = Counter[str]()  # by feature
        self.highest = dict.fromkeys(SIZES, 0)

    def add(self, level: Level, walk: Plan) -> None:
        self._reach("board cells", len(level.board.cells) - 1)
        self._reach("molecules", len(level.molecules))
        self._reach("walk", len(walk))
        for molecule in level.molecules:
            self._reach("shape cells", len(molecule.cells))
            self._reach("placements", len(distances(level, molecule)))
        for position in [level.start, *[turn.after for turn in replay(level, walk)]]:
            self._add_position(level, position)

    def _add_position(self, level: Level, position: Position) -> None:
        placed = zip(level.molecules, position, strict=True)
        owners = {cell: molecule.id for molecule, at in placed for cell in molecule.cells_at(at)}
        turns = [] if is_won(level, position) else list(legal_turns(level, position))
        bumps = {d: _bumps(owners, d) for d in DIRECTIONS}
        cycles = [self._add_turn(turn, bumps[turn.move.direction]) for turn in turns]
        features = {
            "positions": True,
            "chains": any(len(turn.pushed) > 1 for turn in turns),
            "interlocks": any(cycles),
            "dead cells": any(d.ahead(cell) in level.dead for cell in owners for d in DIRECTIONS),
            "the exit": level.board.exit in owners,
        }
        self.positions_with.update(feature for feature, present in features.items() if present)

    def _add_turn(self, turn: Turn, bumps: nx.DiGraph[int]) -> int:
        """Count a turn's features.

        Returns the length of the shortest cycle through the chosen molecule, or 0.
        """
        chosen = turn.move.molecule
        depths = nx.single_source_shortest_path_length(bumps, chosen)
        back = [depths[other] + 1 for other in bumps.predecessors(chosen) if other in depths]
        self._reach("pushed", len(turn.pushed))
        self._reach("chain", max(depths.values()))
        self._reach("fan", len(bumps[chosen]))
        cycle = min(back, default=0)
        self._reach("cycle", cycle)
        return cycle

    def _reach(self, size: str, value: int) -> None:
        self.highest[size] = max(self.highest[size], value)


def _bumps(owners: dict[Cell, int], direction: Direction) -> nx.DiGraph[int]:
    """The molecules that are right before each molecule."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(owners.values())
    for cell, owner in owners.items():
        if (other := owners.get(direction.ahead(cell), owner)) != owner:
            graph.add_edge(owner, other)
    return graph
