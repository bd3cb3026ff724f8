"""What a method asks of a SAT solver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from planner.methods.progress import Progress
from planner.methods.sat.backends.work import work_in


class Backend(ABC):
    """One solver instance, whose work is counted in a `Progress`."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.calls = 0
        self._counted: dict[str, int] = {}

    @abstractmethod
    def add(self, clauses: Iterable[Sequence[int]]) -> None: ...

    @abstractmethod
    def solve(self, assumptions: Sequence[int]) -> bool:
        """Whether there is a model in which the assumptions are true."""

    @abstractmethod
    def model(self) -> list[int]:
        """The literal of each variable, in order."""

    @abstractmethod
    def effort(self) -> dict[str, int]:
        """Its conflicts, decisions and propagations so far, as far as it counts them."""

    def decide(self, assumptions: Sequence[int]) -> bool:
        satisfiable = self.solve(assumptions)
        self.count_work()
        return satisfiable

    def work(self) -> int:
        return int(work_in(self.effort() | {"calls": self.calls}))

    def count_work(self) -> None:
        totals = self.effort() | {"calls": self.calls}
        self.progress.count(**{name: n - self._counted.get(name, 0) for name, n in totals.items()})
        self._counted = totals
