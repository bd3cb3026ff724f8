"""The options that several SAT methods share."""

from typing import Annotated

from planner.encodings.table import ENCODINGS
from planner.encodings.turn import TurnEncoding
from planner.puzzle.errors import InputError

ENCODING_NAMES = ", ".join(ENCODINGS)

Solver = Annotated[str, "the SAT back end"]
Encoding = Annotated[str, ENCODING_NAMES]
Symmetry = Annotated[bool, "merge interchangeable enzymes"]
Bound = Annotated[int, "positions to spend on a relaxed level for a lower bound; 0 for none"]
Propagate = Annotated[bool, "list moves by unit propagation; off finds each as a model"]
Refresh = Annotated[bool, "with propagate=off, renew a solver that blocking clauses slow down"]
Warm = Annotated[bool, "with propagate=off, resume from the last model (minisat22 only)"]
Seed = Annotated[int, "shuffle the clauses and their literals; 0 leaves them in order"]


def encoding_named(name: str) -> type[TurnEncoding]:
    if name not in ENCODINGS:
        raise InputError(f"encoding is one of {ENCODING_NAMES}, not {name!r}")
    return ENCODINGS[name]
