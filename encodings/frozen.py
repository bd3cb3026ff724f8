"""The encodings that a certificate may name. Their clauses, and their order, must never change."""

from __future__ import annotations

from collections.abc import Callable

from planner.encodings.compact import CompactEncoding
from planner.encodings.placements import PlacementEncoding
from planner.encodings.pruned import PrunedFormula
from planner.encodings.unrolled import Unrolled
from planner.puzzle.level import Level

FormulaFor = Callable[[Level, int], Unrolled]  # from a level and a horizon

FOR_ONE_HORIZON: dict[str, FormulaFor] = {
    "pruned": lambda level, horizon: PrunedFormula(level, horizon, ranks=False),
    "pruned-ranked": lambda level, horizon: PrunedFormula(level, horizon, ranks=True),
}
FROZEN: dict[str, FormulaFor] = {
    "placements": lambda level, horizon: Unrolled(PlacementEncoding(level)),
    "compact": lambda level, horizon: Unrolled(CompactEncoding(level)),
    **FOR_ONE_HORIZON,
}
STRICTER = {"pruned": "pruned-ranked"}  # which takes its place if it has a model that is no plan
