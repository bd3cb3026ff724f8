"""Describing a level's state graph."""

from __future__ import annotations

from functools import partial
from typing import Any

from planner.formats.levels import LevelLike, as_level, label_of
from planner.formats.text import Source
from planner.graphs.facts import describe
from planner.methods.explicit.bfs import MAX_POSITIONS
from planner.outputs.destination import Destination
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, LimitReached, Limits, Task, Watcher


def graph(
    level: LevelLike,
    *,
    graphml: Source | None = None,
    max_positions: int = MAX_POSITIONS,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> dict[str, Any]:
    """The facts that `graph --json` prints. Raises LimitReached if the graph is too large."""
    loaded = as_level(level)
    name = label_of(level)
    inputs = [] if isinstance(level, Level) else [level]
    remark = (watcher or Watcher()).remark
    target = None if graphml is None else Destination(graphml, inputs, remark)
    task = Task(name, partial(describe, loaded, max_positions, target is not None))
    described = Executor(Limits(timeout, memory_mib), watcher).run_one(task).required(name)
    if described is None:
        raise LimitReached(
            f"{name}: there are over {max_positions:,} positions; see --max-positions"
        )
    if target:
        target.write(described.graphml)
    return dict(described.facts)
