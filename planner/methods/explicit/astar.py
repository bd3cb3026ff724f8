"""Breadth-first search while the level is small; then A*, bounded by a relaxed level.

In a relaxed level some enzymes are gone and any set of the rest may move together. Merely
deleting enzymes would overestimate, because one of them may push several others in a turn. The
table of its distances to the exit is a *pattern database*.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from planner.methods.explicit.bitboard import Space

# Tuned on the booklet and the crowded set, which docs/performance.md describes.
SMALL_LEVEL = 10_000  # positions; up to here a bound costs more than it saves
RELAXED_POSITIONS = 20_000
MOST_KEPT = 10  # molecules; a relaxed position has a successor for each subset of them

NO_POSITION = 0


class PatternDatabase(NamedTuple):
    """A solved relaxed level."""

    kept: list[int]  # the molecules that it keeps
    mask: int  # their bits
    turns: dict[int, int]  # position & mask -> turns to the exit; all 0 if `is_unsolvable`
    is_unsolvable: bool = False


NO_DATABASE = PatternDatabase([], 0, {0: 0})


class Exploration(NamedTuple):
    path: list[int] | None  # from the start to a win; None if there is none
    depths: dict[int, int]
    database: PatternDatabase


Report = Callable[[int, Exploration], None]  # the fewest turns not ruled out, and what shows that


def shortest_path(
    space: Space,
    report: Report = lambda turns, so_far: None,
    relaxed_positions: int = RELAXED_POSITIONS,
    max_positions: float = float("inf"),
) -> Exploration | None:
    """Search for a shortest path to a win. Returns None if `max_positions` comes first."""
    if not relaxed_positions:
        return astar(space, NO_DATABASE, report, max_positions)
    if explored := astar(space, NO_DATABASE, report, min(SMALL_LEVEL, max_positions)):
        return explored
    database = unsolvable_relaxation(space, relaxed_positions) or best_database(
        space, relaxed_positions
    )
    if database.is_unsolvable:
        return Exploration(None, {}, database)
    return astar(space, database, report, max_positions)


def astar(
    space: Space, database: PatternDatabase, report: Report, max_positions: float
) -> Exploration | None:
    mask = database.mask
    left = database.turns
    wins = space.wins
    depths = {space.start: 0}
    parents = {space.start: NO_POSITION}
    if space.start & wins:
        return Exploration([space.start], depths, database)
    so_far = Exploration(None, depths, database)  # it grows with the depths
    total = left[space.start & mask]
    # A turn raises depth + estimate by 0, 1 or 2, so three lists stand in for a priority queue.
    # Taking the newest first dives for the exit.
    queues: list[list[int]] = [[space.start], [], []]
    while any(queues):
        # Without estimates, all that waits is `total` turns deep and no win, so it needs one more.
        report(total if mask else total + 1, so_far)
        while queues[0]:
            position = queues[0].pop()
            depth = depths[position] + 1
            if depth - 1 + left[position & mask] < total:
                continue  # it was expanded earlier, by a shorter way
            for leaving, arriving, _, _ in space.turns(position):
                after = (position ^ leaving) | arriving
                if after not in depths or depths[after] > depth:
                    depths[after] = depth
                    parents[after] = position
                    if after & wins:
                        report(depth, so_far)
                        return Exploration(_path_to(after, parents), depths, database)
                    queues[depth + left[after & mask] - total].append(after)
            if len(depths) > max_positions:
                return None
        queues = [queues[1], queues[2], []]
        total += 1
    return so_far


def best_database(space: Space, cap: int) -> PatternDatabase:
    """Keep the kinds that are most in the way, while the relaxed level has `cap` positions."""
    kept = [0]
    mask = space.kind_bits[0]
    reached = _relaxed_distances(space, [space.starts[0]], len(space.cells))
    # With every kind kept, the relaxed level would be no smaller than the real one.
    for members, bits in _kinds_by_weight(space)[:-1]:
        if not any(at & space.wins for at in reached) or len(kept + members) > MOST_KEPT:
            break
        larger = _relaxed_distances(space, [space.start & (mask | bits)], cap)
        if len(larger) > cap:
            break
        kept = kept + members
        mask = mask | bits
        reached = larger
    wins = [position for position in reached if position & space.wins]
    if not wins:
        return PatternDatabase(sorted(kept), mask, dict.fromkeys(reached, 0), is_unsolvable=True)
    # Relaxed turns can be undone, so the distance from the wins is the distance to them.
    return PatternDatabase(sorted(kept), mask, _relaxed_distances(space, wins, len(reached)))


def unsolvable_relaxation(space: Space, budget: float) -> PatternDatabase | None:
    """A few enzymes that lock the Virus in by themselves, if `budget` positions reveal any."""
    enzymes = [index for members, _ in _kinds_by_weight(space) for index in members]
    for size in range(1, len(enzymes)):
        for subset in combinations(enzymes, size):
            kept = sorted([0, *subset])
            start = sum(space.starts[index] for index in kept)
            reached = _relaxed_distances(space, [start], budget, stop_at=space.wins)
            budget -= len(reached)
            if budget < 0:
                return None
            if not any(position & space.wins for position in reached):
                return PatternDatabase(kept, 0, dict.fromkeys(reached, 0), is_unsolvable=True)
    return None


def _kinds_by_weight(space: Space) -> list[tuple[list[int], int]]:
    """The enzymes of each kind, and its bits. Large kinds with little room come first."""

    def lightness(kind: tuple[list[int], int]) -> tuple[int, int]:
        members, bits = kind
        return -len(space.molecules[members[0]]), bits.bit_count()

    _virus, *kinds = zip(space.kinds, space.kind_bits, strict=True)
    return sorted(kinds, key=lightness)


def _relaxed_distances(
    space: Space, sources: list[int], cap: float, stop_at: int = 0
) -> dict[int, int]:
    distances = dict.fromkeys(sources, 0)
    queue = list(sources)
    for position in queue:
        if len(queue) > cap or position & stop_at:
            break
        for after in space.relaxed_successors(position):
            if after not in distances:
                distances[after] = distances[position] + 1
                queue.append(after)
    return distances


def _path_to(position: int, parents: dict[int, int]) -> list[int]:
    path = []
    while position != NO_POSITION:
        path.append(position)
        position = parents[position]
    return list(reversed(path))
