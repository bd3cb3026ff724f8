"""Hard horizons on all cores:  python -m benchmarks.cubes OUT MINUTES

For so long, it certifies one more horizon at a time on the dense levels, always where the last was
cheapest. Then one solver refutes the dear horizons without splitting them.
OUT gets a certificate for each level, and needs up to 20 MB for each second on two cores.
"""

from __future__ import annotations

import csv
import logging
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.suites import dense_sets
from benchmarks.targets import row
from planner import Result, Status, load_level, prove
from planner.encodings.flow import Group
from planner.formats.plans import parse_plan
from planner.proofs.trusted.claim import read_claim
from planner.proofs.trusted.inventory import CUBES
from planner.proofs.writing import lrat
from planner.proofs.writing.cubes import Horizon
from planner.proofs.writing.jobs import Inbox
from planner.puzzle.level import Plan
from planner.running.executor import Executor
from planner.running.tasks import Limits, Outcome, Task

MOST_SECONDS = 600  # for one horizon
HARD = 30  # CPU seconds of one solver
CORES = os.cpu_count() or 1


class RouteTimes(logging.Handler):
    """Those of the last run."""

    seconds: dict[str, float]

    def emit(self, record: logging.LogRecord) -> None:
        _, is_about_routes, times = record.getMessage().partition("time by route: ")
        if is_about_routes:
            self.seconds = {name: float(s) for name, s in re.findall(r"(\w+) ([\d.]+) s", times)}


class Refuted(NamedTuple):
    level: Path
    horizon: int
    result: Result
    routes: dict[str, float]
    groups: tuple[Group, ...]
    has_new_groups: bool  # then its cubes began again
    all_cpu_seconds: float  # also those of this process, which puts the certificate in place
    proof_bytes: int

    @property
    def name(self) -> str:
        return f"{self.level.stem}, horizon {self.horizon}"

    @property
    def cpu_seconds(self) -> float:
        return self.all_cpu_seconds - self.routes.get("beam", 0)

    def report(self) -> None:
        counts = self.result.counts
        row(
            self.name + (", begun again" if self.has_new_groups else ""),
            f"{self.result.seconds:.0f} s",
            f"{self.cpu_seconds:.0f} s of CPU",
            f"{self.all_cpu_seconds / (CORES * self.result.seconds):.0%} busy",
            f"dearest cube {counts['most_cube_seconds'] / counts['cube_seconds']:.1%}",
            f"{self.proof_bytes / 1e6:.0f} MB",
            ", ".join(f"{route} {seconds:.0f} s" for route, seconds in self.routes.items()),
        )


def _groups_in(folder: Path) -> tuple[Group, ...]:
    return read_claim(folder / "claim.json").groups


def _best_plan(level: Path) -> Plan | None:
    """The reference levels come with the best that any run has found."""
    table = level.with_name("best-known.csv")
    rows = csv.DictReader(table.read_text().splitlines()) if table.exists() else ()
    plans = (each["plan"] for each in rows if each["level"] == level.name)
    return next((parse_plan(plan.replace(";", "\n")) for plan in plans), None)


def narrow(levels: list[Path], out: Path, seconds: float) -> list[Refuted]:
    times = RouteTimes()
    logging.getLogger("planner").addHandler(times)
    logging.getLogger("planner").setLevel(logging.INFO)
    deadline = time.monotonic() + seconds
    last = {
        level: prove(level, out / level.stem, gap="any", plan=_best_plan(level)) for level in levels
    }
    costs = dict.fromkeys(levels, 0.0)  # of each one's last horizon
    dropped: set[Path] = set()
    refuted = []
    while (left := deadline - time.monotonic()) > 0:
        open_levels = [each for each in levels if last[each].status is Status.UNKNOWN]
        if not (candidates := [each for each in open_levels if each not in dropped]):
            break
        level = min(candidates, key=lambda each: costs[each])
        horizon = last[level].lower_bound or 0
        gap = (last[level].upper_bound or 0) - horizon - 1
        folder = out / level.stem
        groups_before = _groups_in(folder)
        own_cpu_before = time.process_time()
        result = prove(level, folder, gap=gap, timeout=min(left, MOST_SECONDS))
        cpu_seconds = result.cpu_seconds + time.process_time() - own_cpu_before
        interval = f"{result.lower_bound} to {result.upper_bound}"
        row(level.stem, interval, f"{result.seconds:.0f} s", f"{cpu_seconds:.0f} s of CPU")
        last[level] = result
        if result.lower_bound != horizon:  # and not just a shorter plan
            costs[level] = result.seconds
        if result.stopped not in (None, "gap"):
            dropped.add(level)
            shutil.rmtree(folder / CUBES, ignore_errors=True)
        elif result.lower_bound == horizon + 1 and "ending" in times.seconds:
            groups = _groups_in(folder)
            size = (folder / "proof.lrat").stat().st_size
            has_new_groups = groups != groups_before
            refuted.append(
                Refuted(
                    level, horizon, result, times.seconds, groups, has_new_groups, cpu_seconds, size
                )
            )
    return refuted


def alone(horizons: list[Refuted]) -> Iterator[tuple[Refuted, Outcome]]:
    """One solver on each, while the other cores are idle. It has the groups from the start."""
    with tempfile.TemporaryDirectory() as scratch:
        inboxes = [
            Inbox.below(Path(scratch), "level.json", each.level.read_bytes()) for each in horizons
        ]
        tasks = []
        for each, inbox in zip(horizons, inboxes, strict=True):
            level = load_level(each.level).limited_to(None)
            horizon = Horizon(level, each.horizon, "flow", each.groups)
            tasks.append(Task(each.name, partial(lrat.write, horizon, inbox)))
        for number, outcome in Executor(Limits(CORES * MOST_SECONDS), jobs=1).run(tasks):
            if outcome.error:
                raise outcome.error
            shutil.rmtree(inboxes[number].folder)
            yield horizons[number], outcome


def main(out: Path, minutes: float) -> None:
    *_, folder = dense_sets(out / "levels").values()
    refuted = narrow(sorted(folder.glob("*.json")), out, 60 * minutes)
    dear = [each for each in refuted if each.cpu_seconds >= HARD]
    dear.sort(key=lambda each: each.cpu_seconds)
    for each in dear:
        each.report()
    cpu_ratios = []
    clock_ratios = []
    for each, outcome in alone(dear):
        cpu_ratio = each.cpu_seconds / outcome.cpu_seconds
        clock_ratio = each.result.seconds / outcome.seconds
        ending = f"stopped ({outcome.stopped})" if outcome.stopped else "refuted"
        ending += f" alone after {outcome.cpu_seconds:.0f} s"
        row(each.name, ending, f"{cpu_ratio:.2f}× the CPU", f"{clock_ratio:.2f}× by the clock")
        if outcome.cpu_seconds >= HARD and not outcome.stopped and not each.has_new_groups:
            cpu_ratios.append(cpu_ratio)
            clock_ratios.append(clock_ratio)
    if cpu_ratios:
        row(
            f"{len(cpu_ratios)} hard horizons",
            f"cubes cost {geometric_mean(cpu_ratios):.2f}× one solver's CPU",
            f"and {geometric_mean(clock_ratios):.2f}× its time by the clock",
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python -m benchmarks.cubes OUT MINUTES")
    main(Path(sys.argv[1]), float(sys.argv[2]))
