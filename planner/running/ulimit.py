"""The limit on CPU time that a shell or a batch system may have set for each process."""

from __future__ import annotations

import signal
from contextlib import suppress
from math import inf

# The system sends this signal at the soft limit, and kills a process at the hard one.
OUT_OF_TIME: int | None = getattr(signal, "SIGXCPU", None)

# The system charges whole clock ticks, so on a busy machine our own reading may be lower.
_LEAST_SHARE = 0.75
_MOST_SECONDS_SHORT = 1.0


def system_cpu_limit() -> float:
    """The limit in seconds, which is infinite if there is none."""
    with suppress(ImportError):  # Windows has none
        import resource

        soft, _hard = resource.getrlimit(resource.RLIMIT_CPU)
        if soft != resource.RLIM_INFINITY:
            return soft
    return inf


def explains_death(exit_code: int, cpu_seconds: float) -> bool:
    """Whether that limit has ended a process that left no word."""
    return -exit_code == OUT_OF_TIME or cpu_seconds >= _LEAST_SHARE * system_cpu_limit()


def explains_exception(cpu_seconds: float) -> bool:
    """Whether it has ended a solver that the process started. Any earlier fault is a real one."""
    limit = system_cpu_limit()
    return cpu_seconds >= max(_LEAST_SHARE * limit, limit - _MOST_SECONDS_SHORT)
