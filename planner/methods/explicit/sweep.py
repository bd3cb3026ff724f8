"""One pass of beam search: turn by turn, only the most promising positions are kept.

A position's promise is the cost of the Virus's cheapest way. Finding that for every successor would
take too long, so each is first estimated from its parent's way, and only the best get their own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from operator import attrgetter
from random import Random
from typing import NamedTuple, TypeAlias

from planner.methods.explicit import beam_tuning as tuning
from planner.methods.explicit.grid import FREE, Choice, GridPosition, Step
from planner.methods.explicit.ways import Way, Ways
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.puzzle.board import DIRECTIONS
from planner.puzzle.level import VIRUS

# The moves so far, as a linked list from the last one back, which many positions can share.
_History: TypeAlias = "tuple[_History, Choice] | None"


class SweepOptions(NamedTuple):
    width: int
    tolls: Sequence[int]  # by cell
    look_ahead: int | None  # the steps of the way whose molecules are tried; None for all molecules
    most_turns: float = inf


class Node(NamedTuple):
    way: Way
    state: GridPosition
    history: _History


class _Successor(NamedTuple):
    estimate: int
    lot: float  # breaks ties
    key: int
    virus_placement: int
    parent: Node
    choice: Choice
    chain: dict[int, Step]


class Sweep:
    def __init__(
        self, ways: Ways, options: SweepOptions, random: Random, progress: Progress
    ) -> None:
        self._ways = ways
        self._options = options
        self._random = random
        self._progress = progress
        self._seen: set[int] = set()
        self._tried = 0
        self.closest: Node | None = None  # the position with the cheapest way
        self.has_cut = False  # whether it has left out a position for want of room or patience

    def search_from(self, start: GridPosition) -> Pausable[list[Choice] | None]:
        options = self._options
        turns = 0
        last_gain = 0
        way = self._ways.cheapest(start, options.tolls, options.most_turns)
        layer = [Node(way, start, None)] if way else []
        self._seen.add(start.key)
        while layer:
            if self.closest is None or layer[0].way.cost < self.closest.way.cost:
                self.closest = layer[0]
                last_gain = turns
            patience = tuning.SWEEP_PATIENCE + options.width // 2
            if options.most_turns == inf and turns - last_gain > patience:
                self.has_cut = True
                break
            turns += 1
            successors: list[_Successor] = []
            for first in range(0, len(layer), tuning.POSITIONS_PER_PAUSE):
                batch = layer[first : first + tuning.POSITIONS_PER_PAUSE]
                for node in batch:
                    successors += self._successors(node, options.most_turns - turns)
                self._count_work(len(batch))
                yield
            for each in successors:
                if each.virus_placement in start.grid.wins:
                    return _choices_of((each.parent.history, each.choice))
            layer = self._best_of(successors, options.most_turns - turns)
        return None

    def _successors(self, node: Node, turns_left: float) -> Iterator[_Successor]:
        """The new positions one turn after a node.

        Each is estimated by what its moves add to, or take from, the tolls on the node's way.
        """
        state = node.state
        way = node.way
        distance = self._ways.distance
        all_tolls = self._options.tolls
        seen = self._seen
        draw = self._random.random
        tolls = {cell: all_tolls[cell] for step in way.steps for cell in step.entered}
        here = state.placements[VIRUS]
        for molecule in self._worth_trying(node):
            self._tried += len(DIRECTIONS)
            for direction in range(len(DIRECTIONS)):
                if not (chain := state.chain(molecule, direction)):
                    continue
                key = state.key
                estimate = way.cost
                placement = here
                for moved, (target, entered, vacated, key_change) in chain.items():
                    key ^= key_change
                    if moved == VIRUS:
                        placement = target
                        continue
                    for cell in entered:
                        estimate += tolls.get(cell, 0)
                    for cell in vacated:
                        estimate -= tolls.get(cell, 0)
                if key not in seen and distance[placement] <= turns_left:
                    is_on_the_way = placement == way.steps[0].target
                    gained = 1 if is_on_the_way else distance[here] - distance[placement]
                    estimate -= tuning.STEP_COST * gained
                    choice = molecule, direction
                    yield _Successor(estimate, draw(), key, placement, node, choice, chain)

    def _worth_trying(self, node: Node) -> set[int]:
        """The Virus, the molecules on the next steps of its way, and those around them."""
        grid = node.state.grid
        owners = node.state.owners
        placements = node.state.placements
        if self._options.look_ahead is None:
            return set(range(len(placements)))
        ahead = node.way.steps[: self._options.look_ahead]
        ring = {VIRUS, *[owners[cell] for step in ahead for cell in step.entered]} - {FREE}
        found = ring
        for _ in range(tuning.RINGS):
            ring = {owners[cell] for each in ring for cell in grid.border(placements[each])}
            ring -= found | {FREE}
            found = found | ring
        return found

    def _best_of(self, successors: list[_Successor], turns_left: float) -> list[Node]:
        options = self._options
        nodes = []
        for each in self._shortlist(successors):
            state = each.parent.state.copy()
            state.move(each.chain)
            if way := self._ways.cheapest(state, options.tolls, turns_left):
                nodes.append(Node(way, state, (each.parent.history, each.choice)))
        nodes.sort(key=lambda node: node.way.cost)
        self.has_cut |= len(nodes) > options.width
        return nodes[: options.width]

    def _shortlist(self, successors: list[_Successor]) -> list[_Successor]:
        width = self._options.width
        listed: list[_Successor] = []
        by_placement = Counter[int]()
        by_estimate = Counter[tuple[int, int]]()
        for each in sorted(successors, key=attrgetter("estimate", "lot")):
            if each.key in self._seen:
                continue
            placement = each.virus_placement
            kind = (each.virus_placement, each.estimate)
            is_full = by_placement[placement] >= tuning.PER_PLACEMENT * width
            if is_full or by_estimate[kind] >= max(1, int(tuning.PER_ESTIMATE * width)):
                self.has_cut = True
                continue
            by_placement[placement] += 1
            by_estimate[kind] += 1
            self._seen.add(each.key)
            listed.append(each)
            if len(listed) == tuning.SHORTLIST * width:
                self.has_cut = True
                break
        return listed

    def _count_work(self, positions: int) -> None:
        self._progress.count(beam_positions=positions, beam_steps=self._tried + self._ways.searched)
        self._tried = self._ways.searched = 0


def _choices_of(history: _History) -> list[Choice]:
    choices = []
    while history:
        history, choice = history
        choices.append(choice)
    return list(reversed(choices))
