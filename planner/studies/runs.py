"""One run of a study: what identifies it, its task, and its record."""

from __future__ import annotations

import hashlib
import json
import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any, NamedTuple

from planner.formats.levels import format_level
from planner.methods.contract import Answer, Progress
from planner.methods.declaration import Value
from planner.methods.explicit.grid import Grid
from planner.puzzle.level import Level, Plan
from planner.running.machine import Machine
from planner.running.tasks import Limits, Outcome, Task
from planner.solving.judging import judge
from planner.solving.polish import without_needless_moves
from planner.solving.table import Method
from planner.solving.umpire import Terms, replayed
from planner.studies.conditions import Hardware
from planner.studies.sources import digests_of
from planner.studies.store import NO_ROUTE, Run

_TERMS = Terms(polish=False, timed=True)  # a study measures the method, and not our polisher


class Job(NamedTuple):
    level_name: str
    level: Level
    method: Method
    in_effect: dict[str, Value]  # the method's options, as they act on this level
    code: str  # see sources.py
    limits: Limits
    hardware: Hardware | None  # None on a cluster, which chooses it
    seed: int
    repeat: int
    copy: int = 1  # where a study has one level, or one method, under several names

    def seeded(self, varied: bool) -> Job:
        """With another value of the method's option `seed` for each repeat."""
        first = self.method.options.get("seed")
        if not varied or not isinstance(first, int):
            return self
        seed: dict[str, Value] = {"seed": first + self.repeat}
        method = replace(self.method, options=self.method.options | seed)
        return self._replace(method=method, in_effect=self.in_effect | seed)

    @property
    def work(self) -> str:
        """A digest of all that it runs. No name or path is part of that, and no limit."""
        method = self.method
        paths = {*method.files, *method.programs}  # their content is in `code`
        name = None if method.name in paths else method.name
        options = {key: value for key, value in method.plain_options.items() if value not in paths}
        level = format_level(self.level)
        return _digest([level, name, options, self.code, self.seed, self.repeat, self.copy])

    @property
    def key(self) -> str:
        return _digest([self.work, self.limits, self.hardware])

    def task(self) -> Task:
        return Task(f"{self.level_name}: {self.method.label}", self._perform)

    def record(self, outcome: Outcome, here: Machine, sources: Iterable[str]) -> Run:
        result = judge(self.level, self.method.label, outcome, self.method.programs)
        host = outcome.machine or here
        findings: dict[str, Any] = vars(result) | result.plans_as_text()
        del findings["rests_on"]  # a study compares its methods with each other
        polished = result.plan
        if polished is None and result.best_plan is not None:
            polished = _polished(self.level, result.best_plan)
        started = datetime.now(UTC) - timedelta(seconds=outcome.seconds)
        return Run(
            **findings,
            key=self.key,
            work=self.work,
            code=self.code,
            level=self.level_name,
            options=self.in_effect,
            timeout=self.limits.seconds,
            cpu_limit=self.limits.cpu_seconds,
            memory_mib=self.limits.memory_mib,
            seed=self.seed,
            repeat=self.repeat,
            machine={**host, "versions": host["versions"] | self.method.programs},
            bounds=tuple(outcome.progress.history),
            disturbed=outcome.disturbed,
            polished_turns=None if polished is None else len(polished),
            started=started.isoformat(timespec="seconds"),
            sources=tuple(sources),
            last_horizon=outcome.progress.horizon,
            route_seconds=_seconds_by_route(outcome.progress),
        )

    def _perform(self, progress: Progress) -> Answer:
        random.seed(f"{self.seed} {self.repeat}")  # for methods that use the random module
        return self.method.run(self.level, progress, _TERMS)


def jobs_for(
    levels: dict[str, Level],
    methods: Collection[Method],
    limits: Limits,
    hardware: Hardware | None,
    seed: int,
    repeat: int,
    vary_seed: bool,
) -> Iterator[Job]:
    with_codes = list(zip(methods, digests_of(methods), strict=True))
    copies = Counter[str]()
    for (name, level), (method, code) in product(levels.items(), with_codes):
        in_effect = method.options_on(level)
        for number in range(1, repeat + 1):
            job = Job(name, level, method, in_effect, code, limits, hardware, seed, number)
            job = job.seeded(vary_seed)
            work = job.work
            copies[work] += 1
            yield job._replace(copy=copies[work])


def _seconds_by_route(progress: Progress) -> dict[str, float]:
    """Empty for a method that names no route."""
    booked = progress.route_seconds
    if not any(booked):
        return {}
    return {str(route or NO_ROUTE): round(seconds, 6) for route, seconds in booked.items()}


def _polished(level: Level, plan: Plan) -> Plan:
    return replayed(level, without_needless_moves(Grid(level), plan))


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]
