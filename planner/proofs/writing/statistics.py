"""What the tasks of one level have cost, and the result that says so."""

from __future__ import annotations

import time
from collections import defaultdict
from math import inf

from planner.methods.contract import Status
from planner.methods.progress import Progress
from planner.proofs.writing.bounds import CertifiedBounds
from planner.proofs.writing.loops import Halted
from planner.running.tasks import Outcome
from planner.solving.batch import log_route_times
from planner.solving.result import Result


class Statistics:
    """The level's time limit runs from their opening."""

    def __init__(self, name: str, timeout: float | None) -> None:
        self.name = name
        self.timeout = timeout or inf
        self.progress = Progress(lambda now: now.log_events(name))  # with the certified bound
        self._began = time.perf_counter()
        self._cpu_seconds = self._peak_mib = 0.0
        self._route_seconds: dict[str | None, float] = defaultdict(float)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def seconds_left(self) -> float:
        return self.timeout - self.seconds

    def show(self, bounds: CertifiedBounds) -> None:
        self.progress.best_plan = bounds.plan
        self.progress.route = f"the evidence ({bounds.claim.kind})"
        if bounds.lower < inf:
            self.progress.rule_out(int(bounds.lower) - 1)

    def charge(self, outcome: Outcome) -> None:
        self._cpu_seconds += outcome.cpu_seconds
        self._peak_mib = max(self._peak_mib, outcome.peak_mib)
        self.progress.count(**outcome.progress.counts)
        for route, seconds in outcome.progress.route_seconds.items():
            self._route_seconds[route or "prove"] += seconds

    def result(self, bounds: CertifiedBounds, halted: Halted) -> Result:
        if self._route_seconds:
            log_route_times(self.name, self._route_seconds, "prove")
        claim = bounds.claim
        is_settled = bounds.lower == bounds.upper
        status = Status.UNKNOWN
        if is_settled:
            status = Status.UNSOLVABLE if bounds.plan is None else Status.OPTIMAL
        return Result(
            status,
            "prove",
            plan=bounds.plan if is_settled else None,
            lower_bound=claim.lower_bound,
            route=bounds.published.kind if bounds.published else None,
            stopped=None if is_settled else halted.why.value,
            error=None if is_settled or halted.error is None else str(halted.error),
            seconds=round(self.seconds, 4),
            cpu_seconds=round(self._cpu_seconds, 4),
            peak_memory_mib=round(self._peak_mib, 1),
            counts=self.progress.counts,
            horizons=tuple(self.progress.horizons),
            best_plan=bounds.plan,
            lower_bound_from=None if claim.kind == "none" else claim.kind,
            upper_bound_from=bounds.plan_from,
            reason=bounds.why_unsolvable() if status is Status.UNSOLVABLE else None,
        )
