"""The kind of proof that the user asks for, and its options."""

from __future__ import annotations

from typing import NamedTuple

from planner.encodings.frozen import FROZEN
from planner.proofs.trusted.claim import KINDS
from planner.puzzle.errors import InputError

AUTO = "auto"  # the default of each preference


class Preference(NamedTuple):
    """A flag of `prove`."""

    choices: tuple[str, ...]  # besides AUTO
    help: str
    kind: str | None = None  # the only one that it goes with


PREFERENCES = {
    "kind": Preference(tuple(KINDS), "the evidence"),
    "source": Preference(("solver", "layers"), "where a DRAT proof comes from", "drat"),
    "encoding": Preference(tuple(FROZEN), "the formula that an LRAT proof refutes", "lrat"),
}


class Wishes(NamedTuple):
    kind: str
    options: dict[str, str]  # those that are not AUTO

    @classmethod
    def of(cls, kind: str = AUTO, **options: str) -> Wishes:
        """Raises InputError."""
        for name, value in {"kind": kind, **options}.items():
            allowed = (AUTO, *PREFERENCES[name].choices)
            if value not in allowed:
                raise InputError(f"{name} is one of {', '.join(allowed)}, not {value!r}")
        given = {name: value for name, value in options.items() if value != AUTO}
        for name in given:
            if kind != PREFERENCES[name].kind:
                raise InputError(f"--{name} goes with --kind {PREFERENCES[name].kind}")
        return cls(kind, given)
