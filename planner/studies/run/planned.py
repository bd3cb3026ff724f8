"""One run of a study: its key, its task, and its record."""

from __future__ import annotations

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from planner.formats.levels import format_level
from planner.methods.contract import Answer
from planner.methods.declaration import Value
from planner.methods.explicit.grid import Grid
from planner.methods.progress import Progress
from planner.puzzle.level import Level
from planner.running.tasks import Outcome, Task
from planner.solving.judging import judge
from planner.solving.monitor import RunOptions, replayed
from planner.solving.polish import without_needless_moves
from planner.solving.table import Method
from planner.studies.record.design import Design
from planner.studies.record.runs import NO_ROUTE, Run
from planner.studies.run.methods import StudiedMethod

# A study measures the method, and not our polisher.
_RUN_OPTIONS = RunOptions(polish=False, timed=True)


class PlannedRun(NamedTuple):
    key: str
    level_name: str
    level: Level
    studied: StudiedMethod
    repeat: int
    own_seed: dict[str, Value]  # the option `seed`, if each repeat has another
    in_effect: dict[str, Value]  # all the method's options, as they act on this level

    def task(self, seed: int, *, is_warmed_up: bool) -> Task:
        call = self.studied.call
        call = call._replace(settings=call.settings | self.own_seed, is_warmed_up=is_warmed_up)
        work = call.doing(partial(_perform, self.level, f"{seed} {self.repeat}"))
        return Task(f"{self.level_name}: {self.studied.name}", work)

    def record(self, outcome: Outcome, design: Design) -> Run:
        versions = self.studied.facts.versions
        recipe = self.studied.recipe
        result = judge(self.level, self.studied.name, outcome, versions)
        host = outcome.machine or design.machine
        findings: dict[str, Any] = vars(result) | result.plans_as_text()
        del findings["rests_on"]  # a study compares its methods with each other
        polished = result.plan
        if polished is None and result.best_plan is not None:
            shorter = without_needless_moves(Grid(self.level), result.best_plan)
            polished = replayed(self.level, shorter)
        started = datetime.now(UTC) - timedelta(seconds=outcome.seconds)
        return Run(
            **findings,
            key=self.key,
            level=self.level_name,
            options=self.in_effect,
            timeout=design.timeout,
            cpu_limit=design.cpu_limit,
            memory_mib=design.memory_mib,
            seed=design.seed,
            repeat=self.repeat,
            machine={**host, "versions": host["versions"] | versions},
            bounds=tuple(outcome.progress.history),
            disturbed=outcome.disturbed,
            polished_turns=None if polished is None else len(polished),
            started=started.isoformat(timespec="milliseconds"),  # it tells runs apart in a join
            sources=tuple(pin.place for pin in recipe.files.values() if pin.place),
            last_horizon=outcome.progress.horizon,
            route_seconds=_seconds_by_route(outcome.progress),
        )


def planned_runs(
    levels: dict[str, Level], methods: Iterable[StudiedMethod], repeats: int, vary_seed: bool
) -> Iterator[PlannedRun]:
    """Every run of a design.

    A key tells the level's content, the method's options and the repeat, but no name.
    """
    copies = Counter[str]()  # a study may have one level, or one method, under several names
    for (index, (name, level)), studied in product(enumerate(levels.items()), methods):
        recipe = studied.recipe
        options = studied.facts.options | recipe.options
        settings = {k: recipe.named.get(str(v), v) for k, v in {"": recipe.name, **options}.items()}
        work = json.dumps([format_level(level), settings], sort_keys=True)
        copies[work] += 1
        first_seed = options.get("seed")
        for repeat in range(1, repeats + 1):
            own_seed: dict[str, Value] = {}
            if vary_seed and isinstance(first_seed, int):
                own_seed["seed"] = first_seed + repeat
            key = hashlib.sha256(f"{work} {copies[work]} {repeat}".encode()).hexdigest()[:24]
            in_effect = options | studied.facts.effects[index] | own_seed
            yield PlannedRun(key, name, level, studied, repeat, own_seed, in_effect)


def _perform(level: Level, seed: str, method: Method, progress: Progress) -> Answer:
    random.seed(seed)  # for methods that use the random module
    return method.run(level, progress, _RUN_OPTIONS)


def _seconds_by_route(progress: Progress) -> dict[str, float]:
    """The time of each route. It is empty for a method that names none."""
    booked = progress.route_seconds
    if not any(booked):
        return {}
    return {str(route or NO_ROUTE): round(seconds, 6) for route, seconds in booked.items()}
