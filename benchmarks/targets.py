"""Speed and memory:  python -m benchmarks.targets OUT [PART...]

Whole processes on one core. Where the reference levels are present, a time is also given in Y: the
time of their plain breadth-first solver over the 60 booklet levels, measured between the runs.
"""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import LIMITS, PLANNER, solve, succeeded, timed
from benchmarks.suites import SHARED, dense_sets, level_sets

EXAMPLE = Path(__file__).parents[1] / "examples" / "levels" / "1-easy.txt"
DENSE_METHODS = ("sat", "beam", "sat-parallel")
DENSE_LIMIT = 10  # seconds for each level
DRAT_LIMIT = 300  # seconds for each level
CERTIFYING_LIMIT = 30  # Y for each level
QUICK = 1  # seconds to a first plan


class Unit:
    """Y, as the median of the last three measurements."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def measure(self) -> None:
        if booklet := sorted(SHARED.glob("levels/booklet/*.txt")):
            self.times.append(
                succeeded([sys.executable, SHARED / "yardstick.py", *booklet]).seconds
            )

    def __call__(self, seconds: float) -> str:
        if not self.times:
            return f"{seconds:.2f} s"
        return f"{seconds:.2f} s = {seconds / median(self.times[-3:]):.1f} Y"


def solving(sets: dict[str, Path], unit: Unit, method: str, names: list[str]) -> None:
    for name in names:
        unit.measure()
        timing, results = solve(sets[name], method)
        slowest = max(results, key=lambda result: result["seconds"])
        solved = sum(result["status"] != "unknown" for result in results)
        worst = f"slowest {Path(slowest['level']).stem}, {unit(slowest['seconds'])}"
        row(
            method,
            name,
            f"{solved}/{len(results)}",
            unit(timing.seconds),
            worst,
            f"{timing.peak_mib:.0f} MiB",
        )


def sat(sets: dict[str, Path], unit: Unit) -> None:
    solving(sets, unit, "sat", list(sets))


def probing(sets: dict[str, Path], unit: Unit) -> None:
    kinds = ("booklet", "deep", "crowded", "pairs", "loose", "large")
    solving(sets, unit, "sat-probing", [name for name in sets if name.endswith(kinds)])
    solving(sets, unit, "sat-unrolled", [name for name in sets if name.endswith("loose")])


def dense(sets: dict[str, Path], unit: Unit) -> None:
    """The bounds and plans that a limit leaves, and the time to a first plan."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, folder in dense_sets(Path(scratch)).items():
            for method in DENSE_METHODS:
                unit.measure()
                _intervals(name, folder, method, unit)
            _first_plans(name, folder, unit)


def _intervals(name: str, folder: Path, method: str, unit: Unit) -> None:
    timing, results = solve(folder, method, DENSE_LIMIT)
    planned = [result for result in results if result["best_plan"]]
    row(
        method,
        name,
        f"{len(planned)}/{len(results)} plans",
        f"{sum(result['status'] == 'optimal' for result in results)} optimal",
        f"{sum(result['upper_bound'] for result in planned)} turns",
        f"bounds {sum(result['lower_bound'] or 0 for result in results)}",
        f"{timing.peak_mib:.0f} MiB",
        f"limit {unit(DENSE_LIMIT)}",
        " ".join(
            f"{Path(each['level']).stem}:{each['lower_bound']}-{each['upper_bound']}"
            for each in results
        ),
    )


def _first_plans(name: str, folder: Path, unit: Unit) -> None:
    levels = sorted(folder.glob("*.json"))
    timings = [solve(level, "sat", DENSE_LIMIT, ["--gap=any"])[0] for level in levels]
    times = sorted(timing.seconds for timing in timings if not timing.code)
    quick = sum(seconds <= QUICK for seconds in times)
    found = f"{len(times)}/{len(levels)} plans, {quick} within {unit(QUICK)}"
    row("sat --gap any", name, found, f"median {unit(median(times))}", f"slowest {unit(times[-1])}")


def startup(sets: dict[str, Path], unit: Unit) -> None:
    commands: list[list[str | Path]] = [
        [PLANNER, "solve", EXAMPLE],
        [sys.executable, "-c", "import pysat.solvers"],
    ]
    rounds = [[succeeded(command).seconds for command in commands] for _ in range(31)]
    row(
        "start-up against importing python-sat",
        f"{median(ours / theirs for ours, theirs in rounds):.2f}×",
    )


def certificates(sets: dict[str, Path], unit: Unit, kind: str = "auto") -> None:
    for name, folder in sets.items():
        with tempfile.TemporaryDirectory() as out:
            unit.measure()
            writing = succeeded([PLANNER, "prove", folder, "--out", out, f"--kind={kind}", *LIMITS])
            checking = succeeded([PLANNER, "verify", out, *LIMITS])
            largest = max(path.stat().st_size for path in Path(out).rglob("*")) / 1e6
            peak = f"{max(writing.peak_mib, checking.peak_mib):.0f} MiB"
            row(
                kind,
                name,
                f"proved {unit(writing.seconds)}",
                f"verified {unit(checking.seconds)}",
                f"{largest:.1f} MB",
                peak,
            )


def proving(sets: dict[str, Path], unit: Unit) -> None:
    """Large boards against `solve`, and the intervals that are certified of dense ones."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in sets if name.endswith("large")):
            out = Path(scratch, name)
            solved = solve(sets[name], "sat")[0].seconds
            proved = succeeded([PLANNER, "prove", sets[name], "--out", out, *LIMITS]).seconds
            verified = succeeded([PLANNER, "verify", out, *LIMITS]).seconds
            size = sum(path.stat().st_size for path in out.rglob("*")) / 1e6
            times = f"prove {proved / solved:.1f}×", f"verify {verified / solved:.1f}×"
            row(name, f"solve {solved:.1f} s", *times, f"{size:.1f} MB")
        for _ in range(3):
            unit.measure()
        *_, (name, folder) = dense_sets(Path(scratch)).items()
        _certified_intervals(name, folder, Path(scratch, "intervals"), unit)


def _certified_intervals(name: str, folder: Path, out: Path, unit: Unit) -> None:
    limit = CERTIFYING_LIMIT * median(unit.times[-3:] or [1])
    timed([PLANNER, "prove", folder, "--out", out, f"--timeout={limit}", *LIMITS])
    checking = succeeded([PLANNER, "verify", out, "--json", "--gap=any"])
    verdicts = [json.loads(line) for line in checking.output.splitlines()]
    row(
        name,
        f"limit {unit(limit)}",
        f"{len(verdicts)} certificates",
        f"bounds {sum(each['lower_bound'] for each in verdicts)}",
        f"{sum(each['upper_bound'] for each in verdicts)} turns",
        " ".join(
            f"{Path(each['certificate']).stem}:{each['lower_bound']}-{each['upper_bound']}"
            for each in verdicts
        ),
    )


def lrat(sets: dict[str, Path], unit: Unit) -> None:
    certificates(
        {n: path for n, path in sets.items() if n.endswith(("loose", "large", "booklet"))},
        unit,
        "lrat",
    )


def drat(sets: dict[str, Path], unit: Unit) -> None:
    """Writing and checking the proofs of tight levels, from each source."""
    name = "booklet" if "booklet" in sets else "seeded-census"
    for source in ("solver", "layers"):
        with tempfile.TemporaryDirectory() as out:
            unit.measure()
            flags = ["--kind=drat", f"--source={source}", f"--timeout={DRAT_LIMIT}", *LIMITS]
            writing = timed([PLANNER, "prove", sets[name], "--out", out, *flags])
            size = sum(path.stat().st_size for path in Path(out).rglob("proof.drat")) / 1e6
            settled = Path(out, "index.csv").read_text().count(",optimal,")
            proved = f"{settled} proved in {unit(writing.seconds)}"
            row(f"drat from {source}", name, proved, f"{size:.0f} MB")


def census(sets: dict[str, Path], unit: Unit) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        succeeded([PLANNER, "census", "--enzymes=0", "--out", scratch])  # compiles the kernel
        for enzymes in (3, 4):
            command = [PLANNER, "census", f"--enzymes={enzymes}", "--out"]
            one, two = (
                succeeded([*command, f"{scratch}/{enzymes}-{n}", f"--jobs={n}"]).seconds
                for n in (1, 2)
            )
            row(
                "census",
                f"{enzymes} enzymes",
                f"{one:.1f} s",
                f"{one / two:.2f}× as fast on two cores",
            )
            source = SHARED / "census_yardstick.cpp"
            if enzymes == 3 and source.exists() and shutil.which("g++"):
                succeeded(["g++", "-O2", "-std=c++17", source, "-o", f"{scratch}/plain"])
                plain = 50 * succeeded([f"{scratch}/plain", "3", "0", "50"]).seconds
                row("census", f"{plain / one:.0f}× as fast as the plain C++ one, by a 50th of that")


def bots(sets: dict[str, Path], unit: Unit) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        succeeded([PLANNER, "bot", "--export", exported := f"{scratch}/bot.py"])
        for name in (
            name for name in sets if not name.endswith(("large", "mutation", "unsolvable"))
        ):
            bot = [sys.executable, "-I", "-S", exported]
            games = succeeded([PLANNER, "referee", sets[name], "--memory=768M", "--", *bot])
            row("exported bot", name, games.output.splitlines()[-1])


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


PARTS = {
    part.__name__: part
    for part in (sat, probing, dense, startup, certificates, proving, lrat, drat, census, bots)
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"usage: python -m benchmarks.targets OUT [{'] ['.join(PARTS)}]")
    folders = level_sets(Path(sys.argv[1], "levels"))
    y = Unit()
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](folders, y)
