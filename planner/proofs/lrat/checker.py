"""Checking `lrat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from planner.encodings.table import FROZEN
from planner.encodings.unrolled import Unrolled
from planner.formats.text import quoted
from planner.methods.contract import Crash, Progress
from planner.proofs import check_lrat
from planner.proofs.check_layers import Rejected
from planner.proofs.claim import Claim
from planner.proofs.formula import require_same
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.wording import counted

# In MB. Left alone, cake_lpr fills 4 GB whatever the proof, and would trip our memory limit.
_CAKE_MEMORY = {"CML_HEAP_SIZE": "560", "CML_STACK_SIZE": "64"}


def check(level: Level, claim: Claim, folder: Path, progress: Progress) -> str:
    assert claim.turns
    if claim.encoding not in FROZEN:
        named = quoted(str(claim.encoding))
        raise Rejected(f"a certificate's encoding is {' or '.join(FROZEN)}, not {named}")
    formula, horizon = Unrolled(FROZEN[claim.encoding](level)), claim.turns - 1
    require_same(formula, horizon, folder / "formula.cnf")
    with (folder / "proof.lrat").open("rb") as proof:
        try:
            steps = check_lrat.check(formula.formula(horizon), proof)
        except check_lrat.Rejected as reason:
            raise Rejected(f"proof.lrat: {reason}") from None
        except ValueError as error:
            raise InputError(str(error), source=proof.name) from None
    del formula
    accepted = f"{counted(steps, 'step')} accepted by check_lrat{_second_opinion(folder)}"
    return f"{accepted}; this trusts the {claim.encoding} encoding"


def _second_opinion(folder: Path) -> str:
    """Asked only once our own checker has accepted, so nothing that it prints can prove a claim."""
    if not (program := shutil.which("cake_lpr")):
        return ""
    files = [(folder / name).resolve() for name in ("formula.cnf", "proof.lrat")]
    try:
        run = subprocess.run([program, *files], capture_output=True, env=_CAKE_MEMORY | os.environ)
    except OSError as error:
        return f"; cake_lpr could not be run: {error.strerror}"
    if run.returncode == 0 and run.stdout.strip() == b"s VERIFIED UNSAT":
        return " and by cake_lpr"
    said = (run.stdout + run.stderr).decode("utf-8", "replace").strip()
    if "failed" in said.lower() or "NOT VERIFIED" in said:
        raise Crash(f"check_lrat accepts the proof, but cake_lpr says {quoted(said)}")
    advice = ", so raise CML_HEAP_SIZE and --memory" if "exhausted" in said else ""
    return f"; cake_lpr gave no verdict: {quoted(said)}{advice}"
