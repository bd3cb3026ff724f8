"""Clauses, named variables and cardinality."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

Literal = int
Clause = list[Literal]
Clauses = Iterator[Clause]


class Variables:
    """Hands out DIMACS variables 1, 2, ... and remembers what each one means."""

    def __init__(self) -> None:
        self._meanings: list[tuple[str, tuple[object, ...]]] = []

    def __len__(self) -> int:
        return len(self._meanings)

    def new(self, predicate: str, *arguments: object) -> Literal:
        self._meanings.append((predicate, arguments))
        return len(self._meanings)

    def name(self, variable: Literal) -> str:
        predicate, arguments = self._meanings[variable - 1]
        return f"{predicate}({','.join(map(str, arguments))})".replace(" ", "")


def at_most_one(literals: Sequence[Literal]) -> Clauses:
    """¬a ∨ ¬b for each pair."""
    for first, second in combinations(literals, 2):
        yield [-first, -second]


def shifted(clauses: Iterable[Sequence[Literal]], offset: int) -> list[Clause]:
    """The same clauses over the variables `offset` further on."""
    return [[lit + offset if lit > 0 else lit - offset for lit in clause] for clause in clauses]
