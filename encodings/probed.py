"""The formula that `sat-probing` grows, and the *facts* about which it proves lemmas.

A fact is "molecule m is at p" or, for twins that are sorted, "one of them is at p".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from planner.encodings import aids
from planner.encodings.cnf import Clause, Literal, scramble
from planner.encodings.placements import PlacementEncoding
from planner.encodings.timeline import FALSE, Timeline
from planner.encodings.turn import TurnEncoding
from planner.puzzle.board import Cell
from planner.puzzle.level import Move, Plan


class Techniques(NamedTuple):
    prune: bool = False
    twins: bool = False
    support: bool = False
    across: bool = False


class Fact(NamedTuple):
    group: int  # facts about one molecule, or one set of twins, share it
    variables: tuple[Literal, ...]  # of a position: one for each twin
    cells: frozenset[Cell] = frozenset()


class ProbedFormula:
    def __init__(self, turn: TurnEncoding, techniques: Techniques, seed: int = 0) -> None:
        self.turn, self._twins = turn, list[list[int]]()
        clauses = list(turn.clauses)
        if isinstance(turn, PlacementEncoding):
            clauses += aids.across_a_turn(turn) if techniques.across else ()
            self._twins = aids.twin_groups(turn) if techniques.twins else []
            self._rows = [[list(turn.at[m].values()) for m in group] for group in self._twins]
        if self._twins:  # a label can be wherever any twin can, and counters follow the labels
            turn.earliest = {v: t for v, t in turn.earliest.items() if v <= turn.position_size}
            for column in (column for rows in self._rows for column in zip(*rows, strict=True)):
                turn.earliest |= dict.fromkeys(column, min(turn.earliest[at] for at in column))
        scramble(clauses, seed)
        self.timeline = Timeline(turn, clauses, prune=techniques.prune)
        self._filled: dict[tuple[int, Literal], Literal] = {}  # by turn and first twin's variable

    def grow(self) -> Iterator[Sequence[Literal]]:
        """One more turn. Twins land in variables of their own, and are then relabelled."""
        timeline = self.timeline
        turn, clauses = timeline.grow(), list[Clause]()
        now = timeline.at(timeline.turns)

        def fresh(row: list[Literal]) -> list[Literal]:
            return [FALSE if now[at] == FALSE else timeline.new_variable() for at in row]

        for rows in self._rows if self._twins else ():
            relabelled, filled = list(map(fresh, rows)), fresh(rows[0])
            clauses += aids.sorting([[now[at] for at in row] for row in rows], relabelled, filled)
            self._filled |= {(timeline.turns, at): v for at, v in zip(rows[0], filled, strict=True)}
            for row, variables in zip(rows, relabelled, strict=True):
                for at, variable in zip(row, variables, strict=True):
                    now[at] = variable
        timeline.clause_count += len(clauses)
        return chain(turn, clauses)

    def goal_at(self, t: int) -> tuple[Literal, Clause]:
        """A literal to assume, and the clause that makes it ask for the goal."""
        now = self.timeline.at(t)
        return now[self.turn.won], [-now[self.turn.won], *[now[out] for out in self.turn.goal()]]

    @cached_property
    def facts(self) -> list[Fact]:
        turn = self.turn
        if not isinstance(turn, PlacementEncoding):
            return [Fact(v, (v,)) for v in range(1, turn.position_size + 1)]
        alone = [[m] for m in aids.bulky(turn) if not any(m in group for group in self._twins)]
        return [
            Fact(group[0], tuple(turn.at[m][p] for m in group), frozenset(cells))
            for group in [*self._twins, *alone]
            for p, cells in turn.fits[group[0]].items()
        ]

    def facts_at(self, t: int) -> list[Literal]:
        now, firsts = self.timeline.at(t), [fact.variables[0] for fact in self.facts]
        return [self._filled.get((t, first), now[first]) for first in firsts]

    def plan_in(self, model: Sequence[Literal]) -> Plan:
        """With the user's ids, which follow the twins as their labels change."""
        turn, plan = self.turn, []
        ids, anchors = list(turn.level.ids), list(turn.level.start)  # by label
        for t in range(self.timeline.turns):
            view = self.timeline.view(model, t)
            if (move := turn.move_in(view)) is None:
                break
            plan.append(Move(ids[turn.level.ids.index(move.molecule)], move.direction))
            for group in self._twins:
                for m in group:
                    if view[turn.moves[m] - 1] > 0:
                        anchors[m] = move.direction.ahead(anchors[m])
                for m, twin in zip(group, sorted((anchors[m], ids[m]) for m in group), strict=True):
                    anchors[m], ids[m] = twin
        return tuple(plan)
