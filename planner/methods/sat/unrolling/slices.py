"""Deepening, loading and solving in slices, between which the other routes of `sat` can work."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING

from planner.encodings.cnf import Literal
from planner.methods.contract import Answer
from planner.methods.deepening import Deepening
from planner.methods.pausing import Pausable
from planner.methods.sat import tuning
from planner.puzzle.level import Plan

if TYPE_CHECKING:  # the caller loads only those that it uses
    from planner.methods.sat.backends.pysat_core import PySatCore
    from planner.methods.sat.backends.pysat_wrapper import PySatWrapper


def deepen(
    deepening: Deepening, plan_within: Callable[[int], Pausable[Plan | None]]
) -> Pausable[Answer]:
    """Ask about each horizon in turn, and pause wherever `plan_within` does."""
    for horizon in deepening.horizons():
        work = plan_within(horizon)
        try:
            while True:
                next(work)
                with deepening.paused():
                    yield
        except StopIteration as end:
            deepening.record(horizon, end.value)
    return deepening.answer()


def load(
    parts: Iterable[Sequence[Sequence[Literal]]], variables: int, backend: PySatCore
) -> Pausable[int]:
    """The clauses of a formula, part by part. Returns their number."""
    progress = backend.progress
    size = 0
    for clauses in parts:
        backend.add(clauses)
        progress.count(clauses=len(clauses))
        size += len(clauses)
        yield
    progress.count(variables=variables)
    progress.formula_size = variables, size
    return size


def has_model(
    backend: PySatCore | PySatWrapper,
    conflicts: float = inf,
    assumptions: Sequence[Literal] = (),
    pause_after: int = tuning.CONFLICTS_PER_PAUSE,
) -> Pausable[bool | None]:
    """Whether there is a model, or None if that takes more than `conflicts`."""
    satisfiable = None
    while satisfiable is None and conflicts > 0:
        allowed = int(min(conflicts, pause_after))
        satisfiable = backend.solve_within(allowed, assumptions)
        backend.count_work()
        conflicts -= allowed
        yield
    return satisfiable
