"""The formula that `sat-probing` grows, and the *facts* about which it proves lemmas.

A fact is "molecule m is at p" or, for twins that are sorted, "one of them is at p".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from planner.encodings.cnf import Clause, Clauses, Literal, scramble
from planner.encodings.timeline import FALSE, Timeline
from planner.encodings.turn import Fact, TurnEncoding
from planner.encodings.twins import sorting
from planner.puzzle.level import Move, Plan


class ProbedFormula:
    def __init__(self, turn: TurnEncoding, *, prune: bool, twins: bool, seed: int = 0) -> None:
        self.turn = turn
        clauses = list(turn.clauses)
        scramble(clauses, seed)
        self._twins = turn.sortable_twins() if twins else []
        if self._twins:
            self._let_labels_travel()
        self.timeline = Timeline(turn, clauses, prune=prune)
        self._filled: dict[tuple[int, Literal], Literal] = {}  # by turn and first twin's variable

    def grow(self) -> Iterator[Sequence[Literal]]:
        """The clauses of one more turn."""
        playing = self.timeline.grow()
        relabelling = [clause for group in self._twins for clause in self._relabel(group)]
        self.timeline.clause_count += len(relabelling)
        return chain(playing, relabelling)

    def goal_at(self, t: int) -> tuple[Literal, Clause]:
        """A literal to assume, and the clause that makes it ask for the goal."""
        now = self.timeline.at(t)
        won = now[self.turn.won]
        return won, [-won, *[now[out] for out in self.turn.goal()]]

    @cached_property
    def facts(self) -> list[Fact]:
        return self.turn.facts_to_probe(self._twins)

    def facts_at(self, t: int) -> list[Literal]:
        """The solver's variable for each fact."""
        now = self.timeline.at(t)
        firsts = [fact.variables[0] for fact in self.facts]
        return [self._filled.get((t, first), now[first]) for first in firsts]

    def plan_in(self, model: Sequence[Literal]) -> Plan:
        """The plan in a model.

        Its ids are the user's, which follow the twins as their labels change.
        """
        level = self.turn.level
        plan = []
        twin_at = list(zip(level.start, level.ids, strict=True))  # by label: its placement and id
        for t in range(self.timeline.turns):
            view = self.timeline.view(model, t)
            if (move := self.turn.move_in(view)) is None:
                break
            _, chosen_id = twin_at[level.ids.index(move.molecule)]
            plan.append(Move(chosen_id, move.direction))
            for group in self._twins:
                landed = []
                for m in group:
                    least_cell, id_ = twin_at[m]
                    has_moved = view[self.turn.moves[m] - 1] > 0
                    landed.append(
                        (move.direction.ahead(least_cell) if has_moved else least_cell, id_)
                    )
                for m, twin in zip(group, sorted(landed), strict=True):
                    twin_at[m] = twin
        return tuple(plan)

    def _rows_of(self, group: list[int]) -> list[list[Literal]]:
        """Each twin's variable for each placement."""
        return [list(self.turn.placement_variables(m).values()) for m in group]

    def _let_labels_travel(self) -> None:
        """Let each label be at a placement as soon as any of its twins can."""
        turn = self.turn
        # The variables of counters follow the labels, so they are not pruned at all.
        turn.earliest = {v: t for v, t in turn.earliest.items() if v <= turn.position_size}
        for group in self._twins:
            for column in zip(*self._rows_of(group), strict=True):
                soonest = min(turn.earliest[at] for at in column)
                turn.earliest |= dict.fromkeys(column, soonest)

    def _relabel(self, group: list[int]) -> Clauses:
        """The twins land in the last position's variables. The next turn starts from new ones."""
        timeline = self.timeline
        now = timeline.at(timeline.turns)
        rows = self._rows_of(group)

        def new_variables(row: list[Literal]) -> list[Literal]:
            return [FALSE if now[at] == FALSE else timeline.new_variable() for at in row]

        landed = [[now[at] for at in row] for row in rows]
        relabelled = [new_variables(row) for row in rows]
        filled = new_variables(rows[0])
        for at, variable in zip(rows[0], filled, strict=True):
            self._filled[timeline.turns, at] = variable
        for at, variable in zip(chain(*rows), chain(*relabelled), strict=True):
            now[at] = variable
        return sorting(landed, relabelled, filled)
