"""claim.json: what a certificate says, and which evidence goes with it."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from msgspec import Struct

from planner.proofs.kinds import KINDS
from planner.version import __version__


class Claim(Struct, frozen=True):
    FORMAT: ClassVar[str] = "virus-planner-certificate"
    NEWEST: ClassVar[int] = 1  # a version also fixes the clauses of formula.cnf, and their order

    status: Literal["optimal", "unsolvable"]
    kind: str  # of KINDS, or "none" for a level that is already won
    turns: int | None = None
    kept: tuple[int, ...] = ()  # the ids in the relaxed level, if the layers use one

    def __post_init__(self) -> None:
        if self.kind not in (*KINDS, "none"):
            raise ValueError(f"'kind' must be {', '.join(KINDS)} or none")

    def facts(self) -> dict[str, Any]:
        return {"status": self.status, "turns": self.turns, "kind": self.kind, "kept": self.kept}

    def as_json(self) -> dict[str, Any]:
        return self.facts() | {"written_by": f"virus-planner {__version__}"}
