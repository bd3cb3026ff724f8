"""Solve a level from Python."""

from pathlib import Path

from planner import Status, load_level, solve

level = load_level(Path(__file__).parent / "levels" / "2-medium.txt")
result = solve(level, timeout=10)

if result.status is Status.OPTIMAL and result.plan is not None:
    print(f"{result.turns} turns, and no fewer:", ", ".join(map(str, result.plan)))
else:
    print(f"{result.status}; lower bound {result.lower_bound}")
