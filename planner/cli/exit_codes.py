"""The exit codes, which mean the same for every command."""

from __future__ import annotations

from enum import IntEnum

from planner import Result, Status
from planner.wording.stops import Stop


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    LIMIT = 3
    FAULT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def exit_code(result: Result) -> Exit:
    if result.error or result.cross_check == "disagreed":
        return Exit.FAULT
    if result.cross_check == "did not finish":
        return Exit.LIMIT
    if result.status is Status.OPTIMAL or result.stopped == Stop.GAP:
        return Exit.YES
    return Exit.LIMIT if result.status is Status.UNKNOWN else Exit.NO
