"""What the benchmarks share: the reference levels, and timing whole processes."""

from __future__ import annotations

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# A folder with yardstick.py and levels/, which are not part of this repository.
SHARED = Path(
    os.environ.get("VIRUS_PLANNER_SHARED", Path(__file__).resolve().parents[2] / "shared")
)
PLANNER = str(Path(sys.executable).with_name("virus-planner"))
YARDSTICK = (sys.executable, str(SHARED / "yardstick.py"))


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float  # of the largest single process
    code: int
    output: str


def levels(*folders: str) -> list[Path]:
    found = [path for name in folders for path in (SHARED / "levels" / name).glob("*.txt")]
    if not found:
        sys.exit(f"no levels in {SHARED / 'levels'}; set VIRUS_PLANNER_SHARED")
    return sorted(found, key=lambda path: (path.parent, path.stem.zfill(9)))


def short(level: Path | str) -> str:
    return "/".join(Path(level).parts[-2:])


def expected(level: Path | str) -> tuple[str, int | None]:
    with (SHARED / "levels" / "expected.csv").open() as file:
        row = next(row for row in csv.DictReader(file) if row["level"] == short(level))
    return row["status"], int(row["turns"]) if row["turns"] else None


def timed(command: Iterable[str | Path]) -> Timing:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(command), stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = code = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Timing(seconds, cpu_seconds, usage.ru_maxrss / 1024, code, output.read())


def solve(paths: Sequence[Path], *flags: str) -> tuple[Timing, list[dict[str, Any]]]:
    """One call. A wrong answer ends the benchmark; "unknown" is left to the caller."""
    timing = timed([PLANNER, "solve", "--json", *flags, *paths])
    results = [json.loads(line) for line in timing.output.splitlines()]
    for path, result in zip(paths, results, strict=True):
        answer = result["status"], result["turns"]
        if result["error"] or (answer[0] != "unknown" and answer != expected(path)):
            sys.exit(f"{path}: wrong answer: {result}")
    return timing, results


def row(what: str, figure: str, target: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"| {what} | {figure} | {target} | {verdict} |", flush=True)
