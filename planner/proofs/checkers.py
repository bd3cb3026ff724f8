"""Checking a certificate of any kind, with every checker that this machine has."""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.formats.text import quoted
from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.proofs.trusted.certificate import Certificate
from planner.proofs.trusted.check_layers import Rejected
from planner.proofs.trusted.evidence import Accepted
from planner.proofs.trusted.judgement import check_lower_bound, judge_certificate
from planner.proofs.trusted.verdict import Verdict
from planner.puzzle.errors import InputError

# In MB. Left alone, cake_lpr fills 4 GB whatever the proof, and would trip our memory limit.
_CAKE_MEMORY = {"CML_HEAP_SIZE": "560", "CML_STACK_SIZE": "64"}
_CAKE_REFUSALS = ("checking failed", "parse failed", "not derived")  # it exits 0 all the same


def check_certificate(folder: Path, progress: Progress) -> Verdict:
    """Judge a certificate. Raises InputError if the certificate cannot be read."""
    verdict = judge_certificate(folder, partial(_check_with_dratify, progress))
    for path in verdict.checked:
        if path.name == "proof.lrat":
            return replace(verdict, reason=verdict.reason + _second_opinion(path.parent))
    return verdict


def check_evidence(certificate: Certificate, progress: Progress) -> Accepted:
    """Check the lower bound alone. Raises Rejected, also if the evidence is garbled, or OSError."""
    try:
        return check_lower_bound(certificate, partial(_check_with_dratify, progress))
    except (InputError, UnicodeDecodeError) as error:
        raise Rejected(str(error)) from None


def _check_with_dratify(progress: Progress, certificate: Certificate) -> Accepted:
    from planner.proofs.trusted import check_drat  # dratify loads slowly

    return check_drat.check(certificate, progress)


def _second_opinion(folder: Path) -> str:
    """What cake_lpr says of the proof, in words.

    It is asked only once our own checker has accepted, so nothing that it prints can prove a claim.
    """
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
