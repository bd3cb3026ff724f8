"""Checking a certificate folder, trusting nothing in it."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from planner.formats import records
from planner.formats.levels import load_level
from planner.formats.plans import load_plan
from planner.methods.contract import Progress
from planner.proofs.check_layers import Rejected, check_plan, require
from planner.proofs.claim import Claim
from planner.proofs.kinds import KINDS
from planner.proofs.layers.checker import game_of
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan


@dataclass(frozen=True)
class Verdict:
    """True only if verified."""

    folder: Path
    verified: bool
    reason: str  # what was checked, or why not
    stopped: str | None = None  # if it was not judged: unreadable, timeout, memory, crash, ...
    claim: Claim | None = None
    level: Level | None = None
    level_file: str | None = None
    parts: tuple[Verdict, ...] = ()  # of a bundle

    def __bool__(self) -> bool:
        return self.verified


def read_certificate(folder: Path) -> tuple[Claim, Level, Path]:
    if not (folder / "claim.json").is_file():
        raise InputError("this is no finished certificate: no claim.json", source=str(folder))
    claim = records.load(folder / "claim.json", Claim)
    files = [path for path in (folder / "level.txt", folder / "level.json") if path.is_file()]
    if len(files) != 1:
        raise InputError("expected exactly one of level.txt and level.json", source=str(folder))
    return claim, load_level(files[0]), files[0]


def check_certificate(folder: Path, progress: Progress) -> Verdict:
    """Raises InputError if the certificate cannot be read."""
    claim, level, level_file = read_certificate(folder)
    plan = load_plan(folder / "plan.txt") if claim.status == "optimal" else ()
    try:
        verified, reason = True, _check(level, plan, claim, folder, progress)
    except Rejected as rejection:
        verified, reason = False, str(rejection)
    except UnicodeDecodeError:
        raise InputError("the evidence is not text", source=str(folder)) from None
    except OSError as error:
        if not error.filename or Path(error.filename).parent != folder:
            raise
        raise InputError(f"cannot read it: {error.strerror}", source=error.filename) from None
    return Verdict(folder, verified, reason, None, claim, level, str(level_file))


def _check(level: Level, plan: Plan, claim: Claim, folder: Path, progress: Progress) -> str:
    require((claim.turns is None) == (claim.status == "unsolvable"), "the claim contradicts itself")
    if claim.turns is not None:
        moves = [(move.molecule, move.direction.name) for move in plan]
        check_plan(game_of(level), moves, claim.turns)
    if claim.turns == 0:
        return "the Virus starts on the exit"
    require(claim.kind != "none", "the claim needs evidence and names none")
    kind = KINDS[claim.kind]
    cause = (
        f"a proof of kind {claim.kind} is about one horizon, so it cannot show that no plan exists"
    )
    require(claim.turns is not None or kind.shows_unsolvable, cause)
    return f"{claim.kind}: {import_module(kind.checker).check(level, claim, folder, progress)}"
