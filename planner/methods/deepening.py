"""Finding the fewest turns with anything that answers "is there a plan within T turns?".

T is called the *horizon*. Each "no" raises the lower bound, each "yes" brings a plan, and the plan
is shortest once the two meet. A *schedule* chooses the horizon to ask about next.
"""

from __future__ import annotations

import time
from collections.abc import Callable

from planner.methods.contract import Answer, GaveUp, Pausable, Progress, Status
from planner.methods.schedules import Schedule, linear, next_horizon
from planner.puzzle.level import Level, Plan
from planner.wording.phrases import counted
from planner.wording.stops import Stop

PlanWithin = Callable[[int], Pausable[Plan | None]]

SUSPICIOUS_HORIZON = 1000


def deepen(
    plan_within: PlanWithin,
    level: Level,
    progress: Progress,
    schedule: Schedule = linear,
    *,
    route: str | None = None,
    alone: bool = True,
) -> Pausable[Answer]:
    """Unless it runs `alone`, other routes may raise the bound, or show that there is no plan."""
    best: Plan | None = None
    progress.route = route
    remarked = not alone
    while best is None or len(best) > progress.lower_bound:
        if progress.exceeds(level):
            return Answer(Status.EXCEEDS_MAX_TURNS, route=route)
        if best is None and progress.lower_bound >= SUSPICIOUS_HORIZON and not remarked:
            remarked = True
            progress.remark(
                f"horizon {SUSPICIOUS_HORIZON:,} reached; this method cannot conclude "
                '"unsolvable", as sat and search can, and goes on until a limit stops it'
            )
        upper_bound = None if best is None else len(best)
        horizon = next_horizon(schedule, progress.lower_bound, upper_bound)
        if level.max_turns is not None:
            horizon = min(horizon, level.max_turns)
        progress.begin(horizon)
        try:
            plan = yield from _logged(plan_within(horizon), horizon, progress)
        except GaveUp:
            return Answer(Status.UNKNOWN, limit=Stop.SOLVER_GAVE_UP)
        if plan is None:
            progress.rule_out(horizon)
            continue
        progress.found_within(horizon)
        is_shortest = len(plan) <= progress.lower_bound
        best = plan if is_shortest else progress.found(plan)
    return Answer.optimal(best, route)


def _logged(work: Pausable[Plan | None], horizon: int, progress: Progress) -> Pausable[Plan | None]:
    """Other routes work in its pauses, so only what happens between those is counted."""
    seconds = conflicts = 0.0
    while True:
        resumed_at = time.perf_counter()
        conflicts_before = progress.counts.get("conflicts", 0)
        try:
            next(work)
        except StopIteration as end:
            plan: Plan | None = end.value
            break
        finally:
            seconds += time.perf_counter() - resumed_at
            conflicts += progress.counts.get("conflicts", 0) - conflicts_before
        yield
    finding = "refuted" if plan is None else "has a plan"
    counted_conflicts = conflicts if "conflicts" in progress.counts else None
    progress.log(horizon_words(horizon, finding, progress.formula_size, counted_conflicts, seconds))
    return plan


def horizon_words(
    horizon: int,
    finding: str,
    size: tuple[int, int] | None,
    conflicts: float | None,
    seconds: float,
) -> str:
    facts = [] if size is None else list(map(counted, size, ("variable", "clause")))
    if conflicts is not None:
        facts.append(counted(int(conflicts), "conflict"))
    facts.append(f"{seconds:.2f} s")
    return f"horizon {horizon} {finding}: {', '.join(facts)}"
