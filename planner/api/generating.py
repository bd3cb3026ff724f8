"""Making sets of levels, with their fewest turns where those are known."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing

from planner.formats.ceilings import require_within_ceiling
from planner.formats.ranges import Span, as_range
from planner.formats.text import Source
from planner.generators.request import Request
from planner.generators.sets import Generated, write_set
from planner.generators.sources import (
    SOURCES,
    census_set,
    dense_set,
    random_set,
)
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher

DEFAULT_TIMEOUT = 120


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
    remark = (watcher or Watcher()).remark
    if source == "random" and shapes == "game" and request.size != Request.size:
        remark("--size has no effect without --shapes random")
    if source != "random" and timeout != DEFAULT_TIMEOUT:
        remark(f"--timeout has no effect, since {source} levels are made at once")
    levels: Iterable[tuple[Level, int | None]]
    if source == "census":
        levels = census_set(request, count, seed)
    elif source == "dense":
        levels = dense_set(request, count, seed, side, fill)
    else:
        levels = random_set(request, count, seed, timeout, watcher)
    if out is None:
        coming = (Generated(level, fewest, None) for level, fewest in levels)
    else:
        coming = write_set(levels, out, seed, remark, is_slow=source == "random")
    made = []
    with closing(coming):
        for each in coming:
            made.append(each)
            if on_level:
                on_level(each)
    return made
