"""Timing whole processes, with every known answer checked."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from planner.formats.levels.expected import KnownAnswers

PLANNER = str(Path(sys.executable).with_name("virus-planner"))
LIMITS = ("--jobs=1", "--memory=1G")


class Timing(NamedTuple):
    seconds: float
    peak_mib: float  # of the largest single process
    code: int
    output: str


def timed(command: Iterable[str | Path]) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(command), stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Timing(seconds, usage.ru_maxrss / 1024, process.returncode, output.read())


def succeeded(command: Sequence[str | Path]) -> Timing:
    timing = timed(command)
    if timing.code:
        sys.exit(f"exit code {timing.code} from {' '.join(map(str, command[:6]))}")
    return timing


def solve(
    levels: Path, method: str, timeout: float = 60, flags: Sequence[str] = ()
) -> tuple[Timing, list[dict[str, Any]]]:
    """On one core, in 1 GiB. A wrong answer ends the benchmark; "unknown" is left to the caller."""
    usual = ["--json", *LIMITS, f"--timeout={timeout}", f"--method={method}"]
    timing = timed([PLANNER, "solve", *usual, *flags, levels])
    known = KnownAnswers()
    results = [json.loads(line) for line in timing.output.splitlines()]
    for result in results:
        answer = result["status"] != "unknown" and known[result["level"]]
        if result["error"] or (answer and answer.turns != result["turns"]):
            sys.exit(f"wrong answer: {result}")
    return timing, results
