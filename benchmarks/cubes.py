"""Hard horizons on all cores:  python -m benchmarks.cubes OUT MINUTES

For so long, it certifies one more horizon at a time on the dense levels, always where the last was
cheapest. One solver then refutes a dear horizon again, without cubes, which takes extra time. It
does so at once, since the speed of a machine can drift within an hour.
OUT gets a certificate for each level, and needs a few GB for each hour.
"""

from __future__ import annotations

import csv
import shutil
import sys
from collections.abc import Iterator
from math import inf
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.suites import dense_sets
from benchmarks.targets import row
from planner import Result, Status, load_level, prove
from planner.formats.plans import parse_plan
from planner.proofs.writing.cubes import Splitting
from planner.proofs.writing.strategy import Strategy
from planner.puzzle.level import Plan

MOST_SECONDS = 900  # for one horizon
HARD = 30  # seconds of one solver


class Refuted(NamedTuple):
    """A horizon, whether it was split into cubes or not."""

    level: Path
    before: Path  # a copy of the certificate that lacked it
    result: Result
    proof_bytes: int

    @property
    def name(self) -> str:
        return f"{self.level.stem}, horizon {self.lower - 1}"

    @property
    def lower(self) -> int:
        return self.result.lower_bound or 0

    @property
    def cubes(self) -> str:
        counts = self.result.counts
        if "cubes" not in counts:
            return "not split"
        dearest = counts["most_cube_seconds"] / counts["cube_seconds"]
        return f"{counts['cubes']:.0f} cubes, the dearest {dearest:.0%}"


def _best_plan(level: Path) -> Plan | None:
    """The reference levels come with the best that any run has found."""
    table = level.with_name("best-known.csv")
    rows = csv.DictReader(table.read_text().splitlines()) if table.exists() else ()
    plans = (each["plan"] for each in rows if each["level"] == level.name)
    return next((parse_plan(plan.replace(";", "\n")) for plan in plans), None)


def _gap_after_one_more(result: Result) -> int:
    return (result.upper_bound or 0) - (result.lower_bound or 0) - 1


def narrow(levels: list[Path], out: Path, seconds_left: float) -> Iterator[Refuted]:
    last = {
        level: prove(level, out / level.stem, gap="any", plan=_best_plan(level)) for level in levels
    }
    costs = {level: 0.0 for level in levels if last[level].status is Status.UNKNOWN}
    while costs and seconds_left > 0:
        level = min(costs, key=costs.__getitem__)
        folder = out / level.stem
        before = out / "before" / f"{level.stem}-{last[level].lower_bound}"
        shutil.copytree(folder, before, dirs_exist_ok=True)
        gap = _gap_after_one_more(last[level])
        result = prove(level, folder, gap=gap, timeout=min(seconds_left, MOST_SECONDS))
        seconds_left -= result.seconds
        interval = f"{result.lower_bound} to {result.upper_bound}"
        row(level.stem, interval, f"{result.seconds:.0f} s", result.stopped or result.status)
        if result.lower_bound != last[level].lower_bound:  # and not just a shorter plan
            costs[level] = result.seconds
            if (proof := folder / "proof.lrat").exists():
                yield Refuted(level, before, result, proof.stat().st_size)
        if result.stopped != "gap":
            del costs[level]
        last[level] = result
    for level, result in last.items():
        row("in the end", level.stem, f"{result.lower_bound} to {result.upper_bound}")


def alone(horizon: Refuted) -> Result:
    """The same command with one solver and no budget, while the other cores are idle."""
    level = load_level(horizon.level)
    earlier = prove(level, horizon.before, gap="any")  # a copy is checked first, which is not timed
    with patch.object(Strategy, "splitting", return_value=Splitting(inf, 1, inf)):
        result = prove(level, horizon.before, gap=_gap_after_one_more(earlier), jobs=1)
    shutil.rmtree(horizon.before)
    return result


def main(out: Path, minutes: float) -> None:
    *_, folder = dense_sets(out / "levels").values()
    speedups = []
    cpu_ratios = []
    for horizon in narrow(sorted(folder.glob("*.json")), out, 60 * minutes):
        default = horizon.result
        if default.cpu_seconds < HARD:
            continue
        one = alone(horizon)
        row(
            horizon.name,
            f"one solver {one.seconds:.0f} s",
            f"all cores {default.seconds:.0f} s",
            f"{default.cpu_seconds:.0f} s of CPU",
            horizon.cubes,
            f"{horizon.proof_bytes / 1e6:.0f} MB",
            f"{default.peak_memory_mib:.0f} MiB of memory",
        )
        if one.seconds >= HARD and one.lower_bound == horizon.lower:
            speedups.append(one.seconds / default.seconds)
            cpu_ratios.append(default.cpu_seconds / one.cpu_seconds)
    if speedups:
        row(
            f"{len(speedups)} hard horizons",
            f"all cores are {geometric_mean(speedups):.2f}× as fast by the clock",
            f"and cost {geometric_mean(cpu_ratios):.2f}× one solver's CPU",
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python -m benchmarks.cubes OUT MINUTES")
    main(Path(sys.argv[1]), float(sys.argv[2]))
