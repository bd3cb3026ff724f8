"""Writing `lrat` evidence with one solver. `joining.py` writes it from the logs of many."""

from __future__ import annotations

from pathlib import Path

from planner.encodings.unrolled_flow import AnyUnrolled, UnrolledFlow
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.cores import reduce_to_core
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
        core = refutation.log().write_lrat(file).core
    refutation.conclude()
    hand_in(horizon, refutation.formula, core, folder, inbox, progress)


def hand_in(
    horizon: Horizon,
    formula: AnyUnrolled,
    core: set[int],
    folder: Path,
    inbox: Inbox,
    progress: Progress,
) -> None:
    """The folder has the proof, which uses the clauses `core`, and now gets its formula."""
    if isinstance(formula, UnrolledFlow):
        reduce_to_core(formula, horizon.turns, core, folder)
    else:  # on a wide board, the variables' names would be a quarter of an easy certificate
        path = folder / "formula.cnf"
        dimacs.write_formula(formula, horizon.turns, path, comments=not horizon.is_wide)
    details = {"encoding": horizon.encoding, "groups": horizon.groups}
    inbox.hand_in(folder, Claim.of_bound(horizon.turns + 1, "lrat", **details), progress)
