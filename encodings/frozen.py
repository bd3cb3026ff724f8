"""The encodings that a certificate may name. Their clauses, and their order, must never change."""

from __future__ import annotations

from planner.encodings.compact import CompactEncoding
from planner.encodings.placements import PlacementEncoding
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level

FROZEN: dict[str, type[PlacementEncoding]] = {
    "placements": PlacementEncoding,
    "compact": CompactEncoding,
}


def name_suited_to(level: Level) -> str:
    """Clauses about pairs of molecules propagate well, but on a large level they are too many."""
    return "compact" if is_large(level) else "placements"
