"""Schedules, which choose the horizon that `deepening.py` asks about next."""

from collections.abc import Callable
from numbers import Integral
from typing import Annotated

from planner.methods.contract import Crash
from planner.puzzle.errors import InputError

# From the lower bound, and from the turns of the best plan if there is one, a horizon.
Schedule = Callable[[int, int | None], int]


def linear(lower_bound: int, upper_bound: int | None) -> int:
    return lower_bound


def doubling(lower_bound: int, upper_bound: int | None) -> int:
    """Double until a plan appears, then bisect."""
    ruled_out = lower_bound - 1
    if upper_bound is None:
        return max(1, 2 * ruled_out)
    return (ruled_out + upper_bound) // 2


SCHEDULES: dict[str, Schedule] = {"linear": linear, "doubling": doubling}
SCHEDULE_NAMES = f"{', '.join(SCHEDULES)}, or a .py file"

ScheduleName = Annotated[str | Schedule, f"the order of horizons: {SCHEDULE_NAMES}"]


def schedule_named(name: str | Schedule) -> Schedule:
    """The function of a schedule: one of ours, that in a user's file, or the function itself."""
    if callable(name):
        return name
    if name in SCHEDULES:
        return SCHEDULES[name]
    if not name.endswith(".py"):
        raise InputError(f"schedule is one of {SCHEDULE_NAMES}, not {name!r}")
    from planner.methods.plugins import Plugin

    plugin = Plugin(name, "schedule")
    if not callable(plugin.content):
        raise InputError("its `schedule` is not a function", source=name)
    schedule: Schedule = plugin.content
    return schedule


def next_horizon(schedule: Schedule, lower_bound: int, upper_bound: int | None) -> int:
    """The open horizon nearest to the schedule's choice, so that every answer is news."""
    chosen: object = schedule(lower_bound, upper_bound)
    if not isinstance(chosen, Integral):
        raise Crash(f"the schedule has returned {chosen!r}, which is no whole number")
    horizon = max(int(chosen), lower_bound)
    return horizon if upper_bound is None else min(horizon, upper_bound - 1)
