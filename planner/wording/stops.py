"""Every reason for which a run or a check can end without its answer."""

from enum import StrEnum

from planner.wording.phrases import counted


class Stop(StrEnum):
    """The values of the field `stopped`. Only a user's own method can add another."""

    # Of any task.
    TIMEOUT = "timeout"
    MEMORY = "memory"
    INTERRUPTED = "interrupted"
    CRASH = "crash"
    # Of a method.
    GAP = "gap"
    INVALID = "invalid"
    POSITIONS = "positions"
    STALLED = "stalled"
    FIRST_PLAN = "first plan"
    SOLVER_GAVE_UP = "the solver gave up"
    GAVE_UP = "gave up"
    # Of proving and verifying.
    UNSUPPORTED = "unsupported"
    UNREADABLE = "unreadable"
    UNPROVED = "unproved"


OUT_OF_RESOURCES = (Stop.TIMEOUT, Stop.MEMORY)

_IN_WORDS: dict[str | None, str] = {
    Stop.TIMEOUT: "the time limit came first",
    Stop.MEMORY: "the memory limit came first",
    Stop.POSITIONS: "the position limit came first",
    Stop.GAP: "stopped within the gap",
    Stop.STALLED: "the method stopped making progress",
}


def stop_in_words(stopped: str | None) -> str:
    return _IN_WORDS.get(stopped, str(stopped))


def why_unknown(stopped: str | None, lower_bound: int = 0, upper_bound: int | None = None) -> str:
    words = f"unknown: {stop_in_words(stopped)}"
    if upper_bound is not None:
        return f"{words}; {between(lower_bound, upper_bound)}"
    return f"{words}; {at_least(lower_bound)}" if lower_bound else words


def between(lower_bound: int | None, upper_bound: int | None) -> str:
    return f"a shortest plan has {lower_bound} to {upper_bound} turns"


def at_least(turns: int) -> str:
    return f"any plan needs at least {counted(turns, 'turn')}"
