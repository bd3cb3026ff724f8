"""The comparisons in the docs:  python -m benchmarks.study OUT [PART...]

It only calls `generate` and `compare`, so running it again resumes it.
"""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from benchmarks.harness import PLANNER, SHARED

REFERENCE = SHARED / "levels"
ALL_METHODS = (
    "sat",
    "sat-frontier",
    "sat-unrolled",
    "sat-unrolled:solver=glucose4",
    "sat-unrolled:solver=glucose4,bound=30000",
    "sat-unrolled:encoding=cells",
    "sat-unrolled:schedule=doubling",
    "sat-unrolled:solver=kissat404,incremental=off",
    "search",
    "bfs",
    "fast-downward",
    "symk",
)
MAIN_METHODS = ("sat", "sat-frontier", "sat-unrolled", "search", "bfs", "fast-downward", "symk")
TECHNIQUES = (
    *("sat", "sat:symmetry=off", "sat:bound=0", "sat:unroll=off", "sat:refresh=off"),
    *("sat:warm=off", "sat:solver=cadical195", "search", "search:symmetry=off", "search:bound=0"),
)
RECIPES = {
    "tight": "--count 60 --turns 15-90",
    "loose": "--count 8 --shapes random --size 1-2 --molecules 9 --dead 0-1 --turns 10-15",
    "crowded": "--count 8 --molecules 4-5 --singles 3 --turns 20-60",
    "pairs": "--count 5 --shapes random --size 2 --molecules 7 --turns 25-90",
} | {
    f"size/{radius:02}": f"--count 3 --radius {radius} --shapes random --size 2-3 --molecules 7 "
    f"--dead {radius * radius // 4} --turns 10-12"
    for radius in (3, 4, 6, 8, 11)
}


def generated(out: Path, prefix: str) -> Path:
    for name, recipe in RECIPES.items():
        if name.startswith(prefix) and not (folder := out / "levels" / name).exists():
            flags = [*recipe.split(), "--seed", "1", "--timeout", "600"]
            subprocess.run([PLANNER, "generate", "--out", folder, *flags], check=True)
    return out / "levels" / prefix


def compare(out: Path, methods: tuple[str, ...], *arguments: str | Path) -> None:
    flags = [f"--method={method}" for method in methods]
    print(f"\n{out.name}", flush=True)
    subprocess.run([PLANNER, "compare", *arguments, *flags, "--jobs=2", "--out", out], check=True)


def methods(out: Path) -> None:
    compare(out / "booklet", ALL_METHODS, REFERENCE / "booklet", "--timeout=10")
    for name in ("loose", "crowded"):
        compare(out / name, ALL_METHODS, generated(out, name), "--timeout=10")
    compare(out / "size", MAIN_METHODS, generated(out, "size"), "--timeout=10")


def techniques(out: Path) -> None:
    # Some effects are no larger than the noise of a single run.
    flags = ("--timeout=30", "--repeat=3")
    compare(out / "techniques-booklet", TECHNIQUES, REFERENCE / "booklet", *flags)
    wide = (REFERENCE / "crowded", REFERENCE / "pairs")
    compare(out / "techniques-wide", TECHNIQUES, *wide, *flags)
    compare(out / "refresh", ("sat-frontier", "sat-frontier:refresh=off"), *wide, "--timeout=60")
    for name in ("loose", "crowded", "pairs"):
        compare(out / f"techniques-{name}", TECHNIQUES, generated(out, name), *flags)


if __name__ == "__main__":
    parts = {"methods": methods, "techniques": techniques}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit("usage: python -m benchmarks.study OUT [methods] [techniques]")
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
