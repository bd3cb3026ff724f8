"""Whether the kernel can hold the positions of some pieces."""

from __future__ import annotations

from math import inf

from planner.censuses.pieces import Pieces
from planner.running.tasks import LimitReached

# The kernel keeps sets of molecules, and a position's key, in signed 64-bit words.
MOST_MOLECULES = 62
MOST_KEYS = 2**62
MOST_ENTRIES = 2**31  # in one array
# Of its arrays, which double as they grow.
BYTES_PER_POSITION = 330
BYTES_PER_PLACEMENT = 28
INTERPRETER_MIB = 40


def most_positions(pieces: Pieces, memory_mib: int | None) -> float:
    """The most positions that fit in memory.

    Raises LimitReached at once if the pieces have far more.
    """
    molecules = len(pieces.shapes)
    if molecules > MOST_MOLECULES or pieces.arrangements() >= MOST_KEYS:
        raise LimitReached("these pieces are too many for a census, under any memory limit")
    mib_each = (BYTES_PER_POSITION + BYTES_PER_PLACEMENT * molecules) / 2**20
    most = min(((memory_mib or inf) - INTERPRETER_MIB) / mib_each, MOST_ENTRIES / molecules)
    estimate = pieces.estimated_positions()
    if estimate > most:
        need = f"about {estimate:.2g} positions, which need {estimate * mib_each:,.0f} MiB"
        raise LimitReached(f"these pieces have {need}: too big for the memory limit")
    return most
