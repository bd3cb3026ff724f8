"""What is certified of one level so far: an interval that only narrows."""

from __future__ import annotations

import shutil
from dataclasses import replace
from math import inf
from pathlib import Path
from uuid import uuid4

from planner.formats.levels import as_file
from planner.methods.contract import Answer, Route
from planner.proofs.trusted.certificate import read_certificate
from planner.proofs.trusted.check_layers import read_plan
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.directory import Directory
from planner.proofs.writing.options import ProofOptions
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move, Plan
from planner.solving.monitor import replayed

_NO_EVIDENCE = Claim.of_bound(0, "none")


class CertifiedBounds:
    """A level's certified interval.

    If it is resumed, the directory holds a certificate of the level that verifies.
    """

    def __init__(
        self,
        level: Level,
        options: ProofOptions,
        directory: Directory,
        scratch: Path,
        is_resumed: bool,
    ) -> None:
        self.directory = directory
        self.is_resumed = is_resumed
        self.published: Claim | None = None
        self.claim = _NO_EVIDENCE  # of the best evidence of the kind that is asked for
        self.plan: Plan | None = None
        self.plan_from: str | None = None
        self._draft = scratch / uuid4().hex
        name, text = as_file(level, "level")
        self._level_file = name, text.encode()
        if is_resumed:
            # Its formula's clauses may depend on how its own file draws the same level.
            folder, self.published, level_file, _, level = read_certificate(directory.folder)
            self._level_file = level_file.name, level_file.read_bytes()
            if options.admit(self.published):
                self.claim = self.published
            if self.published.upper_bound is not None:
                moves = read_plan(folder / "plan.txt")
                self.plan = tuple(Move(id_, Direction[name]) for id_, name in moves)
                self.plan_from = Route.GIVEN
        self.level = level.limited_to(None)  # the turn limit plays no part

    @property
    def lower(self) -> float:
        """The certified lower bound, which is infinite if there is no plan."""
        return _lower_in(self.claim)

    @property
    def upper(self) -> float:
        return inf if self.plan is None else len(self.plan)

    @property
    def published_lower(self) -> float:
        return _lower_in(self.published or _NO_EVIDENCE)

    def why_unsolvable(self) -> str | None:
        has_list = (self.directory.folder / "layers.txt").exists()
        return (Answer.exhausted() if has_list else Answer.locked_in(self.claim.kept)).reason

    def new_draft(self) -> Path:
        """A folder for the files of the next certificate. It has the level already."""
        self.discard_draft()
        self._draft.mkdir()
        name, text = self._level_file
        (self._draft / name).write_bytes(text)
        return self._draft

    def discard_draft(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)

    def publish_bound(self, claim: Claim, plan: Plan | None = None, source: str = "") -> None:
        """Publish a bound whose evidence is in the draft.

        Evidence of another kind stays until ours shows as much.
        """
        if _lower_in(claim) >= self.published_lower:
            self._publish(claim, plan, source)
        self.claim = claim

    def publish_plan(self, plan: Plan | None, source: str | None) -> None:
        """Publish a plan, if it is shorter than the certificate's."""
        if plan is not None and len(plan) < self.upper:
            old = self.published or _NO_EVIDENCE
            self.directory.share_evidence(old, self.new_draft())
            self._publish(replace(old, version=Claim.NEWEST), plan, source)

    def _publish(self, evidence: Claim, plan: Plan | None, source: str | None) -> None:
        if plan is None or len(plan) >= self.upper:
            plan, source = self.plan, self.plan_from
        else:
            plan = replayed(self.level, plan)
        upper = None if plan is None else len(plan)
        if upper is not None and _lower_in(evidence) > upper:
            raise RuntimeError(f"a plan of {upper} turns has been ruled out")
        claim = evidence.between(evidence.lower_bound, upper)
        self.directory.publish(self._draft, claim, plan)
        self.published = claim
        self.plan = plan
        self.plan_from = source and str(source)


def _lower_in(claim: Claim) -> float:
    return inf if claim.lower_bound is None else claim.lower_bound
