"""The most that each number may be which sets the size of a job. Each is above any real use."""

from planner.puzzle.errors import InputError

CEILINGS = {
    "the horizon": 10_000,
    "the sum of the horizons": 100_000,
    "--count": 100_000,
    "--jobs": 10_000,
    "--levels": 100_000,
    "--repeat": 10_000,
    "--sample": 100_000,
}


def require_within_ceiling(name: str, number: int) -> None:
    if number > CEILINGS[name]:
        raise InputError(f"{name} is at most {CEILINGS[name]:,}, not {number:,}")
