"""claim.json: what a certificate says, and which evidence goes with it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from planner.formats.level_json import parse_json, require_version
from planner.formats.text import read_text
from planner.puzzle.errors import InputError
from planner.version import __version__

FORMAT = "virus-planner-certificate"
VERSION = 1  # also fixes the clauses of formula.cnf, and their order


class Claim(NamedTuple):
    status: str  # optimal or unsolvable
    turns: int | None
    kind: str  # layers, drat, or none for a level that is already won
    kept: tuple[int, ...] = ()  # the ids in the relaxed level, if the layers use one

    def as_text(self) -> str:
        fields = {"format": FORMAT, "version": VERSION, **self._asdict()}
        return json.dumps(fields | {"written_by": f"virus-planner {__version__}"}) + "\n"


def read_claim(path: Path) -> Claim:
    try:
        fields = parse_json(read_text(path))
        if not isinstance(fields, dict):
            raise InputError("the claim must be a JSON object")
        require_version(fields, FORMAT, VERSION)
        status, turns, kind = (fields.get(name) for name in ("status", "turns", "kind"))
        kept = fields.get("kept", [])
        if status not in ("optimal", "unsolvable"):
            raise InputError("'status' must be optimal or unsolvable")
        if turns is not None and type(turns) is not int:
            raise InputError("'turns' must be a whole number or null")
        if kind not in ("layers", "drat", "none"):
            raise InputError("'kind' must be layers, drat or none")
        if not isinstance(kept, list) or any(type(id_) is not int for id_ in kept):
            raise InputError("'kept' must be a list of molecule ids")
    except InputError as error:
        raise error.within(str(path)) from None
    return Claim(status, turns, kind, tuple(kept))
