"""Using a SAT solver to list the positions that lie one turn away."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from operator import neg

from planner.encodings.frontier import FrontierEncoding, State
from planner.methods.backends import Backend
from planner.methods.contract import Progress
from planner.puzzle.level import Move

# Blocking clauses share a few variables, so watch lists grow long and every call slows down.
# After this many expansions it is cheaper to start again and block only the nearby positions.
EXPANSIONS_PER_SOLVER = 2000


class Enumerator:
    """One turn of clauses, a position as assumptions, and a blocking clause per position found."""

    def __init__(
        self,
        encoding: FrontierEncoding,
        solver: str,
        progress: Progress,
        *,
        refresh: bool = True,
        warm: bool = True,
    ) -> None:
        self.encoding, self.progress = encoding, progress
        self._solver_name, self._refresh, self._warm = solver, refresh, warm
        self._backend = self._new_backend(warm=warm)
        self._blocked: set[State] = set()
        self._expansions = 0
        progress.count(variables=encoding.variable_count, clauses=len(encoding.clauses))

    def successors(self, state: State) -> list[State]:
        """The states one turn after `state` that are not blocked. They become blocked."""
        encoding, solver = self.encoding, self._backend.solver
        assumptions = encoding.before(state)
        found = []
        while solver.solve(assumptions):
            placed = [at for at in solver.get_model()[encoding.next_position] if at > 0]
            successor = encoding.state_of(placed) if encoding.merges else tuple(placed)
            solver.add_clause(list(map(neg, successor)))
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
        return self._refresh and self._expansions >= EXPANSIONS_PER_SOLVER

    def unblock_all(self) -> None:
        if self._blocked:
            self.count_work()
            self._backend = self._new_backend(warm=self._warm)
            self._blocked, self._expansions = set(), 0

    def count_work(self) -> None:
        self._backend.count_conflicts()

    def moves_along(self, path: Sequence[State]) -> Iterator[Move]:
        """The moves, with the user's ids, that lead from the start through these states."""
        backend = self._new_backend(warm=False)
        turn, solver = self.encoding.turn, backend.solver
        position = turn.literals(turn.level.start)
        for state in path:
            model = solver.get_model() if solver.solve([*position, *state]) else None
            move = turn.move_in(model) if model else None
            if model is None or move is None:
                raise RuntimeError("the solver no longer finds a turn that it found before")
            yield move
            position = [at - turn.stride for at in model[self.encoding.next_position] if at > 0]

    def _new_backend(self, *, warm: bool) -> Backend:
        # A warm start resumes from the last model instead of propagating the assumptions again.
        # It is right only if they stay the same until the solver has said "unsatisfiable".
        settings = {"warm_start": True} if warm and self._solver_name == "minisat22" else {}
        backend = Backend(self._solver_name, self.progress, **settings)
        backend.add(self.encoding.clauses)
        return backend
