"""A certificate's formula.cnf must be the formula that the level itself gives."""

from __future__ import annotations

from itertools import zip_longest
from pathlib import Path

from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.proofs.check_layers import Rejected


def require_same(formula: Unrolled, horizon: int, path: Path) -> None:
    expected = dimacs.formula_lines(formula, horizon, comments=False)
    with path.open(encoding="utf-8-sig") as file:
        lines = (
            entry for entry in enumerate(file, 1) if entry[1].split(None, 1)[:1] not in ([], ["c"])
        )
        for wanted, entry in zip_longest(expected, lines, fillvalue=None):
            if not (
                entry and wanted and (entry[1] == wanted or entry[1].split() == wanted.split())
            ):
                place = f"line {entry[0]} differs" if entry else "it ends early"
                cause = f"is not this level's formula for at most {horizon} turns"
                raise Rejected(f"formula.cnf {cause}: {place}")
