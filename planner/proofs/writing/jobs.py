"""A *job* is a task that works on a certificate. It hands in evidence through an *inbox* folder."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple, Protocol
from uuid import uuid4

from planner.formats import records
from planner.methods.contract import Crash, Progress
from planner.proofs.trusted.certificate import certificate_in
from planner.proofs.trusted.check_layers import Rejected
from planner.proofs.trusted.claim import Claim, read_claim
from planner.proofs.verifying import check_evidence
from planner.running.tasks import Outcome, Work

_MARK = "evidence.json"  # not claim.json, or what a kill leaves would look like a certificate


class ProofJob(NamedTuple):
    name: str  # for the log, as a route
    work: Work
    on_end: Callable[[Outcome], None]
    seconds: float = inf  # after which it has had its turn
    travels: bool = False  # whether it runs on the cluster, away from the inbox
    advises: bool = False  # whether the bounds that it reports are only advice


class Room(NamedTuple):
    """What there is for a level's next job."""

    here: bool  # whether a place is free on this machine
    away: bool  # or on the cluster
    has_cluster: bool
    places: int  # its fair share of those that can run cubes
    seconds: float


class Line(Protocol):
    """Jobs with one aim."""

    def next_job(self, room: Room) -> ProofJob | None: ...
    def wants(self, job: ProofJob) -> bool:
        """Whether one that is running is still of use."""


class OneJob:
    def __init__(self, job: ProofJob) -> None:
        self._waiting = [job]

    def next_job(self, room: Room) -> ProofJob | None:
        return self._waiting.pop() if self._waiting and room.here else None

    def wants(self, job: ProofJob) -> bool:
        return True


class Evidence(NamedTuple):
    """For a lower bound. The plan, and with it the upper bound, is added when it is published."""

    claim: Claim
    folder: Path


class Damaged(Crash):
    """A solver's log has a hole, or evidence fails its check. A solver ignores a failed write."""


class Inbox(NamedTuple):
    level_file: Path  # as the certificate is to have it

    @classmethod
    def below(cls, scratch: Path, level_name: str, level_text: bytes) -> Inbox:
        (folder := scratch / uuid4().hex).mkdir()
        (folder / level_name).write_bytes(level_text)
        return cls(folder / level_name)

    @property
    def folder(self) -> Path:
        return self.level_file.parent

    def new_folder(self) -> Path:
        """For the files of a certificate. It has the level already."""
        (new := self.folder / uuid4().hex).mkdir()
        shutil.copyfile(self.level_file, new / self.level_file.name)
        return new

    def hand_in(self, folder: Path, claim: Claim, progress: Progress) -> None:
        """The only way for evidence into a certificate, so the trusted checker guards it.

        A DRAT proof may come with the same steps as LRAT, whose hints make the check far quicker.
        """
        hinted = folder / "proof.lrat"
        if claim.kind == "drat" and hinted.exists():
            _check(folder, replace(claim, kind="lrat", encoding="placements"), progress)
            hinted.unlink()
        else:
            _check(folder, claim, progress)
        (folder / "mark").write_bytes(records.encode(claim).encode())
        (folder / "mark").rename(folder / _MARK)

    def collect(self) -> Iterator[Evidence]:
        for mark in list(self.folder.glob(f"*/{_MARK}")):
            claim = read_claim(mark)
            mark.unlink()
            yield Evidence(claim, mark.parent)


def _check(folder: Path, claim: Claim, progress: Progress) -> None:
    route = progress.route
    progress.route = "checking"
    try:
        check_evidence(certificate_in(folder, claim), progress)
    except Rejected as rejection:
        shutil.rmtree(folder)
        raise Damaged(f"the new evidence fails its check ({rejection})") from None
    progress.route = route
