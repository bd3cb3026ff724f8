"""Using a SAT solver to list the positions that lie one turn away.

This is model enumeration with blocking clauses (AllSAT), projected on the next position.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from operator import neg

from planner.encodings.cnf import scramble
from planner.encodings.frontier import FrontierEncoding, State
from planner.methods.progress import Progress
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.puzzle.level import Move


class ModelLister:
    """Lists successors as models of one turn's clauses.

    A position goes in as assumptions, and each that is found gets a blocking clause.
    """

    def __init__(
        self, encoding: FrontierEncoding, solver: str, progress: Progress, seed: int
    ) -> None:
        self.encoding = encoding
        self.progress = progress
        self._solver = solver
        self._clauses = encoding.formula()
        scramble(self._clauses, seed)
        self._backend = self._new_backend(warm=True)
        self._blocked: set[State] = set()
        self._expansions = 0
        self.progress.count(variables=encoding.variable_count, clauses=len(self._clauses))

    def successors(self, state: State) -> list[State]:
        """The states one turn after `state` that are not blocked. They become blocked."""
        encoding = self.encoding
        backend = self._backend
        found = []
        for model in backend.models(encoding.before(state)):
            placed = [at for at in model[encoding.next_position] if at > 0]
            successor = encoding.state_of(placed) if encoding.merges else tuple(placed)
            backend.add([list(map(neg, successor))])
            found.append(successor)
        self._blocked.update(found)
        self._expansions += 1
        return found

    def block(self, states: Iterable[State]) -> None:
        fresh = [state for state in states if state not in self._blocked]
        self._blocked.update(fresh)
        self._backend.add(list(map(neg, state)) for state in fresh)

    @property
    def is_sluggish(self) -> bool:
        """Whether a new solver would be quicker.

        Blocking clauses share a few variables, so watch lists grow long.
        """
        return self._expansions >= tuning.EXPANSIONS_PER_SOLVER

    def unblock_all(self) -> None:
        if self._blocked:
            self.count_work()
            self._backend = self._new_backend(warm=True)
            self._blocked = set()
            self._expansions = 0

    def count_work(self) -> None:
        self._backend.count_work()

    def moves_along(self, path: Sequence[State]) -> Iterator[Move]:
        """The moves, with the user's ids, that lead from the start through these states."""
        backend = self._new_backend(warm=False)
        turn = self.encoding.turn
        position = turn.literals(turn.level.start)
        for state in path:
            model = backend.model() if backend.solve([*position, *state]) else None
            move = turn.move_in(model) if model else None
            if model is None or move is None:
                raise RuntimeError("the solver no longer finds a turn that it found before")
            yield move
            position = [at - turn.stride for at in model[self.encoding.next_position] if at > 0]

    def _new_backend(self, *, warm: bool) -> PySatCore:
        backend = PySatCore(self._solver, self.progress, warm=warm)
        backend.add(self._clauses)
        return backend
