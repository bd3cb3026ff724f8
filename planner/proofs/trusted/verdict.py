"""What checking has come to, in a line and in an exit code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from planner.proofs.trusted.check_layers import gap_between, interval_in_words
from planner.proofs.trusted.claim import Claim
from planner.puzzle.level import Level
from planner.wording.phrases import counted, printable
from planner.wording.stops import Stop


@dataclass(frozen=True)
class Verdict:
    """What checking a folder has come to. It is true only if the folder is verified."""

    folder: Path
    verified: bool
    reason: str  # what was checked, or why not
    stopped: Stop | None = None  # why it was not judged
    claim: Claim | None = None
    level: Level | None = None
    level_file: str | None = None
    parts: tuple["Verdict", ...] = ()  # of a bundle
    fingerprint: str | None = None  # of the level
    checked: tuple[Path, ...] = ()  # the files that a verified claim rests on
    unvouched: tuple[Path, ...] = ()  # the other files in the folder, of which nothing is known

    def __bool__(self) -> bool:
        return self.verified

    @property
    def lower_bound(self) -> int | None:
        """The fewest turns that it has not ruled out; None if it has ruled out all."""
        return self.claim.lower_bound if self.verified and self.claim else 0

    @property
    def upper_bound(self) -> int | None:
        """The turns of its plan."""
        return self.claim.upper_bound if self.verified and self.claim else None


class Severity(NamedTuple):
    rank: int  # the highest among several verdicts gives their exit code
    exit_code: int


_VERIFIED = Severity(0, exit_code=0)
_NOT_FINISHED = Severity(1, exit_code=3)
_REJECTED = Severity(3, exit_code=1)  # so that it cannot hide behind a level that was not checked
_BY_STOP = {
    Stop.UNSUPPORTED: Severity(2, exit_code=2),
    Stop.UNREADABLE: Severity(4, exit_code=2),
    Stop.CRASH: Severity(5, exit_code=4),
}


def severity(verdict: Verdict) -> Severity:
    if verdict.verified:
        return _VERIFIED
    if verdict.stopped is None:
        return _REJECTED
    return _BY_STOP.get(verdict.stopped, _NOT_FINISHED)


def exit_code_of(verdicts: Sequence[Verdict], gap: float) -> int:
    """The exit code for these verdicts.

    A true claim is no success while it leaves more than `gap` turns open.
    """
    least = _NOT_FINISHED if _left_open(verdicts, gap) else _VERIFIED
    return max(least, *map(severity, verdicts)).exit_code


def left_open_in_words(verdicts: Sequence[Verdict], gap: float) -> str | None:
    if not (count := _left_open(verdicts, gap)):
        return None
    return f"{counted(count, 'level')} not settled; --gap N or --gap any accepts an interval"


def _left_open(verdicts: Sequence[Verdict], gap: float) -> int:
    certificates: list[Verdict] = []
    for verdict in verdicts:
        certificates += verdict.parts or [verdict]  # only a bundle has parts
    verified = [each for each in certificates if each.verified]
    return sum(gap_between(each.lower_bound, each.upper_bound) > gap for each in verified)


def in_words(verdict: Verdict) -> str:
    if verdict.stopped == Stop.UNREADABLE:
        return printable(verdict.reason)
    if verdict.verified:
        return printable(f"{verdict.folder}: verified: {_established(verdict)} ({verdict.reason})")
    finding = "not checked" if verdict.stopped else "rejected"
    return printable(f"{verdict.folder}: {finding}: {verdict.reason}")


def unvouched_in_words(path: Path) -> str:
    return printable(f"{path}: not vouched for: nothing shows that it is true or unaltered")


def _established(verdict: Verdict) -> str:
    assert verdict.level and verdict.claim
    level = verdict.level
    turns = verdict.claim.turns
    subject = f"{verdict.level_file} [{counted(len(level.ids), 'molecule')}, {verdict.fingerprint}]"
    if verdict.lower_bound is None:
        return f"{subject} has no plan of any length"
    if turns is None:
        return f"{subject} {interval_in_words(verdict.lower_bound, verdict.upper_bound)}"
    over = level.max_turns is not None and turns > level.max_turns
    note = f", which is over its maxTurns of {level.max_turns}" if over else ""
    return f"{subject} is won in {counted(turns, 'turn')} and no fewer{note}"
