"""The records in a study's folder: study.json says what is wanted, and runs.jsonl has the runs."""

from __future__ import annotations

import json
from bisect import bisect_right
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from math import inf
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from planner.formats import records
from planner.formats.expected import Known
from planner.formats.levels import format_level, parse_level
from planner.formats.text import Source
from planner.methods.contract import Attempt, Bounds
from planner.outputs.folders import require_absent, writing_in
from planner.outputs.output import Output, Tell
from planner.outputs.receipts import Receipts
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.machine import Machine
from planner.solving.result import Findings
from planner.studies.conditions import Conditions, Hardware, RunLimits
from planner.studies.recipes import Recipe
from planner.wording.stops import Stop

REPORT_FILES = (
    *("results.csv", "horizons.csv", "bounds.csv", "routes.csv", "pairs.csv"),
    *("report.html", "summary.md", "summary.tex"),
)
DERIVED = (*REPORT_FILES, "plots")
NO_ROUTE = "other"  # the name for the time before and between a method's routes


class StudiedLevel(Struct):
    name: str
    cells: int
    level: dict[str, Any]  # in the JSON format
    expected: Known | None = None

    @classmethod
    def of(cls, name: str, level: Level, expected: Known | None) -> StudiedLevel:
        return cls(name, len(level.board.cells) - 1, json.loads(format_level(level)), expected)

    def loaded(self) -> Level:
        try:
            return parse_level(json.dumps(self.level))
        except InputError as error:
            raise InputError(f"the level {self.name}: {error.cause}", source="study.json") from None


class StudyDesign(Struct):
    FORMAT: ClassVar[str] = "virus-planner-study"
    NEWEST: ClassVar[int] = 2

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
    # Version 1 lacks the rest.
    vary_seed: bool = False
    commands: list[str] = []  # as they were typed; several, in a study that joins others
    recipes: dict[str, Recipe] = {}  # by method
    other_limits: dict[str, RunLimits] = {}  # in a joined study, by the key of the run
    earlier: list[StudyDesign] = []  # of the commands before this one in the folder, oldest first

    @property
    def run_limits(self) -> RunLimits:
        return RunLimits(self.timeout, self.cpu_limit, self.memory_mib)

    def conditions_of(self, run: Run) -> Conditions:
        """With the limits that it stands for, which are not its own if it was reused."""
        return Conditions(Hardware.of(run.machine), self.other_limits.get(run.key, self.run_limits))

    def label_of(self, method: str) -> str:
        return self.labels.get(method, method)

    def recipe_of(self, method: str) -> Recipe:
        return self.recipes.get(method) or Recipe.named(method)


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
    # Releases up to 0.3.0 lack the rest.
    work: str | None = None  # a digest of all that has run, without the limits and the names
    code: str | None = None  # and one of the method's code alone
    polished_turns: int | None = None  # of the best plan, without its needless moves
    started: str | None = None  # in UTC
    sources: tuple[str, ...] = ()  # the copies of the user's files, below the study's folder
    last_horizon: int | None = None  # the last one begun, if the method says
    route_seconds: dict[str, float] = field(default_factory=dict)  # in wall time

    @property
    def was_stopped_by_the_system(self) -> bool:
        """Whether it timed out before the study's own limits, as under a lower `ulimit -t`."""
        had_cpu_time_left = self.cpu_seconds < (self.cpu_limit or inf)
        had_wall_time_left = self.seconds < (self.timeout or inf)
        return self.stopped == Stop.TIMEOUT and had_cpu_time_left and had_wall_time_left

    @property
    def open_horizon(self) -> int | None:
        """For a run without an answer, the one at which it was stopped, if that is known."""
        lower_bound = self.lower_bound or 0
        if self.last_horizon is None:
            is_in_order = self.options.get("schedule", "linear") == "linear"
            return lower_bound if is_in_order else None
        is_open = lower_bound <= self.last_horizon < (self.upper_bound or inf)
        return self.last_horizon if is_open else lower_bound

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

    def cpu_by_route(self) -> dict[str, float]:
        """The routes take turns on one core, so they share CPU time as they do wall time."""
        total = sum(self.route_seconds.values()) or 1
        return {
            route: self.cpu_seconds * time / total for route, time in self.route_seconds.items()
        }

    def history(self) -> list[Bounds]:
        """The interval whenever it changed, and at the end."""
        if self.lower_bound is None:  # "unsolvable" is no number of turns
            return list(self.bounds)
        end = Bounds(self.seconds, self.cpu_by(self.seconds), self.lower_bound, self.upper_bound)
        return [*self.bounds, end]


class Study(NamedTuple):
    design: StudyDesign
    runs: list[Run]  # the finished ones that the design asks for, in their order


def study_folder(out: Source, tell: Tell) -> AbstractContextManager[Output]:
    """Take a study's folder, or one that has none of a study's files."""
    return writing_in(out, Receipts.inside, tell, _require_study_or_free)


def _require_study_or_free(output: Output) -> None:
    if (output.folder / "study.json").exists():
        records.load(output.folder / "study.json", StudyDesign)
    else:
        cause = "it is not part of a study, and would be overwritten; choose another folder"
        require_absent(output.folder, DERIVED, cause)
