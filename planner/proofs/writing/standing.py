"""What is certified of one level so far: an interval that only narrows."""

from __future__ import annotations

import shutil
from dataclasses import replace
from math import inf

from planner.methods.contract import Progress, Route
from planner.proofs.trusted.certificate import Certificate
from planner.proofs.trusted.check_layers import read_plan
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.jobs import Evidence, Inbox
from planner.proofs.writing.staging import Place
from planner.proofs.writing.wishes import Wishes
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move, Plan
from planner.solving.umpire import replayed

_NO_EVIDENCE = Claim.of_bound(0, "none")


class Standing:
    """`earlier` is the certificate that is in place, and has been verified."""

    def __init__(
        self, level: Level, wishes: Wishes, place: Place, inbox: Inbox, earlier: Certificate | None
    ) -> None:
        self.place = place
        self._inbox = inbox
        # An earlier formula's clauses may depend on how its file draws the same level.
        as_drawn = earlier.level if earlier else level
        self.level = as_drawn.limited_to(None)  # the turn limit plays no part
        self.published = earlier.claim if earlier else None
        self.claim = earlier.claim if earlier and wishes.admit(earlier.claim) else _NO_EVIDENCE
        self._evidence: Evidence | None = None  # that is still to be published
        self.plan: Plan | None = None
        self.plan_from: str | None = None
        if earlier and earlier.claim.upper_bound is not None:
            moves = read_plan(earlier.folder / "plan.txt")
            self.plan = tuple(Move(id_, Direction[name]) for id_, name in moves)
            self.plan_from = Route.GIVEN
        if wishes.plan is not None and len(wishes.plan) < self.upper:
            self.plan = wishes.plan
            self.plan_from = Route.GIVEN

    @property
    def lower(self) -> float:
        """By evidence of the kind that is wished for. It is infinite if there is no plan."""
        return _lower_in(self.claim)

    @property
    def upper(self) -> float:
        return inf if self.plan is None else len(self.plan)

    @property
    def published_lower(self) -> float:
        return _lower_in(self.published or _NO_EVIDENCE)

    @property
    def is_settled(self) -> bool:
        return self.lower == self.upper

    def take_plan(self, progress: Progress, job: str) -> None:
        if progress.best_plan is not None and len(progress.best_plan) < self.upper:
            self.plan = replayed(self.level, progress.best_plan)
            self.plan_from = str(progress.upper_bound_from or job)

    def collect_evidence(self) -> bool:
        """Whether the lower bound has risen."""
        before = self.lower
        for evidence in self._inbox.collect():
            needless: Evidence | None = evidence
            if _lower_in(evidence.claim) > self.lower:
                needless = self._evidence
                self._evidence = evidence
                self.claim = evidence.claim
            if needless:
                shutil.rmtree(needless.folder)
        return self.lower > before

    def publish(self) -> None:
        """If there is news. Evidence of another kind stays until ours shows as much."""
        old = self.published or _NO_EVIDENCE
        evidence = self._evidence if self.lower >= self.published_lower else None
        upper = None if self.plan is None else len(self.plan)
        if not evidence and upper == old.upper_bound:
            return
        basis = evidence.claim if evidence else replace(old, version=Claim.NEWEST)
        if _lower_in(basis) > self.upper:
            raise RuntimeError(f"a plan of {upper} turns has been ruled out")
        claim = basis.between(basis.lower_bound, upper)
        draft = evidence.folder if evidence else self._inbox.new_folder()
        if not evidence:
            self.place.share_evidence(old, draft)
        self.place.publish(draft, claim, self.plan)
        self.published = claim
        if evidence:
            self._evidence = None


def _lower_in(claim: Claim) -> float:
    return inf if claim.lower_bound is None else claim.lower_bound
