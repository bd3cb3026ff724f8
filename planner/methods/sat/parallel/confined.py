"""A formula in which the molecules keep to a few placements each. It gives plans, and no bound."""

from __future__ import annotations

from collections.abc import Iterator

from planner.encodings.cnf import Literal, scramble
from planner.encodings.placements import PlacementEncoding
from planner.encodings.pruned import DistanceBounds
from planner.encodings.timeline import Timeline
from planner.methods.pausing import Pausable
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.puzzle.level import VIRUS, Plan


class ConfinedFormula:
    """A formula in which the Virus has to arrive within the horizon."""

    def __init__(
        self,
        turn: PlacementEncoding,
        bounds: DistanceBounds,
        horizon: int,
        backend: PySatWrapper,
        seed: int = 0,
    ) -> None:
        self.turn = turn
        self.bounds = bounds
        self.horizon = horizon
        self.backend = backend
        scramble(turn.clauses, seed)
        self.timeline = Timeline(turn, turn.clauses, prune=True)

    def load(self) -> Pausable[None]:
        timeline = self.timeline
        backend = self.backend
        backend.add(timeline.start())
        for t in range(1, self.horizon + 1):
            clauses_before = timeline.clause_count
            backend.add(self._not_too_far(t))
            backend.add(timeline.grow())
            backend.progress.count(clauses=timeline.clause_count - clauses_before)
            yield
        backend.progress.count(variables=timeline.variable_count)

    def views(self) -> list[list[Literal]]:
        """What the model says of each turn, in the turn's own variables."""
        model = self.backend.model()
        return [self.timeline.view(model, t) for t in range(self.horizon)]

    def plan(self) -> Plan:
        moves = [self.turn.move_in(view) for view in self.views()]
        return tuple(move for move in moves if move is not None)

    def _not_too_far(self, t: int) -> Iterator[list[Literal]]:
        """¬at(Virus,p) at turn t, if too few turns are left from p. At the horizon, the goal."""
        now = self.timeline.at(t)
        for p, at in self.turn.at[VIRUS].items():
            if self.bounds.too_far(p, self.horizon - t):
                yield [-now[at]]
