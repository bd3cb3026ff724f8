"""Writing `lrat` evidence: the formula, and the solver's refutation of it."""

from __future__ import annotations

import io
from pathlib import Path

from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.cubes import WHOLE, Cube, Horizon, denial_of
from planner.proofs.writing.jobs import Inbox
from planner.proofs.writing.pieces import JoinedProof, StoredPiece
from planner.proofs.writing.refutation import Refutation


def write(horizon: Horizon, inbox: Inbox, progress: Progress) -> None:
    """By one solver. Raises Satisfiable."""
    folder = inbox.new_folder()
    formula = horizon.formula()
    with Refutation(formula, horizon.turns, folder, progress) as refutation:
        refutation.to_the_end()
    with (folder / "proof.lrat").open("wb") as file:
        refutation.log().write_lrat(file)
    refutation.conclude()
    _hand_in(horizon, formula, inbox, folder)


def join(horizon: Horizon, pieces: list[StoredPiece], inbox: Inbox, progress: Progress) -> None:
    """From pieces that refute every cube. Raises Satisfiable."""
    folder = inbox.new_folder()
    formula = horizon.formula()
    inputs = formula.clause_count(horizon.turns)
    with (folder / "proof.lrat").open("wb") as file:
        proof = JoinedProof(file, inputs)
        if whole := [piece for piece in pieces if WHOLE in piece.label.lemmas]:
            proof.append_stored(whole[0])
        else:
            cubes = [cube for piece in pieces for cube in piece.label.lemmas]
            last_steps = _refutation_given(cubes, horizon, formula, folder, progress)
            ids = [id_ for piece in pieces for id_ in proof.append_stored(piece).values()]
            given = {b"%d" % place: id_ for place, id_ in enumerate(ids, inputs + 1)}
            proof.append(last_steps, given)
    _hand_in(horizon, formula, inbox, folder)


def _refutation_given(
    cubes: list[Cube], horizon: Horizon, formula: Unrolled, folder: Path, progress: Progress
) -> list[bytes]:
    """Of the formula with a clause against each cube, which is easy."""
    with Refutation(formula, horizon.turns, folder, progress) as refutation:
        refutation.take_as_given([denial_of(cube, formula) for cube in cubes])
        refutation.refutes()
    steps = io.BytesIO()
    refutation.log().write_lrat(steps)
    return steps.getvalue().splitlines()


def _hand_in(horizon: Horizon, formula: Unrolled, inbox: Inbox, folder: Path) -> None:
    # On a wide board, the variables' names would be a quarter of an easy certificate.
    path = folder / "formula.cnf"
    dimacs.write_formula(formula, horizon.turns, path, comments=not horizon.is_wide)
    inbox.hand_in(folder, Claim.of_bound(horizon.turns + 1, "lrat", encoding=horizon.encoding))
