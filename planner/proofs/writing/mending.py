"""A certificate that is not as `prove` left it. Its bound and its plan each stay if they check."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from planner.formats.plans import load_plan
from planner.methods.progress import Progress
from planner.outputs.output import Remark
from planner.proofs.checkers import check_evidence
from planner.proofs.scripts import guides_for
from planner.proofs.trusted.certificate import Certificate, read_certificate
from planner.proofs.trusted.check_layers import Rejected
from planner.proofs.trusted.claim import KINDS, Claim
from planner.proofs.trusted.inventory import holds
from planner.proofs.trusted.judgement import check_upper_bound
from planner.proofs.writing.directory import Directory, share
from planner.puzzle.errors import InputError
from planner.puzzle.level import Plan
from planner.puzzle.rules import require_win


class Examination(NamedTuple):
    """Why each half of a certificate fails, if it does."""

    bound_fault: str | None
    plan_fault: str | None
    evidence: tuple[str, ...] = ()  # the files that the bound rests on


def examine(folder: Path, progress: Progress) -> Examination:
    """Check a certificate's plan and its bound, each on its own.

    Raises InputError if a file cannot be opened, since it may be true all the same.
    """
    certificate = read_certificate(folder)
    plan_fault = None
    try:
        check_upper_bound(certificate)
    except (Rejected, InputError) as fault:
        plan_fault = str(fault)
    bound_alone = certificate.claim.between(certificate.claim.lower_bound, None)
    try:
        accepted = check_evidence(certificate._replace(claim=bound_alone), progress)
    except Rejected as fault:
        return Examination(str(fault), plan_fault)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source=error.filename) from None
    return Examination(None, plan_fault, accepted.files)


def mend(directory: Directory, found: Examination, draft: Path, remark: Remark) -> None:
    """Make the directory hold a certificate that verifies. `draft` is a new folder."""
    certificate = read_certificate(directory.folder)
    directory.adopt(["claim.json", certificate.level_file.name, *found.evidence])
    guides = guides_for(certificate.claim, certificate.level_file)
    directory.adopt(name for name, text in guides.items() if holds(directory.folder / name, text))
    if not found.plan_fault:
        directory.adopt(["plan.txt"])
    if not (fault := found.bound_fault or found.plan_fault):
        directory.note_as_sound()
        return
    remark(f"{directory.folder}: it does not verify ({fault}); whatever still checks is kept")
    plan = _winning_plan_in(certificate, remark)
    claim = replace(certificate.claim, version=Claim.NEWEST)
    draft.mkdir()
    share(certificate.level_file, draft)
    if found.bound_fault:
        directory.back_up_claim()
        directory.set_aside(KINDS[claim.kind].files if claim.kind in KINDS else ())
        claim = Claim.of_bound(0, "none")
    directory.share_evidence(claim, draft)
    upper_bound = None if plan is None else len(plan)
    directory.publish(draft, claim.between(claim.lower_bound, upper_bound), plan)


def _winning_plan_in(certificate: Certificate, remark: Remark) -> Plan | None:
    """The plan in plan.txt, if it wins.

    It may have been pasted in, so it is read as any typed plan is.
    """
    path = certificate.folder / "plan.txt"
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        plan = load_plan(path)
        require_win(certificate.level.limited_to(None), plan)
    except InputError as fault:
        remark(f"{fault.within(str(path))}; that plan is not used")
        return None
    return plan
