"""The limit on CPU time that a shell or a batch system may have set for each process."""

from __future__ import annotations

import signal
from contextlib import suppress
from math import inf

# The system sends this signal at the soft limit, and kills a process at the hard one.
OUT_OF_TIME: int | None = getattr(signal, "SIGXCPU", None)

_SLACK = 0.1  # seconds; our readings of the time may lag behind the system's by so much


def system_cpu_limit() -> float:
    """In seconds."""
    with suppress(ImportError):  # Windows has none
        import resource

        soft, _hard = resource.getrlimit(resource.RLIMIT_CPU)
        if soft != resource.RLIM_INFINITY:
            return soft
    return inf


def has_run_out(exit_code: int, cpu_seconds: float) -> bool:
    """Whether that limit explains a crash, of a process itself or of a solver that it started."""
    return -exit_code == OUT_OF_TIME or cpu_seconds >= system_cpu_limit() - _SLACK
