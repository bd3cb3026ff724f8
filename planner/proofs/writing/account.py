"""What the jobs of one level have cost, and the result that says so."""

from __future__ import annotations

import time
from collections import defaultdict
from math import inf
from operator import add

from planner.methods.contract import Answer, Progress, Status
from planner.proofs.writing.jobs import ProofJob
from planner.proofs.writing.standing import Standing
from planner.running.tasks import Outcome
from planner.solving.batch import log_route_times
from planner.solving.result import Result
from planner.wording.stops import Stop

MAXIMUM = "most_"  # how the name of a counter begins if it is no sum


class Account:
    """The level's time limit runs from its opening."""

    def __init__(self, name: str, timeout: float | None) -> None:
        self.name = name
        self.progress = Progress(lambda now: now.log_events(name))  # with the certified bound
        self._began = time.perf_counter()
        self._timeout = timeout or inf
        self._cpu_seconds = self._peak_mib = 0.0
        self._route_seconds: dict[str | None, float] = defaultdict(float)
        self._reason: str | None = None

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def seconds_left(self) -> float:
        return self._timeout - self.seconds

    def note_bound(self, lower: float, kind: str) -> None:
        self.progress.route = f"the evidence ({kind})"
        if lower < inf:
            self.progress.rule_out(int(lower) - 1)

    def charge(self, job: ProofJob, outcome: Outcome) -> None:
        self._cpu_seconds += outcome.cpu_seconds
        self._peak_mib = max(self._peak_mib, outcome.peak_mib)
        totals = self.progress.counts
        for name, amount in outcome.progress.counts.items():
            combine = max if name.startswith(MAXIMUM) else add
            totals[name] = combine(totals.get(name, 0), amount)
        for route, seconds in outcome.progress.route_seconds.items():
            self._route_seconds[route or job.name] += seconds
        if isinstance(outcome.value, Answer):
            self._reason = outcome.value.reason or self._reason

    def result(self, standing: Standing, stopped: Stop | None, error: object) -> Result:
        if self._route_seconds:
            log_route_times(self.name, self._route_seconds, "prove")
        claim = standing.claim
        status = Status.UNKNOWN
        if standing.is_settled:
            status = Status.UNSOLVABLE if standing.plan is None else Status.OPTIMAL
        return Result(
            status,
            "prove",
            plan=standing.plan if standing.is_settled else None,
            lower_bound=claim.lower_bound,
            route=standing.published.kind if standing.published else None,
            stopped=None if standing.is_settled or stopped is None else stopped.value,
            error=None if standing.is_settled or error is None else str(error),
            seconds=round(self.seconds, 4),
            cpu_seconds=round(self._cpu_seconds, 4),
            peak_memory_mib=round(self._peak_mib, 1),
            counts=self.progress.counts,
            horizons=tuple(self.progress.horizons),
            best_plan=standing.plan,
            lower_bound_from=None if claim.kind == "none" else claim.kind,
            upper_bound_from=standing.plan_from,
            reason=self._reason if status is Status.UNSOLVABLE else None,
        )
