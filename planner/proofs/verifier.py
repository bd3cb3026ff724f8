"""Checking a certificate folder, trusting nothing in it."""

from __future__ import annotations

import hashlib
from math import inf
from pathlib import Path
from typing import NamedTuple

from planner.formats.levels import load_level
from planner.formats.plans import load_plan
from planner.methods.contract import Progress
from planner.proofs import check_layers
from planner.proofs.check_layers import Rejected, require
from planner.proofs.claim import Claim, read_claim
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.wording import counted


class Verdict(NamedTuple):
    claim: Claim
    level_file: str
    level: Level
    accepted: bool
    reason: str  # what was checked, or why the certificate is rejected


def verify(folder: Path, progress: Progress) -> Verdict:
    """Raises InputError if the certificate cannot be read."""
    if not (folder / "claim.json").is_file():
        raise InputError("this is no finished certificate: no claim.json", source=str(folder))
    claim = read_claim(folder / "claim.json")
    files = [path for path in (folder / "level.txt", folder / "level.json") if path.is_file()]
    if len(files) != 1:
        raise InputError("expected exactly one of level.txt and level.json", source=str(folder))
    level = load_level(files[0])
    plan = load_plan(folder / "plan.txt") if claim.status == "optimal" else ()
    try:
        accepted, reason = True, _check(level, plan, claim, folder, progress)
    except Rejected as rejection:
        accepted, reason = False, str(rejection)
    except UnicodeDecodeError:
        raise InputError("the evidence is not text", source=str(folder)) from None
    except OSError as error:
        if not error.filename or Path(error.filename).parent != folder:
            raise
        raise InputError(f"cannot read it: {error.strerror}", source=error.filename) from None
    return Verdict(claim, str(files[0]), level, accepted, reason)


def fingerprint(level: Level) -> str:
    """The same for a level in any format and under any turn limit."""
    facts = sorted(level.open_cells), level.board.exit, [(m.id, m.cells) for m in level.molecules]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def _check(level: Level, plan: Plan, claim: Claim, folder: Path, progress: Progress) -> str:
    molecules = {molecule.id: list(molecule.cells) for molecule in level.molecules}
    game = check_layers.Game(set(level.open_cells), level.board.exit, molecules)
    require((claim.turns is None) == (claim.status == "unsolvable"), "the claim contradicts itself")
    if claim.turns is not None:
        moves = [(move.molecule, move.direction.name) for move in plan]
        check_layers.check_plan(game, moves, claim.turns)
    if claim.turns == 0:
        return "the Virus starts on the exit"
    require(claim.kind != "none", "the claim needs evidence and names none")
    if claim.kind == "layers":
        size = check_layers.check_no_plan(game, folder, claim.turns or inf, list(claim.kept))
        relaxed = f", relaxed to molecules {', '.join(map(str, claim.kept))}" if claim.kept else ""
        return f"layers: {counted(size, 'position')}{relaxed}"
    if claim.turns is None:
        raise Rejected("a DRAT proof is about one horizon, so it cannot show that no plan exists")
    from planner.proofs.check_drat import check_refutation

    checker = check_refutation(level, claim.turns - 1, folder, progress)
    return f"drat: accepted by {checker}; this trusts the encoding"
