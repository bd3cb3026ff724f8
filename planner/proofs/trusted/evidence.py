"""Checking evidence with nothing but the standard library and the frozen encodings."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from planner.encodings.cnf import Clauses
from planner.encodings.frozen import FROZEN
from planner.encodings.unrolled import Unrolled
from planner.formats.dimacs import clause_line
from planner.proofs.trusted.certificate import Certificate
from planner.proofs.trusted.check_layers import Rejected, check_no_plan
from planner.proofs.trusted.check_lrat import NotRefuted
from planner.proofs.trusted.check_lrat import check as check_steps
from planner.puzzle.errors import InputError
from planner.wording.phrases import counted


class Accepted(NamedTuple):
    """Evidence that holds."""

    summary: str
    files: tuple[str, ...]


def check_layers_evidence(certificate: Certificate) -> Accepted:
    turns = certificate.claim.lower_bound
    kept = certificate.claim.kept
    used = check_no_plan(certificate.game(), certificate.folder, turns or inf, list(kept))
    relaxed = f", relaxed to molecules {', '.join(map(str, kept))}" if kept else ""
    return Accepted(counted(sum(used.values()), "position") + relaxed, tuple(used))


def check_lrat_evidence(certificate: Certificate) -> Accepted:
    encoding = certificate.claim.encoding
    formula, horizon = derived_formula(certificate, encoding)
    with (certificate.folder / "proof.lrat").open("rb") as proof:
        try:
            steps = check_steps(matched_clauses(certificate, formula, horizon), proof)
        except NotRefuted as reason:
            raise Rejected(f"proof.lrat: {reason}") from None
        except UnicodeDecodeError:  # of formula.cnf
            raise
        except ValueError as error:
            raise InputError(str(error), source=proof.name) from None
    accepted = f"{counted(steps, 'step')} accepted by check_lrat"
    return Accepted(
        f"this trusts the {encoding} encoding; {accepted}", ("formula.cnf", "proof.lrat")
    )


def derived_formula(certificate: Certificate, encoding: str | None) -> tuple[Unrolled, int]:
    """The formula for one turn fewer than the lower bound, and that horizon."""
    assert certificate.claim.lower_bound
    if encoding not in FROZEN:
        named = repr(str(encoding)[:40])
        raise Rejected(f"a certificate's encoding is one of {', '.join(FROZEN)}, not {named}")
    horizon = certificate.claim.lower_bound - 1
    return FROZEN[encoding](certificate.level, horizon), horizon


def matched_clauses(certificate: Certificate, formula: Unrolled, horizon: int) -> Clauses:
    """The formula's clauses. Raises Rejected, on the way, unless formula.cnf has just those."""
    cause = f"formula.cnf is not this level's formula for at most {horizon} turns"

    def compare(entry: tuple[int, str] | None, wanted: str) -> None:
        if entry is None:
            raise Rejected(f"{cause}: it ends early")
        number, line = entry
        if line != wanted and line.split() != wanted.split():
            raise Rejected(f"{cause}: line {number} differs")

    with (certificate.folder / "formula.cnf").open(encoding="utf-8-sig") as file:
        lines = ((n, line) for n, line in enumerate(file, 1) if not _is_comment_or_blank(line))
        header = next(lines, None)
        matched = 0
        for clause in formula.formula(horizon):
            compare(next(lines, None), clause_line(clause))
            matched += 1
            yield clause
        if surplus := next(lines, None):
            compare(surplus, "")
        compare(header, f"p cnf {formula.variable_count(horizon)} {matched}")


def require_formula(certificate: Certificate, encoding: str) -> tuple[Unrolled, int]:
    formula, horizon = derived_formula(certificate, encoding)
    for _ in matched_clauses(certificate, formula, horizon):
        pass
    return formula, horizon


def _is_comment_or_blank(line: str) -> bool:
    words = line.split(maxsplit=1)
    return not words or words[0] == "c"
