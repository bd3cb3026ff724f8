"""A *job* is a task that works on a certificate. It hands in evidence through an *inbox* folder."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from planner.formats import records
from planner.proofs.trusted.claim import Claim, read_claim
from planner.running.tasks import Outcome, Work

_MARK = "evidence.json"  # not claim.json, or what a kill leaves would look like a certificate


class Job(NamedTuple):
    name: str  # for the log, as a route
    work: Work
    on_end: Callable[[Outcome], None]
    seconds: float = inf  # after which it has had its turn
    is_side: bool = False  # whether it only looks for plans


class OneJob:
    """A line of work that cannot be divided."""

    travels = False  # it needs the inbox, which only this machine has

    def __init__(self, job: Job) -> None:
        self._job = job
        self.has_work = True

    def next_job(self, places: int, seconds_left: float) -> Job:
        self.has_work = False
        return self._job


class Evidence(NamedTuple):
    """For a lower bound. The plan, and with it the upper bound, is added when it is published."""

    claim: Claim
    folder: Path


class Inbox(NamedTuple):
    folder: Path

    def new_folder(self) -> Path:
        (new := self.folder / uuid4().hex).mkdir()
        return new

    def hand_in(self, folder: Path, claim: Claim) -> None:
        (folder / "mark").write_bytes(records.encode(claim).encode())
        (folder / "mark").rename(folder / _MARK)

    def collect(self) -> Iterator[Evidence]:
        for mark in list(self.folder.glob(f"*/{_MARK}")):
            claim = read_claim(mark)
            mark.unlink()
            yield Evidence(claim, mark.parent)
