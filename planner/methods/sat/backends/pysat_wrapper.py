"""python-sat's solvers through its public interface, for work that makes few calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pysat.solvers import Solver

from planner.methods.progress import Progress
from planner.methods.sat.backends.interface import Backend
from planner.methods.sat.backends.table import SOLVERS, effort_in


class PySatWrapper(Backend):
    def __init__(self, name: str, progress: Progress) -> None:
        super().__init__(progress)
        self._abilities = SOLVERS[name]
        self._solver = Solver(name=name)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._solver.append_formula(clauses)

    def solve(self, assumptions: Sequence[int]) -> bool:
        if not self._abilities.incremental:
            return bool(self._solver.solve())
        self.calls += 1
        return bool(self._solver.solve(assumptions))

    def solve_within(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """Whether there is a model, or None if that takes more conflicts."""
        self.calls += 1
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited(assumptions)
        return answer

    def decide_in_order(self) -> None:
        """Have CaDiCaL begin with the lowest variables, as the others do, and keep to one mode."""
        if options := self._abilities.to_decide_in_order:
            self._solver.configure(options)

    def prefer(self, literals: Sequence[int]) -> None:
        """Decide these variables that way."""
        self._solver.set_phases(literals)

    def model(self) -> list[int]:
        return self._solver.get_model() or []

    def effort(self) -> dict[str, int]:
        if not self._abilities.incremental:
            return {}  # Kissat has no statistics here
        return effort_in(self._solver.accum_stats(), self._abilities)
