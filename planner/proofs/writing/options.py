"""What the user asks of `prove`: the kind of proof, its options, and how far to go."""

from __future__ import annotations

from typing import NamedTuple

from planner.encodings.frozen import CERTIFIABLE, STRICTER
from planner.proofs.trusted.claim import KINDS, Claim
from planner.proofs.writing.cubes import is_wide
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level, Plan

AUTO = "auto"  # the default of each flag


class Flag(NamedTuple):
    """A flag of `prove`."""

    choices: tuple[str, ...]  # besides AUTO
    help: str
    kind: str | None = None  # the only one that it goes with


FLAGS = {
    "kind": Flag(tuple(KINDS), "the evidence"),
    "source": Flag(("solver", "layers"), "where a DRAT proof comes from", "drat"),
    "encoding": Flag(CERTIFIABLE, "the formula that an LRAT proof refutes", "lrat"),
}


class ProofOptions(NamedTuple):
    kind: str
    options: dict[str, str]  # those that are not AUTO
    gap: float | None = None  # the turns above the lower bound that are good enough
    plan: Plan | None = None  # one to start from, which has been replayed

    @classmethod
    def of(cls, kind: str = AUTO, **options: str) -> ProofOptions:
        """Check the user's flags. Raises InputError."""
        for name, value in {"kind": kind, **options}.items():
            allowed = (AUTO, *FLAGS[name].choices)
            if value not in allowed:
                raise InputError(f"{name} is one of {', '.join(allowed)}, not {value!r}")
        given = {name: value for name, value in options.items() if value != AUTO}
        for name in given:
            if kind != FLAGS[name].kind:
                raise InputError(f"--{name} goes with --kind {FLAGS[name].kind}")
        return cls(kind, given)

    def encoding_for(self, level: Level, so_far: Claim) -> str:
        """The encoding for the next refutation.

        If a shorter horizon had a model that is no plan, every longer one has it too.
        """
        suited = "flow" if is_large(level) and self.kind != "drat" else "placements"
        wanted = self.options.get("encoding", suited)
        return STRICTER[wanted] if STRICTER.get(wanted, "") == so_far.encoding else wanted

    def has_cubes(self, level: Level) -> bool:
        return self.kind != "drat" and is_wide(level, self.options.get("encoding"))

    def admit(self, claim: Claim) -> bool:
        """Whether its evidence is of the kind that is asked for."""
        wanted = self.options.get("encoding", claim.encoding)
        stands_in = wanted in STRICTER and claim.encoding == STRICTER[wanted]
        return self.kind in (AUTO, claim.kind) and (claim.encoding == wanted or stands_in)
