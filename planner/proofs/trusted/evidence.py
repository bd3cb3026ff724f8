"""Checking evidence with nothing but the standard library and the frozen encodings."""

from __future__ import annotations

from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from planner.encodings.cnf import Clauses
from planner.encodings.frozen import CERTIFIABLE, FROZEN, FormulaFor, placements_formula
from planner.encodings.unrolled import Unrolled
from planner.formats.formulas.dimacs import clause_line
from planner.proofs.trusted.certificate import Certificate, level_of
from planner.proofs.trusted.check_flow import check_flow, require_refuted
from planner.proofs.trusted.check_layers import (
    Rejected,
    Setup,
    check_no_plan,
    horizon_below,
    require_evidence,
)
from planner.proofs.trusted.check_lrat import PackedClauses
from planner.proofs.trusted.check_rup import check_rup
from planner.proofs.trusted.drat_steps import read_steps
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
    folder, claim, _, setup, level = certificate
    encoding = claim.encoding
    horizon = horizon_below(claim.lower_bound or inf)
    if encoding not in CERTIFIABLE:
        named = repr(str(encoding)[:40])
        raise Rejected(f"a certificate's encoding is one of {', '.join(CERTIFIABLE)}, not {named}")
    try:
        if encoding == "flow":
            steps = check_flow(folder, setup, claim.as_json(), horizon + 1)
        else:
            steps = check_whole_formula(folder, FROZEN[encoding](level, horizon), horizon)
    except UnicodeDecodeError:  # of formula.cnf
        raise
    except ValueError as error:
        raise InputError(str(error), source=str(folder / "proof.lrat")) from None
    accepted = f"{counted(steps, 'step')} accepted by check_lrat"
    return Accepted(
        f"this trusts the {encoding} encoding; {accepted}", ("formula.cnf", "proof.lrat")
    )


def check_whole_formula(folder: Path, formula: Unrolled, horizon: int) -> int:
    """Check a refutation of a whole formula, and return the number of its steps.

    Raises Rejected, or ValueError if the proof is garbled.
    """
    clauses = PackedClauses(matched_clauses(folder, formula, horizon))
    return require_refuted(folder, clauses, clauses.inputs)


def matched_clauses(folder: Path, formula: Unrolled, horizon: int) -> Clauses:
    """The formula's clauses. Raises Rejected, on the way, unless formula.cnf has just those."""
    cause = f"formula.cnf is not this level's formula for at most {horizon} turns"

    def compare(entry: tuple[int, str] | None, wanted: str) -> None:
        if entry is None:
            raise Rejected(f"{cause}: it ends early")
        number, line = entry
        if line != wanted and line.split() != wanted.split():
            raise Rejected(f"{cause}: line {number} differs")

    with (folder / "formula.cnf").open(encoding="utf-8-sig") as file:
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


def drat_formula(certificate: Certificate) -> tuple[Unrolled, int]:
    """The formula that a DRAT proof has to refute, and its horizon.

    Raises Rejected unless formula.cnf has just its clauses.
    """
    horizon = horizon_below(certificate.claim.lower_bound or inf)
    formula = placements_formula(certificate.level, horizon)
    for _ in matched_clauses(certificate.folder, formula, horizon):
        pass
    return formula, horizon


def check_lrat_bound(
    encoding: str,
    formula_for: FormulaFor,
    folder: Path,
    setup: Setup,
    claim: dict[str, Any],
    lower: float,
) -> None:
    """Check an LRAT proof of a whole formula, for a certificate's own script."""
    require_evidence(claim, "lrat", encoding)
    horizon = horizon_below(lower)
    check_whole_formula(folder, formula_for(level_of(setup), horizon), horizon)


def check_drat_bound(folder: Path, setup: Setup, claim: dict[str, Any], lower: float) -> None:
    """Check a DRAT proof, for a certificate's own script."""
    require_evidence(claim, "drat")
    horizon = horizon_below(lower)
    formula = placements_formula(level_of(setup), horizon)
    check_rup(matched_clauses(folder, formula, horizon), read_steps(folder / "proof.drat"))


def _is_comment_or_blank(line: str) -> bool:
    words = line.split(maxsplit=1)
    return not words or words[0] == "c"
