"""Turning an outside solver's answer into a plan."""

from __future__ import annotations

from planner.exports.decoding import Decoded, decode_answer
from planner.formats.formulas.horizons import require_horizon
from planner.formats.levels import LevelLike, as_level
from planner.formats.text import Source
from planner.methods.sat.options import EncodingLike
from planner.running.tasks import Watcher


def decode(
    level: LevelLike,
    answer: Source,
    *,
    horizon: int | None = None,
    encoding: EncodingLike = "placements",
    watcher: Watcher | None = None,
) -> Decoded:
    """The plan in the file `answer`, which a solver has written for an export. It is replayed."""
    if horizon is not None:
        require_horizon(horizon)
    return decode_answer(as_level(level), answer, horizon, encoding, watcher or Watcher())
