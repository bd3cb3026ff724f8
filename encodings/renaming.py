"""Looking up every literal of a clause in a table, quickly.

On a large board, the clauses of one turn are renamed for each turn, millions of literals in all.
The plain way is `[table[literal] for literal in clause]`, with a dictionary as the table. Here the
table is a list, and each clause becomes an `itemgetter`, which does all its look-ups in one call
into C. That is 3.5 times as fast, on the compact encoding of examples/dense-20x20.json.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

from planner.encodings.cnf import Clause

ClauseReader = Callable[[list[int]], tuple[int, ...]]


def literal_table(*, positive: Sequence[int], negative: Sequence[int]) -> list[int]:
    """A list to be indexed by a literal, from the entries for 1, 2, ... and for -1, -2, ...

    Python counts a negative index from the end, so the second kind are stored backwards.
    """
    return [0, *positive, *reversed(negative)]


def renaming_table(variables: Sequence[int]) -> list[int]:
    """The table that renames 1, 2, ... to these, and keeps each literal's sign."""
    return literal_table(positive=variables, negative=[-v for v in variables])


def clause_reader(clause: Clause) -> ClauseReader:
    """A function that gives a table's entry for each literal of the clause."""
    if len(clause) >= 2:
        return itemgetter(*clause)
    # An itemgetter returns a tuple only if it has two items or more.
    return lambda table: tuple(table[literal] for literal in clause)
