"""What a process and its descendants are using right now."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from psutil import Process


class MeterReading(NamedTuple):
    cpu_seconds: float  # with that of the children that they have waited for
    own_cpu_seconds: dict[int, float]  # by process id
    resident_mib: float
    states: set[str]  # of their threads


class _Memory(NamedTuple):
    """The memory of one process, in bytes."""

    resident: int
    private: int
    share: int  # a page that n processes have counts as one n-th; 0 where that is not known


def read_tree(pid: int) -> MeterReading:
    import psutil  # loads slowly, and a short task is never read

    cpu_seconds = 0.0
    own = {}
    memories = []
    states: set[str] = set()
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        members = [head, *head.children(recursive=True)]
        for member in members:
            with suppress(psutil.Error), member.oneshot():
                times = member.cpu_times()
                own[member.pid] = times.user + times.system
                cpu_seconds += own[member.pid] + times.children_user + times.children_system
                memories.append(_memory_of(member, may_share=len(members) > 1))
                states |= _states_of(member)
    return MeterReading(cpu_seconds, own, _together(memories) / (1 << 20), states)


def _memory_of(process: Process, *, may_share: bool) -> _Memory:
    import psutil

    if may_share and psutil.POSIX:  # only a fork shares much, and telling how much takes time
        with suppress(psutil.AccessDenied):
            full = process.memory_full_info()
            return _Memory(full.rss, full.uss, getattr(full, "pss", 0))
    resident = process.memory_info().rss
    return _Memory(resident, resident, 0)


def _together(memories: list[_Memory]) -> int:
    """The memory of several processes, as the higher of two sums.

    Neither sum counts a page twice, and each misses some. So the higher is nearer the truth.
    """
    if not memories:
        return 0
    head, *descendants = memories
    by_owner = head.resident + sum(each.private for each in descendants)
    by_share = sum(each.share for each in memories)
    return max(by_owner, by_share)


def _states_of(process: Process) -> set[str]:
    """The states of a process's threads.

    Linux gives a process the state of its first thread, and each other thread an id like it.
    """
    import psutil

    states: set[str] = {process.status()}
    if psutil.LINUX and process.num_threads() > 1:
        for thread in process.threads():
            with suppress(psutil.Error):
                states.add(psutil.Process(thread.id).status())
    return states
