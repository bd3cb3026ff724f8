"""Showing that a jammed level has no plan, by listing the few positions that it can reach.

The frontier's clauses cover every placement of every molecule, which on a large level takes far
longer to build than a jam takes to list. Here each molecule is on a leash. If no position pulls a
leash taut, then the leashes have forbidden no move, and the list is that of the level itself.
"""

from __future__ import annotations

from collections.abc import Iterator

from planner.encodings.cnf import Literal
from planner.encodings.compact import CompactEncoding
from planner.methods.contract import Progress
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.puzzle.level import Level

FIRST_LEASH = 2  # steps from the start

Placed = frozenset[Literal]  # a position, as its true at(m,p)


def is_jammed(level: Level, progress: Progress, solver: str) -> bool:
    """Whether no position within reach wins. It lists them all, so they had better be few."""
    leash = FIRST_LEASH
    while True:
        turn = CompactEncoding(level, reach=leash)
        taut = {
            at[p]
            for at, steps_to in zip(turn.at, turn.steps_to, strict=True)
            for p, steps in steps_to.items()
            if steps == leash
        }
        for placed in _positions(turn, progress, solver):
            if placed.intersection(turn.goal()):
                return False
            if placed & taut:
                break
        else:
            return True
        leash *= 2


def _positions(turn: CompactEncoding, progress: Progress, solver: str) -> Iterator[Placed]:
    """Breadth first. Each is blocked as a next position, so that it is found only once."""
    backend = PySatCore(solver, progress)
    backend.add(turn.clauses)
    progress.count(variables=turn.stride + turn.position_size, clauses=len(turn.clauses))
    variables = range(1, turn.position_size + 1)
    found: list[Placed] = []

    def note(placed: Placed) -> Placed:
        found.append(placed)
        backend.add([[-(at + turn.stride) for at in placed]])
        backend.count_work()
        progress.count(positions=1)
        return placed

    yield note(frozenset(turn.literals(turn.level.start)))
    for before in found:  # it grows meanwhile
        for model in backend.models([at if at in before else -at for at in variables]):
            yield note(frozenset(at for at in variables if model[at + turn.stride - 1] > 0))
