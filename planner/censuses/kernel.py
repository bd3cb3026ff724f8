"""The census's inner loops, compiled by numba. Nothing else imports numba.

A turn is legal under some dead cells exactly when it is legal without them and neither position
covers one. So the graph is built once, and searched for many choices of dead cells at a time: each
position carries one bit for each choice.

Placements are numbered through all the molecules. A position is a row of them, twins in order.

numba compiles plain loops over arrays, so the pieces come as tables, which `tables.py` makes:

    first[m]      the number of molecule m's first placement
    twin[m]       whether m has the shape of m - 1
    meets[p, q]   bit d: a step of p in direction d bumps q. The bit OVERLAP: they share a cell
    ahead[p, d]   the placement one step on, or a negative number
    weight[p]     summed over a row, a key that no other position has
    clear[p]      the choices of dead cells that p does not cover

The loops over directions and words are written out where that keeps their values in registers.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

Array = np.ndarray[Any, Any]

WORDS = 6  # of 64 choices each: the standard board's 326 take one search
# Two more columns follow the words, so that a position's state is one cache line.
SLOT = WORDS  # in a layer, the position; in a position's state, its row in the newest layer
STAMP = WORDS + 1  # the depth of that layer
OVERLAP = 1 << 4
EMPTY = -1  # as a key in the hash table


def compiled(function: Callable[..., Any]) -> Any:
    try:
        return njit(function, cache=True, error_model="numpy")
    except RuntimeError:  # numba found no folder that it may write its cache to
        return njit(function, error_model="numpy")


@compiled
def list_wins(first: Array, twin: Array, meets: Array, wins: Array, rows: Array) -> int:
    """Fill `rows` with the won positions. Returns their number, or -1 if they do not fit."""
    last = len(twin) - 1
    count = 0
    m = 0
    # Backtracking: molecule m tries its next placement, and a twin starts beyond the one before.
    row = first[:-1] - 1
    while m >= 0:
        row[m] += 1
        if row[m] >= first[m + 1]:
            m -= 1
            continue
        fits = m > 0 or wins[row[0]]
        for other in range(m):
            fits &= meets[row[m], row[other]] < OVERLAP
        if fits and m < last:
            m += 1
            row[m] = row[m - 1] + first[m] - first[m - 1] if twin[m] else first[m] - 1
        elif fits:
            if count == len(rows):
                return -1
            for each in range(last + 1):
                rows[count, each] = row[each]
            count += 1
    return count


@compiled
def explore(
    first: Array, twin: Array, meets: Array, ahead: Array, weight: Array,
    rows: Array, count: int, table: Array, ends: Array, targets: Array,
) -> int:  # fmt: skip
    """Add every position that turns lead to from the first `count` rows, and note those turns.

    Any push can be undone in several turns, so these are also all that lead to those rows.
    Returns the number of positions, or -1 if they or their turns do not fit.
    """
    size = len(twin)
    mask = len(table) - 1
    edges = 0
    bumps = np.empty((size, 4), np.int64)
    after = np.empty(size, np.int64)
    for index in range(count):
        key = 0
        for m in range(size):
            key += weight[rows[index, m]]
        slot = _slot(table, mask, key)
        table[slot, 0], table[slot, 1] = key, index
    index = 0
    while index < count:
        if count + 4 * size > len(rows) or edges + 4 * size > len(targets):
            return -1
        for m in range(size):  # the molecules that m bumps in each direction, as bits
            left = up = right = down = 0
            for n in range(size):
                sides = int(meets[rows[index, m], rows[index, n]])
                left |= (sides & 1) << n
                up |= (sides >> 1 & 1) << n
                right |= (sides >> 2 & 1) << n
                down |= (sides >> 3 & 1) << n
            bumps[m, 0], bumps[m, 1], bumps[m, 2], bumps[m, 3] = left, up, right, down
        for d in range(4):
            stuck = 0
            for m in range(size):
                stuck |= (1 if ahead[rows[index, m], d] < 0 else 0) << m
            for chosen in range(size):
                moving = 0
                waiting = 1 << chosen
                while waiting and not waiting & stuck:
                    lowest_bit = waiting & -waiting
                    mover = _bits_in(lowest_bit - 1)
                    moving |= lowest_bit
                    waiting = (waiting | bumps[mover, d]) & ~moving
                if waiting:  # the chain has met a molecule that is stuck
                    stuck |= 1 << chosen
                    continue
                for m in range(size):
                    after[m] = ahead[rows[index, m], d] if moving >> m & 1 else rows[index, m]
                    n = m  # sort it in among its twins
                    while twin[n] and after[n] - first[n] < after[n - 1] - first[n - 1]:
                        shift = first[n] - first[n - 1]
                        after[n - 1], after[n] = after[n] - shift, after[n - 1] + shift
                        n -= 1
                key = 0
                for m in range(size):
                    key += weight[after[m]]
                slot = _slot(table, mask, key)
                if table[slot, 0] == EMPTY:
                    table[slot, 0], table[slot, 1] = key, count
                    for m in range(size):
                        rows[count, m] = after[m]
                    count += 1
                targets[edges] = table[slot, 1]
                edges += 1
        index += 1
        ends[index] = edges
    return count


@njit(inline="always")
def _slot(table: Array, mask: int, key: int) -> int:
    """A key's slot in the hash table.

    Keys that are close stay close, as the positions that follow one another do.
    """
    slot = (key + (key >> 4) * 0x9E3779B1) & mask
    while table[slot, 0] != key and table[slot, 0] != EMPTY:
        slot = (slot + 1) & mask
    return slot


@compiled
def reverse(count: int, ends: Array, targets: Array, starts: Array, sources: Array) -> None:
    """Turn the graph's edges round.

    The positions before position p are sources[starts[p] : starts[p + 1]].
    """
    # A counting sort of the edges by their target.
    starts[: count + 2] = 0
    for edge in range(ends[count]):
        starts[targets[edge] + 2] += 1
    for index in range(count):
        starts[index + 2] += starts[index + 1]
    for index in range(count):
        for edge in range(ends[index], ends[index + 1]):
            sources[starts[targets[edge] + 1]] = index
            starts[targets[edge] + 1] += 1


@compiled
def begin(rows: Array, count: int, wins: int, clear: Array, state: Array, layer: Array) -> None:
    """Start the backward search.

    A position awaits the choices of dead cells that it is clear of. The wins are layer 0.
    """
    for index in range(count):
        for word in range(WORDS):
            state[index, word] = clear[rows[index, 0], word]
        for m in range(1, rows.shape[1]):
            for word in range(WORDS):
                state[index, word] &= clear[rows[index, m], word]
        state[index, STAMP] = 0
    for index in range(wins):
        layer[index, SLOT] = index
        for word in range(WORDS):
            layer[index, word] = state[index, word]
            state[index, word] = 0


@compiled
def step_back(
    starts: Array, sources: Array, state: Array, layer: Array, earlier: Array, depth: int
) -> tuple[int, int]:
    """Fill `earlier` with the layer one turn further from the wins: rows of choices, then the
    position. Returns the number of rows, and of levels in them."""
    size = 0
    for entry in range(len(layer)):
        position = layer[entry, SLOT]
        a, b, c = layer[entry, 0], layer[entry, 1], layer[entry, 2]
        d, e, f = layer[entry, 3], layer[entry, 4], layer[entry, 5]
        for edge in range(starts[position], starts[position + 1]):
            p = sources[edge]
            u, v, w = a & state[p, 0], b & state[p, 1], c & state[p, 2]
            x, y, z = d & state[p, 3], e & state[p, 4], f & state[p, 5]
            if u | v | w | x | y | z:
                if state[p, STAMP] != depth:
                    state[p, STAMP] = depth
                    state[p, SLOT] = size
                    earlier[size, SLOT] = p
                    for word in range(WORDS):
                        earlier[size, word] = state[p, word]
                    size += 1
                state[p, 0] ^= u
                state[p, 1] ^= v
                state[p, 2] ^= w
                state[p, 3] ^= x
                state[p, 4] ^= y
                state[p, 5] ^= z
    levels = 0
    for entry in range(size):
        for word in range(WORDS):  # what it awaited before this layer, and no longer does
            earlier[entry, word] ^= state[earlier[entry, SLOT], word]
            levels += _bits_in(earlier[entry, word])
    return size, levels


@njit(inline="always")
def _bits_in(word: int) -> int:
    """The number of bits that are set.

    They are counted in pairs, then in fours, then in bytes, which the product adds up.
    """
    word -= word >> 1 & 0x5555555555555555
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56
