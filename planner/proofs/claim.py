"""claim.json: what a certificate says, and which evidence goes with it."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from msgspec import Struct

from planner.proofs.kinds import KINDS
from planner.version import __version__


class Claim(Struct, frozen=True):
    FORMAT: ClassVar[str] = "virus-planner-certificate"
    NEWEST: ClassVar[int] = 2  # a version also fixes the clauses of formula.cnf, and their order

    status: Literal["optimal", "unsolvable"]
    kind: str  # of KINDS, or "none" for a level that is already won
    turns: int | None = None
    kept: tuple[int, ...] = ()  # the ids in the relaxed level, if the layers use one
    encoding: str | None = None  # of formula.cnf, from version 2 on
    version: int = NEWEST

    def __post_init__(self) -> None:
        known = [name for name, kind in KINDS.items() if kind.version <= self.version]
        if self.kind not in (*known, "none"):
            raise ValueError(f"in version {self.version}, 'kind' is {', '.join(known)} or none")

    def facts(self) -> dict[str, Any]:
        facts = {"status": self.status, "turns": self.turns, "kind": self.kind, "kept": self.kept}
        return facts | ({"encoding": self.encoding} if self.encoding else {})

    def as_json(self) -> dict[str, Any]:
        """In the oldest version that has its kind, so that copied checkers keep working."""
        version = KINDS[self.kind].version if self.kind in KINDS else 1
        return {"version": version, **self.facts(), "written_by": f"virus-planner {__version__}"}
