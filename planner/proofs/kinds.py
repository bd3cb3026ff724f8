"""The table of proof kinds, in which each declares its files, its options and what it can show.

A kind's code is in the folder of its name: `writer.py` has `write(solution, folder, progress)`, and
`checker.py` has `check(certificate, progress)`. They are imported on use: a check loads no solver.
"""

from __future__ import annotations

from typing import NamedTuple

from planner.encodings.frozen import FROZEN

AUTO = "auto"  # the default of the kind, and of each of its options


class KindOption(NamedTuple):
    choices: tuple[str, ...]  # besides AUTO
    help: str


class Kind(NamedTuple):
    files: tuple[str, ...]
    options: dict[str, KindOption]  # each is a flag of `prove`
    shows_unsolvable: bool = False
    needs_search: bool = False  # whether it is written from what the explicit search has seen
    version: int = 1  # the first of the certificate format that has it


KINDS = {
    "layers": Kind(
        files=("layers.txt", "relaxed.txt"),
        options={},
        shows_unsolvable=True,
        needs_search=True,
    ),
    "drat": Kind(
        files=("formula.cnf", "proof.drat"),
        options={"source": KindOption(("solver", "layers"), "where a DRAT proof comes from")},
    ),
    "lrat": Kind(
        files=("formula.cnf", "proof.lrat"),
        options={"encoding": KindOption(tuple(FROZEN), "the formula that an LRAT proof refutes")},
        version=2,
    ),
}

_EVIDENCE = dict.fromkeys(name for kind in KINDS.values() for name in kind.files)
CERTIFICATE_FILES = ("claim.json", "level.txt", "level.json", "plan.txt", *_EVIDENCE)
