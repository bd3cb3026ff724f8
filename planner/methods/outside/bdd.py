"""Symbolic reachability with OxiDD: each breadth-first layer is one binary decision diagram."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import permutations
from operator import and_, or_
from typing import Annotated, Any

import psutil

from planner.methods.contract import Answer, Status
from planner.methods.declaration import declare
from planner.methods.extras import Extra
from planner.methods.progress import Progress
from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import placements, steps_to_exit
from planner.puzzle.level import VIRUS, Level, Move
from planner.wording.stops import Stop

Diagram = Any
CACHE = 1 << 21  # entries
FIRST_TIDY = 1 << 20  # nodes
MOST_NODES = 1 << 31  # that OxiDD can number
NODE_BYTES = 16


def _check(*, nodes: int, **_: object) -> None:
    """Refuse more nodes than fit in memory.

    OxiDD reserves the room for all nodes at once, and aborts if the system refuses that.
    """
    most = min(MOST_NODES, psutil.virtual_memory().total // NODE_BYTES)
    if nodes > most:
        raise InputError(f"nodes is at most {most:,} on this machine, not {nodes:,}")


@declare(needs=Extra("bdd", "oxidd", "oxidd>=0.11"), packages=("oxidd",), check=_check)
def run(
    level: Level,
    progress: Progress,
    *,
    nodes: Annotated[int, "give up beyond this many nodes"] = 50_000_000,
) -> Answer:
    """Symbolic breadth-first search with binary decision diagrams.

    One diagram holds all the positions of a turn. It suits tight boards, and can prove
    "unsolvable".
    """
    from oxidd.util import DDMemoryError

    if (steps := steps_to_exit(level)) is None:
        return Answer.locked_in()
    progress.rule_out(steps - 1)
    try:
        return _search(_Space(level, nodes), progress)
    except DDMemoryError:
        return Answer(Status.UNKNOWN, limit=Stop.MEMORY)


def _search(space: "_Space", progress: Progress) -> Answer:
    layers = [space.start]
    seen = space.start
    while layers[-1].satisfiable():
        wins = layers[-1] & space.goal
        if wins.satisfiable():
            return Answer.optimal(space.plan_to(wins, layers[:-1]))
        progress.note(nodes=space.manager.num_inner_nodes())
        progress.rule_out(len(layers) - 1)
        if progress.exceeds(space.level):
            return Answer(Status.EXCEEDS_MAX_TURNS)
        layers.append(space.any_of(space.image(layers[-1], d) for d in DIRECTIONS) & ~seen)
        seen |= layers[-1]
    return Answer.exhausted()


class _Space:
    """Sets of positions as diagrams.

    Each molecule has a bit for whether it moves, and then the number of its placement in binary.

    No relation over two positions is ever built. For a direction, `chains` says which sets of
    molecules may move, and each molecule then steps on its own, by a substitution.
    """

    def __init__(self, level: Level, nodes: int) -> None:
        from oxidd.bcdd import BCDDManager
        from oxidd.util import BooleanOperator

        self.level = level
        self._and = BooleanOperator.AND
        self._capacity = nodes
        self._tidy_at = min(FIRST_TIDY, nodes // 2)
        self.manager: Any = BCDDManager(nodes, CACHE, 1)
        self.fits = [placements(level, molecule) for molecule in level.molecules]
        self.molecules = range(len(self.fits))
        self.moves: dict[int, Diagram] = {}
        self.bits: dict[int, list[Diagram]] = {}
        self.at: dict[int, dict[Cell, Diagram]] = {}
        most_confined_first = sorted(self.molecules, key=lambda m: len(self.fits[m]))
        for m in most_confined_first:
            width = (len(self.fits[m]) - 1).bit_length()
            self.moves[m], *self.bits[m] = map(self.manager.var, self.manager.add_vars(1 + width))
            self.at[m] = {p: self._number(self.bits[m], n) for n, p in enumerate(self.fits[m])}
        self.start = self.all_of(self.at[m][least_cell] for m, least_cell in enumerate(level.start))
        out = [p for p, cells in self.fits[VIRUS].items() if level.board.exit in cells]
        self.goal = self.any_of(self.at[VIRUS][p] for p in out)
        self._covers = [self._covering(m) for m in self.molecules]
        self._pushes = {d: self._pushing(d) for d in DIRECTIONS}
        self._choices = {d: [self._choice(m, d) for m in self.molecules] for d in DIRECTIONS}
        self._steps = {d: [self._stepping(m, d) for m in self.molecules] for d in DIRECTIONS}

    def image(self, positions: Diagram, d: Direction) -> Diagram:
        found = self._chains(positions & self.any_of(self._choices[d]), d)
        for m, (back, has_origin) in enumerate(self._steps[d]):
            found = found.substitute(back).apply_exists(self._and, has_origin, self.moves[m])
            self.tidy()
        return found

    def plan_to(self, wins: Diagram, layers: list[Diagram]) -> list[Move]:
        plan = []
        target = self._one_of(wins)
        for layer in reversed(layers):
            move, before = next(self._turns_into(target, layer))
            plan.append(move)
            target = self._one_of(before)
        return list(reversed(plan))

    def tidy(self) -> None:
        """Free the dead nodes before they take half of the room.

        OxiDD does that only when it is asked.
        """
        if self.manager.num_inner_nodes() > self._tidy_at:
            self.manager.gc()
            live = self.manager.num_inner_nodes()
            self._tidy_at = min(max(FIRST_TIDY, 2 * live), (live + self._capacity) // 2)

    def all_of(self, parts: Iterable[Diagram]) -> Diagram:
        return reduce(and_, parts, self.manager.true())

    def any_of(self, parts: Iterable[Diagram]) -> Diagram:
        return reduce(or_, parts, self.manager.false())

    def _turns_into(self, target: list[Cell], layer: Diagram) -> Iterator[tuple[Move, Diagram]]:
        for d in DIRECTIONS:
            sources = self.all_of(
                self.moves[m].ite(self.at[m].get(d.behind(p), self.manager.false()), self.at[m][p])
                for m, p in enumerate(target)
            )
            near = layer.apply_exists(self._and, sources, self.all_of(self.moves.values()))
            for id_, choice in zip(self.level.ids, self._choices[d], strict=True):
                before = self._chains(near & choice, d) & sources
                if before.satisfiable():
                    yield Move(id_, d), before

    def _chains(self, choices: Diagram, d: Direction) -> Diagram:
        """The legal turns with their whole chains moving, from those with one molecule moving."""
        bumped, room = self._pushes[d]
        found = self.manager.false()
        growing = choices
        while growing.satisfiable():
            complete = growing
            growing = self.manager.false()
            for n in self.molecules:  # each way goes on with the first molecule that it bumps
                hit = complete & bumped[n]
                if hit.satisfiable():
                    complete &= ~hit
                    growing |= (hit & room[n]).exists(self.moves[n]) & self.moves[n]
                self.tidy()
            found |= complete
        return found

    def _pushing(self, d: Direction) -> tuple[list[Diagram], list[Diagram]]:
        """Where each molecule is at rest and bumped, and where each has room to step."""
        bumped = [self.manager.false() for _ in self.molecules]
        for m, n in permutations(self.molecules, 2):
            bumped[n] |= self.moves[m] & ~self.moves[n] & self._right_behind(m, n, d)
            self.tidy()
        room = [
            self.any_of(at for p, at in self.at[m].items() if d.ahead(p) in self.at[m])
            for m in self.molecules
        ]
        return bumped, room

    def _right_behind(self, m: int, n: int, d: Direction) -> Diagram:
        """The positions in which a step of m would enter a cell of n."""
        covers = self._covers[n]
        cases = []
        for p, at in self.at[m].items():
            if ahead := self.fits[m].get(d.ahead(p)):
                cases.append(at & self.any_of(covers[cell] for cell in ahead if cell in covers))
        return self.any_of(cases)

    def _choice(self, chosen: int, d: Direction) -> Diagram:
        alone = (moves if m == chosen else ~moves for m, moves in self.moves.items())
        _, room = self._pushes[d]
        return self.all_of(alone) & room[chosen]

    def _stepping(self, m: int, d: Direction) -> tuple[Any, Diagram]:
        """The substitution that moves m.

        It has each bit of the old placement in terms of the new, and where there is an old one.
        """
        at = self.at[m]
        number = {p: n for n, p in enumerate(self.fits[m])}
        origins = {p: number[d.behind(p)] for p in at if d.behind(p) in at}
        pairs = []
        for k, bit in enumerate(reversed(self.bits[m])):
            old_bit = self.any_of(at[p] for p, origin in origins.items() if origin >> k & 1)
            pairs.append((bit.node_var(), self.moves[m].ite(old_bit, bit)))
        has_origin = self.moves[m].imp(self.any_of(at[p] for p in origins))
        return type(has_origin).make_substitution(pairs), has_origin

    def _covering(self, m: int) -> dict[Cell, Diagram]:
        covers: dict[Cell, Diagram] = {}
        for p, cells in self.fits[m].items():
            for cell in cells:
                covers[cell] = covers.get(cell, self.manager.false()) | self.at[m][p]
        return covers

    def _number(self, bits: list[Diagram], number: int) -> Diagram:
        return self.all_of(bit if number >> k & 1 else ~bit for k, bit in enumerate(reversed(bits)))

    def _one_of(self, positions: Diagram) -> list[Cell]:
        least_cells = []
        for m in self.molecules:
            least_cells.append(
                next(p for p, at in self.at[m].items() if (positions & at).satisfiable())
            )
            positions &= self.at[m][least_cells[-1]]
            self.tidy()
        return least_cells
