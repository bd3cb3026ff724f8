"""A study's folder: study.json says what is wanted, and runs.jsonl grows as runs finish."""

from __future__ import annotations

from bisect import bisect_right
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from planner.formats import records
from planner.formats.expected import Known
from planner.formats.text import Source
from planner.methods.contract import Attempt, Bounds
from planner.outputs.folders import require_absent, writing_in
from planner.outputs.output import Output, Tell
from planner.outputs.receipts import Receipts
from planner.running.log import Log
from planner.running.machine import Machine
from planner.solving.result import Findings
from planner.wording.stops import Stop

REPORT_FILES = (
    *("results.csv", "horizons.csv", "bounds.csv", "pairs.csv"),
    *("report.html", "summary.md", "summary.tex"),
)
DERIVED = (*REPORT_FILES, "plots")


class StudiedLevel(Struct):
    name: str
    cells: int
    level: dict[str, Any]  # in the JSON format
    expected: Known | None = None


class StudyDesign(Struct):
    FORMAT: ClassVar[str] = "virus-planner-study"
    NEWEST: ClassVar[int] = 1

    methods: list[str]
    timeout: float
    levels: list[StudiedLevel]
    runs: list[str]  # their keys
    memory_mib: int | float | None
    repeat: int
    seed: int
    jobs: int | None
    machine: Machine
    cpu_limit: float | None = None
    labels: dict[str, str] = {}  # for the methods that the user has given one
    # The level and the method of each run that was stored under other names, by its key.
    renamed: dict[str, tuple[str, str]] = {}


@dataclass(frozen=True, kw_only=True)
class Run(Findings[str]):
    FORMAT: ClassVar[str] = "virus-planner-run"
    NEWEST: ClassVar[int] = 1

    key: str
    level: str
    options: dict[str, Any]  # as they were in effect
    timeout: float | None
    memory_mib: int | float | None
    seed: int
    repeat: int
    machine: Machine
    attempts: tuple[Attempt, ...] = ()
    cpu_limit: float | None = None
    bounds: tuple[Bounds, ...] = ()
    disturbed: str | None = None  # starved or suspended
    # Releases up to 0.3.0 lack these three.
    work: str | None = None  # a digest of all that has run, without the limits and the names
    code: str | None = None  # and one of the method's code alone
    polished_turns: int | None = None  # of the best plan, without its needless moves

    @property
    def was_stopped_by_the_system(self) -> bool:
        """Whether it timed out before the study's own limits, as under a lower `ulimit -t`."""
        had_cpu_time_left = self.cpu_seconds < (self.cpu_limit or inf)
        had_wall_time_left = self.seconds < (self.timeout or inf)
        return self.stopped == Stop.TIMEOUT and had_cpu_time_left and had_wall_time_left

    def decided(self) -> list[Attempt]:
        """Each horizon, the satisfiable one included. Release 0.1.0 stored only their times."""
        found = list(self.attempts) or [Attempt(t, False, when, {}) for t, when in self.horizons]
        if self.turns is not None and not any(attempt.has_plan for attempt in found):
            seconds = max([self.seconds, *[attempt.seconds for attempt in found]])
            found.append(Attempt(self.turns, True, seconds, self.counts))
        return found

    def cpu_by(self, seconds: float) -> float:
        """The CPU time when so much wall time had passed, for the moment of an attempt."""
        if not self.bounds:  # earlier releases stored only the total
            return self.cpu_seconds * min(1, seconds / (self.seconds or 1))
        if seconds >= self.seconds:
            return max(self.cpu_seconds, self.bounds[-1].cpu_seconds)
        passed = bisect_right(self.bounds, seconds, key=lambda each: each.seconds)
        return self.bounds[passed - 1].cpu_seconds if passed else 0.0

    def history(self) -> list[Bounds]:
        """The interval whenever it changed, and at the end."""
        if self.lower_bound is None:  # "unsolvable" is no number of turns
            return list(self.bounds)
        end = Bounds(self.seconds, self.cpu_by(self.seconds), self.lower_bound, self.upper_bound)
        return [*self.bounds, end]


class Study(NamedTuple):
    design: StudyDesign
    runs: list[Run]  # the finished ones that the design asks for, in their order


def load_study(folder: Path) -> Study:
    design = records.load(folder / "study.json", StudyDesign)
    finished = Log(folder / "runs.jsonl", Run).records
    for key, (level, method) in design.renamed.items():
        if key in finished:
            finished[key] = replace(finished[key], level=level, method=method)
    return Study(design, [finished[key] for key in design.runs if key in finished])


def study_folder(out: Source, tell: Tell) -> AbstractContextManager[Output]:
    """Take a study's folder, or one that has none of a study's files."""
    return writing_in(out, Receipts.inside, tell, _require_study_or_free)


def _require_study_or_free(output: Output) -> None:
    if (output.folder / "study.json").exists():
        records.load(output.folder / "study.json", StudyDesign)
    else:
        cause = "it is not part of a study, and would be overwritten; choose another folder"
        require_absent(output.folder, DERIVED, cause)
