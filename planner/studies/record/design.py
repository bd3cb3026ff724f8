"""study.json: the levels, methods, limits, seed and repeats that make up one experiment."""

from __future__ import annotations

import json
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from planner.formats.levels import format_level, parse_level
from planner.formats.levels.expected import KnownAnswer
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.machine import Machine
from planner.studies.record.conditions import Conditions, Hardware, RunLimits
from planner.studies.record.recipes import Recipe
from planner.studies.record.runs import Run


class StudiedLevel(Struct):
    name: str
    cells: int
    level: dict[str, Any]  # in the JSON format
    expected: KnownAnswer | None = None

    @classmethod
    def of(cls, name: str, level: Level, expected: KnownAnswer | None) -> StudiedLevel:
        return cls(name, len(level.board.cells) - 1, json.loads(format_level(level)), expected)

    def loaded(self) -> Level:
        try:
            return parse_level(json.dumps(self.level))
        except InputError as error:
            raise InputError(f"the level {self.name}: {error.cause}", source="study.json") from None


class Design(Struct):
    FORMAT: ClassVar[str] = "virus-planner-study"
    NEWEST: ClassVar[int] = 3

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
    vary_seed: bool = False
    commands: list[str] = []  # as they were typed
    recipes: dict[str, Recipe] = {}  # by method
    # Only a study that joins others has these two.
    parts: dict[str, list[int]] = {}  # by method, the numbers of the studies that ran it
    other_limits: dict[str, RunLimits] = {}  # by the key of the run

    @property
    def run_limits(self) -> RunLimits:
        return RunLimits(self.timeout, self.cpu_limit, self.memory_mib)

    def conditions_of(self, run: Run) -> Conditions:
        return Conditions(Hardware.of(run.machine), self.other_limits.get(run.key, self.run_limits))

    def label_of(self, method: str) -> str:
        return self.labels.get(method, method)


class Study(NamedTuple):
    design: Design
    runs: list[Run]  # the finished ones, in the design's order
