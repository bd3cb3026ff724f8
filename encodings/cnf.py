"""Clauses, named variables and cardinality."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from math import ceil, sqrt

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
        return name_of(*self._meanings[variable - 1])


def name_of(predicate: str, arguments: Iterable[object]) -> str:
    return f"{predicate}({','.join(map(str, arguments))})".replace(" ", "")


def at_most_one(literals: Sequence[Literal]) -> Clauses:
    """¬a ∨ ¬b for each pair."""
    for first, second in combinations(literals, 2):
        yield [-first, -second]


class AtMostOne:
    """At most one of some literals.

    For a few, that is a clause for each pair. For many, it is the product encoding: lay them out in
    a grid, let each imply its row and its column, and allow one row and one column.
    """

    PAIRWISE_UP_TO = 30

    def __init__(self, size: int, new_variable: Callable[[str, int], Literal]) -> None:
        side = ceil(sqrt(size)) if size > self.PAIRWISE_UP_TO else 0
        self.rows = [new_variable("row", index) for index in range(side)]
        self.columns = [new_variable("column", index) for index in range(side)]

    def clauses(self, literals: Sequence[Literal]) -> Clauses:
        if not self.rows:
            yield from at_most_one(literals)
            return
        for literal, (row, column) in zip(literals, product(self.rows, self.columns), strict=False):
            yield [-literal, row]
            yield [-literal, column]
        yield from at_most_one(self.rows)
        yield from at_most_one(self.columns)


def ladder(literals: Sequence[Literal], rungs: Sequence[Literal]) -> Clauses:
    """At most one, by a sequential counter: rung i follows from any literal up to i."""
    for literal, rung in zip(literals[:-1], rungs, strict=False):
        yield [-literal, rung]
    for i, literal in enumerate(literals[1:]):
        yield [-rungs[i], -literal]
        if i + 2 < len(literals):
            yield [-rungs[i], rungs[i + 1]]


def less_than(
    condition: Literal, low: Sequence[Literal], high: Sequence[Literal], ties: Sequence[Literal]
) -> Clauses:
    """condition → low < high, highest bit first. Tie i says that the bits up to i are equal."""
    for a, b, tie in zip(low, high, ties, strict=True):
        yield [-condition, -a, b]
        yield [-condition, -a, tie]
        yield [-condition, b, tie]
        condition = tie
    yield [-condition]


def shifted(clauses: Iterable[Sequence[Literal]], offset: int) -> list[Clause]:
    """The same clauses over the variables `offset` further on."""
    return [[lit + offset if lit > 0 else lit - offset for lit in clause] for clause in clauses]


def scramble(clauses: list[Clause], seed: int) -> None:
    """Shuffle the clauses and the literals of each, unless the seed is 0."""
    if seed:
        from random import Random

        shuffle = Random(seed).shuffle
        shuffle(clauses)
        for clause in clauses:
            shuffle(clause)
