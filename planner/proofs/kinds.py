"""The table of proof kinds. Parts are imported on use, so that checking loads no solver."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    files: tuple[str, ...]
    writer: str  # a module with write(solution, folder, progress) -> Claim
    checker: str  # a module with check(level, claim, folder, progress) -> what was checked
    shows_unsolvable: bool = False


KINDS = {
    "layers": Kind(
        ("layers.txt", "relaxed.txt"),
        "planner.proofs.layers.writer",
        "planner.proofs.layers.checker",
        shows_unsolvable=True,
    ),
    "drat": Kind(
        ("formula.cnf", "proof.drat"), "planner.proofs.drat.writer", "planner.proofs.drat.checker"
    ),
}
