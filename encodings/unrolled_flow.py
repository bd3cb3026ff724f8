"""The flow encoding's turn repeated T times, and what a model of that says.

A model need not be a plan: molecules that interlock can move by pushing only each other. Such a
*group* is an unfounded set, in the words of answer set programming, and its loop clauses forbid it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import call
from typing import NamedTuple

from planner.encodings.cnf import Clause, Clauses, Literal, scramble, shifted
from planner.encodings.flow import FlowEncoding, Group, Placement, ahead
from planner.encodings.pruned import DistanceBounds
from planner.encodings.renaming import ClauseReader, clause_reader, renaming_table
from planner.encodings.unrolled import Unrolled
from planner.puzzle.board import Direction
from planner.puzzle.level import VIRUS, Level, Move, Plan


class Section(NamedTuple):
    """The clauses that one family has at one turn."""

    family: str
    turn: int
    clauses: Sequence[Sequence[Literal]]


class Motion(NamedTuple):
    """A turn of a model, in which something moves."""

    direction: str
    movers: dict[int, Placement]  # by id, before the turn
    chosen: int | None  # an id


class UnrolledFlow:
    """The flow formula for any horizon.

    The turn is built once, and then shifted for every turn of every horizon.
    """

    models_are_plans = False

    def __init__(
        self,
        level: Level,
        encoding: type[FlowEncoding] = FlowEncoding,
        groups: Iterable[Group] = (),
        *,
        prune: bool = True,
        seed: int = 0,
    ) -> None:
        """Build the turn.

        With `prune`, it leaves out the clauses about placements that there is no time to use.
        """
        self.level = level
        molecules = {molecule.id: molecule.cells for molecule in level.molecules}
        self.turn = encoding(level.open_cells, level.board.exit, molecules)
        self.groups = list(groups)
        self._prune = prune
        self._families: list[tuple[str, list[ClauseReader]]] = []
        self._span = self.turn.variable_count(1)  # a subclass may also name the turns to come
        for family in self.turn.families():
            clauses = list(map(list, family()) if seed else family())
            self._span = max(self._span, max(map(abs, chain.from_iterable(clauses)), default=0))
            scramble(clauses, seed)
            name = getattr(family, "__name__", "unnamed")
            self._families.append((name, list(map(clause_reader, clauses))))

    def sections(self, horizon: int) -> Iterator[Section]:
        stride = self.turn.stride
        yield Section("start", 0, list(self.turn.start()))
        for t in range(horizon + 1):
            yield Section("goal", t, shifted(self.turn.goal(t, horizon), t * stride))
        first_turns = self._first_turns(horizon)
        families = [(name, _by_first_turn(each, first_turns)) for name, each in self._families]
        for t in range(horizon):
            table = self._renaming_at(t)
            for name, by_first_turn in families:
                readers = chain.from_iterable(by_first_turn[first] for first in range(t + 1))
                yield Section(name, t, list(map(call, readers, repeat(table))))
            yield Section("loop", t, self.loops_at(t, self.groups))

    def turn_at(self, t: int) -> Clauses:
        """Every clause of every family, for any horizon."""
        table = self._renaming_at(t)
        return (list(read(table)) for _, readers in self._families for read in readers)

    def loops_at(self, t: int, groups: Iterable[Group]) -> list[Clause]:
        return shifted(chain.from_iterable(map(self.turn.loop, groups)), t * self.turn.stride)

    def parts(self, horizon: int) -> Iterator[Sequence[Sequence[Literal]]]:
        return (section.clauses for section in self.sections(horizon))

    def formula(self, horizon: int) -> Clauses:
        return map(list, chain.from_iterable(self.parts(horizon)))

    def variable_count(self, horizon: int) -> int:
        return (horizon - 1) * self.turn.stride + self._span if horizon else self.turn.position_size

    def clause_count(self, horizon: int) -> int:
        return sum(map(len, self.parts(horizon)))

    def names(self, horizon: int) -> Iterator[tuple[int, str]]:
        return ((v, self.turn.name(v)) for v in range(1, self.variable_count(horizon) + 1))

    def plan_in(self, model: Sequence[Literal], horizon: int) -> Plan:
        """The chosen moves up to the first win. They are a plan unless a group is unfounded."""
        motions = [each for each in self.motions(model, horizon) if each.chosen is not None]
        return tuple(Move(each.chosen or VIRUS, Direction[each.direction]) for each in motions)

    def unfounded_groups(self, model: Sequence[Literal], horizon: int) -> list[Group]:
        found = (self.unfounded_in(motion) for motion in self.motions(model, horizon))
        return sorted(set(chain.from_iterable(found)))

    def unfounded_in(self, motion: Motion) -> Iterator[Group]:
        """Each least set of movers in which none is chosen, and which no other mover pushes."""
        cells = self.turn.cells
        owners = {
            cell: id_ for id_, placement in motion.movers.items() for cell in cells[placement]
        }
        pushers = defaultdict(set)
        for cell, id_ in owners.items():
            pushers[owners.get(ahead(cell, motion.direction))].add(id_)
        upstream = {id_: _closure(id_, pushers) for id_ in motion.movers}
        for group in upstream.values():
            if motion.chosen not in group and all(upstream[id_] == group for id_ in group):
                yield tuple(sorted(motion.movers[id_] for id_ in group))

    def motions(self, model: Sequence[Literal], horizon: int) -> Iterator[Motion]:
        """The turns of a model in which something moves, up to the first win.

        It follows the molecules from the start, since a model may have an at(k,p) where there is no
        enzyme.
        """
        placements = dict(self.turn.starts)
        for t in range(horizon):
            if self.turn.steps_left.get(placements[VIRUS]) == 0:
                return
            if motion := self.motion_at(t, model, placements):
                yield motion
                for id_, (kind, p) in motion.movers.items():
                    placements[id_] = kind, ahead(p, motion.direction)
                if not all(placement in self.turn.at for placement in placements.values()):
                    return  # this is no model

    def motion_at(
        self, t: int, model: Sequence[Literal], placements: dict[int, Placement]
    ) -> Motion | None:
        """What a model moves at turn t, from these placements by id. None if the turn is idle."""
        turn = self.turn

        def holds(variable: Literal) -> bool:
            index = t * turn.stride + variable - 1
            return index < len(model) and model[index] > 0  # a solver's ends at its last variable

        direction = next((d for d, heading in turn.heading.items() if holds(heading)), None)
        movers = {id_: (k, p) for id_, (k, p) in placements.items() if holds(turn.leaves[p])}
        chosen = next((id_ for id_, (_, p) in movers.items() if holds(turn.chosen[p])), None)
        return Motion(direction, movers, chosen) if movers and direction else None

    def _renaming_at(self, t: int) -> list[Literal]:
        """Turn t's literal for each of the first turn's."""
        return renaming_table(range(t * self.turn.stride + 1, self.variable_count(t + 1) + 1))

    def _first_turns(self, horizon: int) -> list[int]:
        """The turn before which each literal is true anyway, and so satisfies its clauses.

        That is ¬at(k,p) if no molecule can be at p yet, by the rules of `pruned.py`. Leaving
        clauses out loses no plan, so no bound rests on those rules.
        """
        turn = self.turn
        first_turns = [0] * (2 * self.variable_count(1) + 1)
        if not self._prune:
            return first_turns
        steps_to = dict.fromkeys(turn.at, horizon + 1)
        usable = DistanceBounds(self.level).usable_placements(horizon)
        for id_, placements in zip(self.level.ids, usable, strict=True):
            kind, _ = turn.starts[id_]
            for p, steps in placements.items():
                steps_to[kind, p] = min(steps, steps_to[kind, p])
        for placement, steps in steps_to.items():
            first_turns[-turn.at[placement]] = steps
            first_turns[-turn.at[placement] - turn.stride] = max(0, steps - 1)
        return first_turns


AnyUnrolled = Unrolled | UnrolledFlow


def _by_first_turn(
    readers: list[ClauseReader], first_turns: list[int]
) -> dict[int, list[ClauseReader]]:
    found = defaultdict(list)
    for read in readers:
        found[max(read(first_turns) or [0])].append(read)
    return found


def _closure(first: int, neighbours: dict[int | None, set[int]]) -> set[int]:
    found = {first}
    waiting = [first]
    while waiting:
        new = neighbours[waiting.pop()] - found
        found |= new
        waiting += new
    return found
