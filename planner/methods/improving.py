"""When a method that only looks for shorter plans should end."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from planner.methods.contract import Answer, Status
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.puzzle.level import Level
from planner.wording.stops import Stop

Clock = Callable[[Mapping[str, float]], float]  # the work so far, from the counters

# A level's size is its molecules squared, times its cells. A smaller one gets less patience.
# Tuned on the booklet and the loose, crowded and pairs sets, against the full patience.
FULL_SIZE = 9000  # that of a dense board of side 8
FULL_SIZE_FOR_A_FIRST_PLAN = 900  # that of the board game's fuller levels


def until_stalled(
    work: Pausable[None], level: Level, progress: Progress, clock: Clock, most_patience: float
) -> Answer:
    """Go on until some amount of work has brought no shorter plan, or something else stops it."""
    if progress.exceeds(level):
        return Answer(Status.EXCEEDS_MAX_TURNS)
    size = len(level.molecules) ** 2 * len(level.open_cells)
    patience = most_patience * size / FULL_SIZE_FOR_A_FIRST_PLAN
    best = progress.upper_bound
    last_gain = 0.0
    for _ in work:
        now = clock(progress.counts)
        if progress.upper_bound != best:
            best = progress.upper_bound
            last_gain = now
            # Where a plan has been long in coming, so may the next one be.
            patience = max(most_patience * size / FULL_SIZE, 2 * now)
        if now - last_gain > min(patience, most_patience) and not progress.will_be_stopped:
            break
    return Answer(Status.UNKNOWN, limit=Stop.STALLED)
