"""Finding the fewest turns with anything that answers "is there a plan within T turns?".

T is called the *horizon*. Each "no" raises the lower bound, each "yes" brings a plan, and the plan
is shortest once the two meet. A *schedule* chooses the horizon to ask about next.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from planner.methods.contract import Answer, Status
from planner.methods.progress import Progress
from planner.methods.schedules import Schedule, linear, next_horizon
from planner.puzzle.level import Level, Plan
from planner.wording.phrases import counted

SUSPICIOUS_HORIZON = 1000


class Deepening:
    """Hands out the horizons to try, and keeps the bounds that their answers give."""

    def __init__(
        self,
        level: Level,
        progress: Progress,
        schedule: Schedule = linear,
        *,
        route: str | None = None,
        alone: bool = True,  # whether no other route could show that there is no plan
    ) -> None:
        self.progress = progress
        self._level = level
        self._schedule = schedule
        self._route = route
        self._owes_a_remark = alone
        self._best: Plan | None = None
        self._seconds = self._conflicts = 0.0  # of the horizon at work

    def horizons(self) -> Iterator[int]:
        """Yield one open horizon after another. The caller has to `record` the answer to each."""
        progress = self.progress
        progress.route = self._route
        while not self._is_optimal() and not progress.exceeds(self._level):
            self._remark_if_suspicious()
            upper_bound = None if self._best is None else len(self._best)
            horizon = next_horizon(self._schedule, progress.lower_bound, upper_bound)
            if self._level.max_turns is not None:
                horizon = min(horizon, self._level.max_turns)
            progress.begin(horizon)
            self._seconds = self._conflicts = 0
            self._resume_clocks()
            yield horizon

    def record(self, horizon: int, plan: Plan | None) -> None:
        """Note a plan within the horizon, or None if there is none."""
        progress = self.progress
        self._stop_clocks()
        self._log(horizon, "refuted" if plan is None else "has a plan")
        if plan is None:
            progress.rule_out(horizon)
            return
        progress.found_within(horizon)
        is_shortest = len(plan) <= progress.lower_bound
        self._best = plan if is_shortest else progress.found(plan)

    def answer(self) -> Answer:
        """The conclusion, once there are no more horizons."""
        if self._best is not None and self._is_optimal():
            return Answer.optimal(self._best, self._route)
        return Answer(Status.EXCEEDS_MAX_TURNS, route=self._route)

    def run(self, plan_within: Callable[[int], Plan | None]) -> Answer:
        """Ask about each horizon in turn."""
        for horizon in self.horizons():
            self.record(horizon, plan_within(horizon))
        return self.answer()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep what other routes do meanwhile out of this horizon's time and conflicts."""
        self._stop_clocks()
        yield
        self._resume_clocks()

    def _is_optimal(self) -> bool:
        return self._best is not None and len(self._best) <= self.progress.lower_bound

    def _remark_if_suspicious(self) -> None:
        is_far = self._best is None and self.progress.lower_bound >= SUSPICIOUS_HORIZON
        if is_far and self._owes_a_remark:
            self._owes_a_remark = False
            self.progress.remark(
                f"horizon {SUSPICIOUS_HORIZON:,} reached; this method cannot conclude "
                '"unsolvable", as sat and search can, and goes on until a limit stops it'
            )

    def _resume_clocks(self) -> None:
        self._resumed_at = time.perf_counter()
        self._conflicts_before = self.progress.counts.get("conflicts", 0)

    def _stop_clocks(self) -> None:
        self._seconds += time.perf_counter() - self._resumed_at
        self._conflicts += self.progress.counts.get("conflicts", 0) - self._conflicts_before

    def _log(self, horizon: int, finding: str) -> None:
        progress = self.progress
        conflicts = self._conflicts if "conflicts" in progress.counts else None
        progress.log(
            horizon_words(horizon, finding, progress.formula_size, conflicts, self._seconds)
        )


def horizon_words(
    horizon: int,
    finding: str,
    size: tuple[int, int] | None,
    conflicts: float | None,
    seconds: float,
) -> str:
    """A line of the log, such as "horizon 7 refuted: 912 variables, 8,413 clauses, 0.01 s"."""
    facts = [] if size is None else list(map(counted, size, ("variable", "clause")))
    if conflicts is not None:
        facts.append(counted(int(conflicts), "conflict"))
    facts.append(f"{seconds:.2f} s")
    return f"horizon {horizon} {finding}: {', '.join(facts)}"
