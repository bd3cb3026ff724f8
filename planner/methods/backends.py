"""The SAT back ends of python-sat, and what each one can be trusted to do."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pysat.solvers import Solver

from planner.methods.contract import Pausable, Progress
from planner.puzzle.errors import InputError

INCREMENTAL = (
    *("cadical103", "cadical153", "cadical195", "cadical300"),
    *("glucose3", "glucose4", "glucose42"),
    *("maplechrono", "maplecm", "maplesat", "mergesat3", "minisat22"),
)
ONE_SHOT = ("kissat404",)  # ignores assumptions, and aborts the process on a second call
_NO_BUDGET = ("cadical103", *ONE_SHOT)


def require_backend(name: str, *, incremental: bool = True) -> None:
    if name in ONE_SHOT and incremental:
        raise InputError(
            f"{name} ignores assumptions and would give wrong answers here; "
            "it works only with sat-unrolled:incremental=off"
        )
    if name not in INCREMENTAL + ONE_SHOT:
        raise InputError(
            f"unknown solver {name!r}; choose from {', '.join(INCREMENTAL + ONE_SHOT)}"
        )


def require_pausable(name: str) -> None:
    require_backend(name)
    if name in _NO_BUDGET:
        raise InputError(f"{name} cannot pause after a number of conflicts, which sat needs")


class Backend:
    """One solver instance, whose work is counted in a `Progress`."""

    def __init__(self, name: str, progress: Progress, **settings: bool) -> None:
        self.name, self.progress = name, progress
        self._owner = Solver(name=name, **settings)  # frees the solver when it is collected
        self.solver: Any = self._owner.solver  # without the wrapper's extra call
        self._conflicts = 0

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        add_clause = self.solver.add_clause
        for clause in clauses:
            add_clause(clause)

    def solve(self, assumptions: Sequence[int], pause_after: int | None = None) -> Pausable[bool]:
        """Whether there is a model, pausing every `pause_after` conflicts."""
        while True:
            if pause_after is None or self.name in _NO_BUDGET:
                satisfiable = self.solver.solve(assumptions)
            else:
                self.solver.conf_budget(pause_after)
                satisfiable = self.solver.solve_limited(assumptions)
            self.count_conflicts()
            if satisfiable is not None:
                return bool(satisfiable)
            yield

    def count_conflicts(self) -> None:
        if self.name not in ONE_SHOT:  # Kissat keeps no statistics
            total = self.solver.accum_stats()["conflicts"]
            self.progress.count(conflicts=total - self._conflicts)
            self._conflicts = total
