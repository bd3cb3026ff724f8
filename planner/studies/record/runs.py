"""runs.jsonl: a line for each run that has ended."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf
from typing import Any, ClassVar

from planner.formats.plans import parse_plan
from planner.methods.contract import Status
from planner.methods.progress import Attempt, Bounds
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.puzzle.rules import require_win
from planner.running.machine import Machine
from planner.running.tasks import is_cut_short
from planner.solving.result import ResultFields
from planner.wording.stops import Stop

NO_ROUTE = "other"  # the name for the time before and between a method's routes


@dataclass(frozen=True, kw_only=True)
class Run(ResultFields[str]):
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
    polished_turns: int | None = None  # of the best plan, without its needless moves
    started: str | None = None  # in UTC
    sources: tuple[str, ...] = ()  # the copies of the user's files, below the study's folder
    last_horizon: int | None = None  # the last one begun, if the method says
    route_seconds: dict[str, float] = field(default_factory=dict)  # in wall time

    def inconsistency(self) -> str | None:
        """What no run can have ended with, as after an edit."""
        for name in ("seconds", "cpu_seconds", "peak_memory_mib"):
            if not 0 <= getattr(self, name) < inf:
                return f"{name} is {getattr(self, name)}, which no run can have taken"
        lower = inf if self.lower_bound is None else self.lower_bound
        upper = inf if self.upper_bound is None else self.upper_bound
        if self.status is Status.OPTIMAL:
            fits_its_status = self.turns == lower == upper
        elif self.status is Status.UNSOLVABLE:
            fits_its_status = lower == inf
        else:
            fits_its_status = self.plan is None and lower < inf
        if not fits_its_status or not 0 <= lower <= upper:
            return f"the status {self.status} does not fit its plan and its lower bound"
        return None

    @property
    def was_cut_short(self) -> bool:
        """Whether it timed out for a cause that is no fault of the method, and may be repeated."""
        has_waited = is_cut_short(self.stopped, self.disturbed, self.cpu_seconds, self.cpu_limit)
        return has_waited or self.was_stopped_by_the_system

    @property
    def was_stopped_by_the_system(self) -> bool:
        """Whether it timed out before the study's own limits, as under a lower `ulimit -t`."""
        had_cpu_time_left = self.cpu_seconds < (self.cpu_limit or inf)
        had_wall_time_left = self.seconds < (self.timeout or inf)
        return self.stopped == Stop.TIMEOUT and had_cpu_time_left and had_wall_time_left

    @property
    def open_horizon(self) -> int | None:
        """The horizon at which a run without an answer was stopped, if that is known."""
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
        """The CPU time of each route.

        The routes take turns on one core, so they share CPU time as they do wall time.
        """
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


@lru_cache(maxsize=1024)  # repeats have the same plan
def is_winning(level: Level, plan: tuple[str, ...] | None) -> bool:
    """Whether a stored plan wins, if there is one."""
    try:
        if plan is not None:
            require_win(level, parse_plan("\n".join(plan)) if plan else ())
    except InputError:
        return False
    return True
