"""The speed and memory targets:  python -m benchmarks.targets [PART...]

Each ratio compares whole processes in the same run. Every answer is checked.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import (
    PLANNER,
    YARDSTICK,
    Timing,
    expected,
    levels,
    row,
    short,
    solve,
    timed,
)
from benchmarks.study import generated


def ratios(
    ours: Sequence[Callable[[], Timing]], unit: Sequence[str | Path], rounds: int
) -> list[tuple[float, str]]:
    """For each of ours, the median ratio to the unit over interleaved rounds, and it in words."""
    runs = [[timed(unit), *[each() for each in ours]] for _ in range(rounds)]
    if any(timing.code for timings in runs for timing in timings):
        sys.exit("a timed command failed")
    found = []
    for index in range(1, len(ours) + 1):
        each = [timings[index].seconds / timings[0].seconds for timings in runs]
        cpu = median(timings[index].cpu_seconds / timings[0].cpu_seconds for timings in runs)
        mine, theirs = (median(timings[i].seconds for timings in runs) for i in (index, 0))
        spread = f"{min(each):.2f}–{max(each):.2f}"
        words = (
            f"{median(each):.2f}× ({spread}; CPU {cpu:.2f}×): {mine:.3f} s against {theirs:.3f} s"
        )
        found.append((median(each), words))
    return found


def booklet() -> None:
    paths = levels("booklet")
    targets = {"sat": 1.5, "sat --jobs 1": None, "search": 0.5, "search --jobs 1": None}

    def solving(flags: str) -> Callable[[], Timing]:
        return lambda: solve(paths, "--method", *flags.split())[0]

    measured = ratios(list(map(solving, targets)), [*YARDSTICK, *paths], rounds=11)
    for (flags, most), (ratio, words) in zip(targets.items(), measured, strict=True):
        row(
            f"`{flags}`, booklet",
            words,
            f"≤ {most}×" if most else "",
            ratio <= most if most else None,
        )


def startup() -> None:
    unit = [sys.executable, "-c", "import pysat.solvers"]
    level = levels("codingame")[0]
    ((ratio, words),) = ratios([lambda: timed([PLANNER, "solve", level])], unit, rounds=61)
    row("three-turn level, against importing python-sat", words, "≤ 2×", ratio <= 2)


def limits() -> None:
    tight = ("booklet", "codingame", "rules", "deep", "loose", "unsolvable")
    for method, folders, seconds, mib in (
        ("sat", tight, 10, 1024),
        ("sat", ("crowded", "pairs"), 30, 1024),
        ("search", ("crowded", "pairs"), 10, 768),
        ("sat-unrolled", ("codingame", "rules", "loose"), 10, 1024),
    ):
        runs = {
            short(p): solve([p], "--method", method, "--timeout", "60")[0] for p in levels(*folders)
        }
        slowest = max(runs, key=lambda name: runs[name].seconds)
        peak = max(timing.peak_mib for timing in runs.values())
        figure = f"slowest {runs[slowest].seconds:.1f} s ({slowest}), {peak:.0f} MiB"
        met = runs[slowest].seconds <= seconds and peak <= mib
        met &= all(timing.code in (0, 1) for timing in runs.values())
        row(f"`{method}`, each of {', '.join(folders)}", figure, f"{seconds} s, {mib} MiB", met)


def unrolled() -> None:
    for method, least in (("sat-unrolled", 51), ("sat-unrolled:solver=glucose4,bound=30000", 60)):
        results = solve(levels("booklet"), "--method", method, "--timeout", "10", "--jobs", "1")[1]
        missed = [Path(result["level"]).stem for result in results if result["turns"] is None]
        figure = f"{60 - len(missed)} of 60; not {', '.join(missed) or '-'}"
        row(f"`{method}`, booklet, 10 s each", figure, f"≥ {least}", 60 - len(missed) >= least)


def wide() -> None:
    """The yardstick needs minutes and gigabytes here, so each is timed once."""
    for folders, least in ((("crowded", "pairs"), 3), (("loose",), 30)):
        paths = levels(*folders)
        ours, theirs = solve(paths, "--jobs", "1")[0], timed([*YARDSTICK, *paths])
        speedup = theirs.seconds / ours.seconds
        figure = f"{speedup:.1f}× faster: {ours.seconds:.1f} s against {theirs.seconds:.0f} s"
        met = speedup >= least and not ours.code and not theirs.code
        row(f"`sat --jobs 1`, {' and '.join(folders)}", figure, f"≥ {least}×", met)


def fresh() -> None:
    """The same comparisons on levels that nothing was tuned on, each timed once."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("tight", "pairs", "crowded", "loose"):
            paths = sorted(generated(Path(scratch), name).glob("*.txt"))
            theirs = timed([*YARDSTICK, *paths])
            optima = [int(line.split()[-2]) for line in theirs.output.splitlines()]
            for method in ("sat", "search"):
                ours = timed([PLANNER, "solve", "--json", "--jobs=1", "--method", method, *paths])
                if [json.loads(line)["turns"] for line in ours.output.splitlines()] != optima:
                    sys.exit(f"{method} and the yardstick differ on the fresh {name} levels")
                times = f"{ours.seconds:.2f} s against {theirs.seconds:.2f} s"
                figure = f"{ours.seconds / theirs.seconds:.3f}×: {times}"
                row(f"`{method} --jobs 1`, fresh {name}", figure)


def certificates() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paths = levels("booklet", "deep", "loose", "rules", "unsolvable", "crowded", "pairs")
        folders = {path: Path(scratch, short(path)) for path in paths}
        proving = [timed([PLANNER, "prove", path, "--out", out]) for path, out in folders.items()]
        checking = [timed([PLANNER, "verify", out]) for out in folders.values()]
        good = sum(not a.code and not b.code for a, b in zip(proving, checking, strict=True))
        slowest = [max(timing.seconds for timing in each) for each in (proving, checking)]
        figure = f"{good} of {len(paths)}; slowest {slowest[0]:.1f} s and {slowest[1]:.1f} s"
        row("`prove`, then `verify`", figure, "all", good == len(paths))
        size = sum(file.stat().st_size for file in Path(scratch).glob("booklet/*/*")) / 1e6
        row("booklet certificates", f"{size:.2f} MB", "< 5 MB", size < 5)
        command: list[str | Path] = [PLANNER, "verify", *Path(scratch).glob("booklet/*")]
        unit: list[str | Path] = [*YARDSTICK, *levels("booklet")]
        ((ratio, words),) = ratios([lambda: timed(command)], unit, rounds=5)
        row("`verify`, booklet", words, "≤ 2×", ratio <= 2)


def drat() -> None:
    accepted, rows = 0, []
    for path in levels("booklet"):
        with tempfile.TemporaryDirectory() as out:
            proving = timed([PLANNER, "prove", path, "--kind", "drat", "--out", out])
            checking = timed([PLANNER, "verify", out, "--timeout", "900"])
            accepted += not proving.code and not checking.code
            rows.append(
                (Path(out, "proof.drat").stat().st_size / 1e6, short(path), proving, checking)
            )
            if checking.code:
                row(f"DRAT proof of {short(path)}", f"not accepted: exit {checking.code}")
    row("DRAT proofs of the booklet", f"{accepted} accepted", "60", accepted == 60)
    size, name, proving, checking = max(rows)
    peak = max(entry[2].peak_mib for entry in rows)
    figure = f"{size:.0f} MB ({name}), written in {proving.seconds:.0f} s; at most {peak:.0f} MiB"
    row("largest DRAT proof", figure, "< 150 MB, < 1024 MiB", size < 150 and peak < 1024)
    row("checking it", f"{checking.seconds:.0f} s, {checking.peak_mib:.0f} MiB")


def bots() -> None:
    real = ("booklet", "codingame", "deep", "loose")
    with tempfile.TemporaryDirectory() as scratch:
        timed([PLANNER, "bot", "--export", exported := f"{scratch}/bot.py"])
        for name, command, folders in (
            ("`bot`", [PLANNER, "bot"], real),
            ("exported bot", [sys.executable, "-I", "-S", exported], (*real, "crowded", "pairs")),
        ):
            referee = [PLANNER, "referee", "--memory", "768", "--max-turns"]
            games = [
                timed([*referee, str(expected(path)[1]), path, "--", *command])
                for path in levels(*folders)
            ]
            won = sum(not game.code for game in games)
            figure = (
                f"won {won} of {len(games)}; longest game {max(g.seconds for g in games):.1f} s"
            )
            row(f"{name}, {', '.join(folders)}", figure, "all", won == len(games))


PARTS = {
    part.__name__: part
    for part in (booklet, startup, limits, unrolled, wide, fresh, certificates, drat, bots)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"the parts are {', '.join(PARTS)}")
    print("| measure | figure | target | |\n|---|---|---|---|")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
