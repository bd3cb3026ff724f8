"""Judging one certificate, trusting nothing in it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from planner.proofs.trusted.certificate import Certificate, read_certificate, reading
from planner.proofs.trusted.check_layers import (
    Rejected,
    check_plan,
    check_status,
    read_plan,
    require,
)
from planner.proofs.trusted.claim import KINDS
from planner.proofs.trusted.evidence import Accepted, check_layers_evidence, check_lrat_evidence
from planner.proofs.trusted.verdict import Verdict
from planner.puzzle.errors import InputError

CheckEvidence = Callable[[Certificate], Accepted]  # raises Rejected


def judge_certificate(folder: Path, check_drat: CheckEvidence) -> Verdict:
    """Check a certificate's plan and its evidence.

    Raises InputError if the certificate cannot be read.
    """
    certificate = read_certificate(folder)
    try:
        reason, files = _check_claim(certificate, check_drat)
        paths = map(certificate.folder.joinpath, files)
        checked = (folder / "claim.json", certificate.level_file, *paths)
    except Rejected as rejection:
        reason = str(rejection)
        checked = ()
    except UnicodeDecodeError:
        raise InputError("the evidence is not text", source=str(folder)) from None
    except OSError as error:
        if not error.filename or Path(error.filename).parent != certificate.folder:
            raise
        raise InputError(f"cannot read it: {error.strerror}", source=error.filename) from None
    return Verdict(
        folder,
        verified=bool(checked),
        reason=reason,
        claim=certificate.claim,
        level=certificate.level,
        level_file=str(certificate.level_file),
        fingerprint=certificate.setup.fingerprint(),
        checked=checked,
    )


def _check_claim(certificate: Certificate, check_drat: CheckEvidence) -> Accepted:
    check_upper_bound(certificate)
    accepted = check_lower_bound(certificate, check_drat)
    return Accepted(accepted.summary, ("plan.txt", *accepted.files))


def check_upper_bound(certificate: Certificate) -> None:
    claim = certificate.claim
    plan_file = certificate.folder / "plan.txt"
    has_plan = claim.upper_bound is not None
    check_status(claim.status, claim.turns, claim.lower_bound, claim.upper_bound)
    with reading(plan_file):
        plan = read_plan(plan_file) if plan_file.exists() or has_plan else []
    if claim.upper_bound is not None:
        check_plan(certificate.game(), plan, claim.upper_bound)
    require(has_plan or not plan, "the claim has no plan, but plan.txt has moves")


def check_lower_bound(certificate: Certificate, check_drat: CheckEvidence) -> Accepted:
    claim = certificate.claim
    if claim.lower_bound == 0:
        is_won = claim.turns == 0
        return Accepted("the Virus starts on the exit" if is_won else "a bound of 0 is no news", ())
    require(claim.kind != "none", "the claim needs evidence and names none")
    cause = "is about one horizon, so it cannot show that no plan exists"
    is_suited = claim.status != "unsolvable" or KINDS[claim.kind].shows_unsolvable
    require(is_suited, f"a proof of kind {claim.kind} {cause}")
    checkers = {"layers": check_layers_evidence, "lrat": check_lrat_evidence, "drat": check_drat}
    summary, files = checkers[claim.kind](certificate)
    return Accepted(f"{claim.kind}: {summary}", files)
