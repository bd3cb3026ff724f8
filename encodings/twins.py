"""Symmetry breaking for *twins*: enzymes of one shape that can reach the same placements.

Swapping twins changes nothing, but a solver would refute each order of them anew. So after each
turn, the twins take their labels again, in order of placement.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from planner.encodings.cnf import Clauses, Literal

Rows = Sequence[Sequence[Literal]]  # for each twin, a variable for each placement


def sorting(landed: Rows, relabelled: Rows, filled: Sequence[Literal]) -> Clauses:
    """The clauses that sort the twins.

    `relabelled` has the placements in which they have `landed`, in order.
    """
    yield from _filling(landed, filled)
    yield from _filling(relabelled, filled)
    for row in relabelled:
        yield from _exactly_one(row)
    for first, second in pairwise(relabelled):
        yield from _in_order(first, second)


def _filling(rows: Rows, filled: Sequence[Literal]) -> Clauses:
    """filled(p) ↔ ⋁m at(m,p)."""
    for some, column in zip(filled, zip(*rows, strict=True), strict=True):
        yield [-some, *column]
        for at in column:
            yield [-at, some]


def _exactly_one(row: Sequence[Literal]) -> Clauses:
    yield list(row)
    for index, at in enumerate(row):
        for earlier in row[:index]:
            yield [-at, -earlier]


def _in_order(first: Sequence[Literal], second: Sequence[Literal]) -> Clauses:
    """at(m,p) puts the next twin n after p;  at(n,p) puts m before p."""
    for p in range(len(first)):
        for too_early in second[: p + 1]:
            yield [-first[p], -too_early]
        yield [-first[p], *second[p + 1 :]]
        yield [-second[p], *first[:p]]
