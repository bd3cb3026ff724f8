"""Writing `lrat` evidence with one solver. `joining.py` writes it from the logs of many."""

from __future__ import annotations

from pathlib import Path

from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.cubes import Horizon
from planner.proofs.writing.jobs import Inbox
from planner.proofs.writing.refutation import Refutation
from planner.proofs.writing.trimming import expecting_damage


def write(horizon: Horizon, inbox: Inbox, progress: Progress) -> None:
    """Raises Satisfiable."""
    folder = inbox.new_folder()
    with Refutation(horizon, folder / "solver.log", progress) as refutation:
        refutation.to_the_end()
    with expecting_damage(), (folder / "proof.lrat").open("wb") as file:
        refutation.log().write_lrat(file)
    refutation.conclude()
    write_formula(horizon, refutation.formula, folder)
    inbox.hand_in(folder, claim_of(horizon), progress)


def write_formula(horizon: Horizon, formula: Unrolled, folder: Path) -> None:
    """On a wide board, the variables' names would be a quarter of an easy certificate."""
    path = folder / "formula.cnf"
    dimacs.write_formula(formula, horizon.turns, path, comments=not horizon.is_wide)


def claim_of(horizon: Horizon) -> Claim:
    return Claim.of_bound(horizon.turns + 1, "lrat", encoding=horizon.encoding)
