"""A *lister* gives the positions that lie one turn after a given one. There are two kinds."""

from __future__ import annotations

from typing import NamedTuple

from planner.encodings.frontier import FrontierEncoding
from planner.methods.progress import Progress
from planner.methods.sat.backends.table import can_propagate
from planner.methods.sat.frontier.by_models import ModelLister
from planner.methods.sat.frontier.by_propagation import PropagationLister
from planner.puzzle.level import Level

Lister = ModelLister | PropagationLister


class ListerFactory(NamedTuple):
    """Makes listers of one kind, for a level and for its relaxed levels."""

    progress: Progress
    solver: str = "minisat22"
    symmetry: bool = True
    seed: int = 0
    propagate: bool = False

    def make(self, level: Level, *, relaxed: bool = False) -> Lister:
        encoding = FrontierEncoding(level, symmetry=self.symmetry, relaxed=relaxed)
        kind = PropagationLister if self.propagate and can_propagate(self.solver) else ModelLister
        return kind(encoding, self.solver, self.progress, self.seed)
