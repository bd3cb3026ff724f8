"""Making sets of levels, with their fewest turns where those are known."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.spans import Span, as_range
from planner.formats.ceilings import require_within_ceiling
from planner.formats.levels import as_file
from planner.formats.levels.expected import format_expected
from planner.formats.text import Source
from planner.generators.climbing import TURN_LIMIT, make_level
from planner.generators.dense import dense_levels
from planner.generators.request import Request
from planner.outputs.folders import LOCK_FILE, writing_in
from planner.outputs.output import Output, Tell
from planner.outputs.receipts import Receipts
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import LimitReached, Limits, Task, Watcher

SOURCES = ("random", "census", "dense")
DENSE_SIDE = 12
DENSE_FILL = 55
DEFAULT_TIMEOUT = 120

_FILE_OF_A_SET = re.compile(r"[0-9]+\.(?:txt|json)|expected\.csv")


class Generated(NamedTuple):
    level: Level
    turns: int | None  # the fewest; not known of a dense level
    path: Path | None


def generate(
    out: Source | None = None,
    *,
    source: str = "random",
    count: int = 10,
    seed: int = 0,
    turns: Span = (10, 100),
    molecules: Span = (4, 6),
    dead: Span = (0, 2),
    shapes: str = "game",
    size: Span = (1, 3),
    singles: int = 0,
    radius: int = 3,
    side: Span | None = None,
    fill: Span | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    watcher: Watcher | None = None,
    on_level: Callable[[Generated], None] | None = None,
) -> list[Generated]:
    """Make seeded levels. If there is an `out`, write them, with their answers in expected.csv.

    `on_level` gets each as it is made. If the time runs out, those so far stay in `out`.
    """
    request = Request(
        turns=as_range(turns, least=1),
        molecules=as_range(molecules, least=1),
        dead=as_range(dead, least=0),
        shapes=shapes,
        size=as_range(size, least=1),
        singles=singles,
        radius=radius,
    )
    request.check()
    require_within_ceiling("--count", count)
    if source not in SOURCES:
        raise InputError(f"source is one of {', '.join(SOURCES)}, not {source!r}")
    if source != "dense" and (side, fill) != (None, None):
        raise InputError("--side and --fill go with --source dense")
    tell = (watcher or Watcher()).remark
    if source == "random" and shapes == "game" and request.size != Request.size:
        tell("--size has no effect without --shapes random")
    if source != "random" and timeout != DEFAULT_TIMEOUT:
        tell(f"--timeout has no effect, since {source} levels are made at once")
    levels: Iterable[tuple[Level, int | None]]
    if source == "census":
        levels = _census_levels(request, count, seed)
    elif source == "dense":
        levels = _dense_levels(request, count, seed, side, fill)
    else:
        levels = _random_levels(request, count, seed, timeout, watcher)
    made: list[Generated] = []
    index: list[tuple[str, int]] = []
    with nullcontext() if out is None else _folder_for_a_set(out, tell) as output:
        try:
            for level, fewest in levels:
                name, text = as_file(level, str(len(made) + 1))
                if output:
                    output.write(name, text)
                if output and not made:
                    _remove_earlier_set(output, sparing=name)
                if fewest is not None:
                    index.append((name, fewest))
                made.append(Generated(level, fewest, output.folder / name if output else None))
                if output and source == "random":  # a slow set may well be killed
                    output.write("expected.csv", format_expected(index, seed))
                if on_level:
                    on_level(made[-1])
        finally:
            if output and index:
                output.write("expected.csv", format_expected(index, seed))
    return made


def _folder_for_a_set(out: Source, tell: Tell) -> AbstractContextManager[Output]:
    return writing_in(out, Receipts.in_cache, tell, _require_set_or_empty)


def _require_set_or_empty(output: Output) -> None:
    is_empty = all(path.name == LOCK_FILE for path in output.folder.iterdir())
    if not is_empty and not _earlier_set(output):
        raise InputError("this folder is not empty; choose a new one", source=str(output.folder))
    output.require_writable(["expected.csv"])


def _earlier_set(output: Output) -> list[str]:
    """The files in the folder that `generate` wrote, and that are as it left them."""
    names = [path.name for path in output.folder.iterdir()]
    return [name for name in names if _FILE_OF_A_SET.fullmatch(name) and output.is_ours(name)]


def _remove_earlier_set(output: Output, sparing: str) -> None:
    for name in set(_earlier_set(output)) - {sparing}:
        output.remove(name)
    output.vacate("expected.csv")  # even an edited one has the answers of other levels


def _census_levels(request: Request, count: int, seed: int) -> list[tuple[Level, int]]:
    from planner.censuses.results import Sample

    if request != Request(request.turns):
        raise InputError("census levels are chosen by --turns, --count and --seed alone")
    drawn = Sample.shipped().draw(request.turns, count, Random(seed))
    return [(level.limited_to(max(TURN_LIMIT, fewest)), fewest) for level, fewest in drawn]


def _dense_levels(
    request: Request, count: int, seed: int, side: Span | None, fill: Span | None
) -> list[tuple[Level, None]]:
    if request != Request(range(10, 101)):
        raise InputError("dense levels are made from --side, --fill, --count and --seed alone")
    sides = as_range(DENSE_SIDE if side is None else side, least=0)
    fills = as_range(DENSE_FILL if fill is None else fill, least=0)
    return [(level, None) for level in dense_levels(sides, fills, count, seed)]


def _random_levels(
    request: Request, count: int, seed: int, timeout: float, watcher: Watcher | None
) -> Iterator[tuple[Level, int]]:
    deadline = time.perf_counter() + timeout
    taken: set[Level] = set()
    for number in range(1, count + 1):
        work = partial(make_level, request, f"{seed} {number}", taken)
        seconds_left = max(deadline - time.perf_counter(), 0.001)
        executor = Executor(Limits(seconds_left, DEFAULT_MEMORY_MIB), watcher)
        outcome = executor.run_one(Task(f"level {number} of {count}", work))
        try:
            level, turns = outcome.required(f"level {number} of {count}")
        except LimitReached as limit:
            advice = "widen --turns, change the molecules, or raise --timeout"
            raise LimitReached(f"{limit}; made {len(taken)} of {count} levels; {advice}") from None
        taken.add(level)
        yield level, turns
