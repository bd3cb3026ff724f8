"""What a writer of evidence starts from."""

from __future__ import annotations

from typing import Any, NamedTuple

from planner.methods.explicit.astar import Exploration
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.wishes import Wishes
from planner.puzzle.level import Level, Plan


class Solution(NamedTuple):
    level: Level
    plan: Plan | None  # None if there is none
    searched: Exploration | None  # what the explicit search saw, if that found the answer
    wishes: Wishes

    @property
    def horizon(self) -> int:
        """The one to refute."""
        assert self.plan
        return len(self.plan) - 1

    def claim(self, kind: str, **details: Any) -> Claim:
        if self.plan is None:
            return Claim("unsolvable", kind, None, **details)
        return Claim("optimal", kind, len(self.plan), **details)
