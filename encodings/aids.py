"""Help for probing on tight boards. It concerns only molecules of several cells: with one-cell
ones it costs more than it saves."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, permutations

from planner.encodings.cnf import Clauses, Literal
from planner.encodings.geometry import interchangeable
from planner.encodings.placements import PlacementEncoding
from planner.puzzle.board import DIRECTIONS


def bulky(turn: PlacementEncoding) -> list[int]:
    return [m for m in turn.molecules if m == 0 or len(turn.level.molecules[m].cells) > 1]


def across_a_turn(turn: PlacementEncoding) -> Clauses:
    """¬at(m,p) ∨ ¬at'(n,q), where the two overlap and no joint step explains it. Implied."""
    for m, n in permutations(bulky(turn), 2):
        anchors = {at: q for q, at in turn.at[n].items()}
        for p, (here, rivals) in zip(turn.at[m], turn.overlaps(m, n), strict=True):
            free = [d for d in DIRECTIONS if d.ahead(p) in turn.at[m]]
            for rival in rivals:
                origins = (turn.at[n].get(d.behind(anchors[rival])) for d in free)
                if not any(origin and origin not in rivals for origin in origins):
                    yield [-here, -(rival + turn.stride)]


def twin_groups(turn: PlacementEncoding) -> list[list[int]]:
    return [g for g in interchangeable(turn.fits) if len(g) > 1 and g[0] in bulky(turn)]


def sorting(
    landed: Sequence[Sequence[Literal]],
    relabelled: Sequence[Sequence[Literal]],
    filled: Sequence[Literal],
) -> Clauses:
    """Twins take their labels again, in order of placement. Each has a row, by placement.

    filled(p) ↔ ⋁m landed(m,p) ↔ ⋁m at(m,p);  exactly one at(m,p) for each m;  at(m,p) puts the next
    twin after p.
    """
    for rows in (landed, relabelled):
        for some, column in zip(filled, zip(*rows, strict=True), strict=True):
            yield [-some, *column]
            yield from ([-at, some] for at in column)
    for row in relabelled:
        yield list(row)
        yield from ([-a, -b] for i, a in enumerate(row) for b in row[:i])
    for first, second in pairwise(relabelled):
        for i, (a, b) in enumerate(zip(first, second, strict=True)):
            yield from ([-a, -other] for other in second[: i + 1])
            yield from ([-a, *second[i + 1 :]], [-b, *first[:i]])
