"""claim.json: what a certificate says, and which evidence goes with it.

Version 2 added the kind `lrat`, version 3 the status `bounded`, and version 4 the encoding `flow`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from planner.encodings.flow import Group
from planner.proofs.trusted.check_flow import groups_in
from planner.proofs.trusted.check_layers import listed, natural, numbers_in, read_json
from planner.version import __version__


class Kind(NamedTuple):
    files: tuple[str, ...]
    shows_unsolvable: bool = False
    since_version: int = 1


KINDS = {
    "layers": Kind(("layers.txt", "relaxed.txt"), shows_unsolvable=True),
    "drat": Kind(("formula.cnf", "proof.drat")),
    "lrat": Kind(("formula.cnf", "proof.lrat"), since_version=2),
}

EVIDENCE_FILES = tuple(dict.fromkeys(name for kind in KINDS.values() for name in kind.files))
# For its reader, in every certificate. No claim rests on them.
GUIDES = ("README.md", "check.py")
CERTIFICATE_FILES = ("claim.json", "level.txt", "level.json", "plan.txt", *EVIDENCE_FILES)


@dataclass(frozen=True)
class Claim:
    FORMAT: ClassVar[str] = "virus-planner-certificate"
    NEWEST: ClassVar[int] = 4  # a version also fixes the clauses that formula.cnf may have

    status: str  # optimal, bounded or unsolvable
    kind: str  # layers, lrat or drat; none for a lower bound of 0
    turns: int | None = None  # the fewest, if it is optimal
    kept: tuple[int, ...] = ()  # the ids in the relaxed level, if the layers use one
    encoding: str | None = None  # of an LRAT proof's formula
    version: int = NEWEST
    lower_bound: int | None = None  # no plan has fewer turns; None if there is no plan
    upper_bound: int | None = None  # the turns of its plan, if it has one
    moving: bool = False  # whether `prove` was stopped as it put the files in place
    groups: tuple[Group, ...] = ()  # whose loop clauses a flow formula has

    @classmethod
    def of_bound(cls, lower: int | None, kind: str, **details: Any) -> Self:
        """The claim of a lower bound, as yet without a plan."""
        return cls("bounded", kind, **details).between(lower, None)

    def between(self, lower: int | None, upper: int | None) -> Self:
        """This claim with other bounds, and with the status and the turns that follow from them."""
        if lower is None:
            return replace(
                self, status="unsolvable", turns=None, lower_bound=None, upper_bound=None
            )
        status, turns = ("optimal", upper) if lower == upper else ("bounded", None)
        return replace(self, status=status, turns=turns, lower_bound=lower, upper_bound=upper)

    def facts(self) -> dict[str, Any]:
        facts = {"status": self.status, "turns": self.turns, "kind": self.kind, "kept": self.kept}
        if self.status == "bounded":
            facts |= {"lower_bound": self.lower_bound, "upper_bound": self.upper_bound}
        return facts | ({"encoding": self.encoding} if self.encoding else {})

    def as_json(self) -> dict[str, Any]:
        moving = {"moving": True} if self.moving else {}
        listing = [[[kind, list(p)] for kind, p in group] for group in self.groups]
        groups = {"groups": listing} if self.encoding == "flow" else {}
        return self.facts() | groups | moving | {"written_by": f"virus-planner {__version__}"}


def read_claim(path: Path) -> Claim:
    """Read claim.json. Raises ValueError."""
    fields = read_json(path)
    version = version_in(fields, Claim.FORMAT, Claim.NEWEST)
    kinds = [name for name, kind in KINDS.items() if kind.since_version <= version]
    if fields.get("kind") not in (*kinds, "none"):
        raise ValueError(f"in version {version}, 'kind' is {', '.join(kinds)} or none")
    statuses = ["optimal", "unsolvable"] + (["bounded"] if version >= 3 else [])
    if fields.get("status") not in statuses:
        raise ValueError(f"in version {version}, 'status' is {' or '.join(statuses)}")
    encoding = fields.get("encoding")
    if not isinstance(encoding, str | None):
        raise ValueError("'encoding' is a name")
    turns, lower, upper = numbers_in(fields)
    kept = tuple(map(natural, listed(fields.get("kept", []))))
    moving = fields.get("moving") is True
    status, kind = fields["status"], fields["kind"]
    return Claim(
        status, kind, turns, kept, encoding, version, lower, upper, moving, groups_in(fields)
    )


def version_in(fields: dict[str, Any], format_name: str, newest: int) -> int:
    if fields.get("format", format_name) != format_name:
        raise ValueError(f"the format is not '{format_name}'")
    version = natural(fields.get("version"))
    if not 1 <= version <= newest:
        raise ValueError(f"the version is {version}, and this release reads up to version {newest}")
    return version
