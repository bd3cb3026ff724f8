"""No evidence is published or kept until the trusted checker has accepted it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from pathlib import Path

import msgspec

from planner.encodings.frozen import FROZEN
from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.proofs.checkers import check_evidence
from planner.proofs.trusted.certificate import certificate_in
from planner.proofs.trusted.check_flow import FlowClauses, header_of, read_core
from planner.proofs.trusted.check_layers import Rejected, horizon_below, require
from planner.proofs.trusted.check_lrat import ClausesById, NotRefuted, PackedClauses, check_steps
from planner.proofs.trusted.claim import Claim
from planner.proofs.trusted.evidence import matched_clauses
from planner.proofs.writing.cubes import Literals


class Damaged(Crash):
    """A solver's log has a hole, or evidence fails its check. A solver ignores a failed write."""


@contextmanager
def expecting_damage() -> Iterator[None]:
    """Turn any fault in reading a log or checking a proof into Damaged.

    After a hole, an id may be anything.
    """
    try:
        yield
    except (Rejected, NotRefuted) as rejection:
        raise Damaged(f"the evidence fails its check ({rejection})") from None
    except (LookupError, ValueError, OverflowError, msgspec.DecodeError) as error:
        raise Damaged(f"the proof is damaged ({type(error).__name__}: {error})") from None


@expecting_damage()
def checked(claim: Claim, draft: Path, progress: Progress) -> Claim:
    progress.route = "checking"
    check_evidence(certificate_in(draft, claim), progress)
    return claim


@expecting_damage()
def checked_but_for_fragments(
    claim: Claim,
    draft: Path,
    core: Mapping[Literals, int],
    conclusions: Mapping[Literals, int],
    ending: Iterable[bytes],
) -> Claim:
    """Check a joined proof, without checking its fragments again.

    The fragments have been checked, and since then only their ids have changed. What is left is
    that the formula is this level's and has their clauses, and that the ending refutes it.

    `core` has the ids of those clauses, and `conclusions` those of the fragments' last steps.
    """
    certificate = certificate_in(draft, claim)
    horizon = horizon_below(claim.lower_bound or inf)
    clauses: ClausesById
    if claim.encoding == "flow":
        formula = FlowClauses(certificate.setup, horizon, claim.groups)
        header = header_of(certificate.setup.fingerprint(), horizon)
        clauses = read_core(draft / "formula.cnf", formula, header)
    else:
        unrolled = FROZEN[str(claim.encoding)](certificate.level, horizon)
        clauses = PackedClauses(matched_clauses(draft, unrolled, horizon))
    is_in_place = all(clauses[id_] == set(literals) for literals, id_ in core.items())
    require(is_in_place, "formula.cnf does not have a fragment's clauses under their ids")
    clauses.update({id_: frozenset(literals) for literals, id_ in conclusions.items()})
    check_steps(clauses, max(conclusions.values(), default=0), ending)
    return claim
