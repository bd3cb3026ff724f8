"""Checking `lrat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from planner.formats.text import quoted
from planner.methods.contract import Crash, Progress
from planner.proofs.certificate import Accepted, Certificate
from planner.proofs.evidence import check_lrat_evidence

# In MB. Left alone, cake_lpr fills 4 GB whatever the proof, and would trip our memory limit.
_CAKE_MEMORY = {"CML_HEAP_SIZE": "560", "CML_STACK_SIZE": "64"}
_CAKE_REFUSALS = ("checking failed", "parse failed", "not derived")  # it exits 0 all the same


def check(certificate: Certificate, progress: Progress) -> Accepted:
    summary, files = check_lrat_evidence(certificate)
    return Accepted(summary + _second_opinion(certificate.folder), files)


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
    if any(refusal in said.lower() for refusal in _CAKE_REFUSALS):
        raise Crash(f"check_lrat accepts the proof, but cake_lpr says {quoted(said)}")
    return f"; cake_lpr gave no verdict: {quoted(said)}{_advice_on(said)}"


def _advice_on(complaint: str) -> str:
    if "exhausted" in complaint:
        return ", so raise CML_HEAP_SIZE and --memory"
    return ", so lower CML_HEAP_SIZE" if "failed to allocate" in complaint else ""
