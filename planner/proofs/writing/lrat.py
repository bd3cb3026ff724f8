"""Writing `lrat` evidence: the formula, and a proof from one solver or from the pieces of many.

What a solver derives under a cube follows from the formula alone. So the pieces, once trimmed and
renumbered, can stand one after another. Each ends in clauses that deny its cubes, and with those
the formula is easy to refute.
"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import BinaryIO, NamedTuple

from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.cubes import WHOLE, Cube, Horizon, denial_of
from planner.proofs.writing.jobs import Inbox
from planner.proofs.writing.pieces import LogPiece
from planner.proofs.writing.refutation import Refutation
from planner.proofs.writing.trimming import SolverLog


class ProofPart(NamedTuple):
    """A piece, as it stands in the proof."""

    path: Path
    denials: dict[Cube, int]  # the id of the clause against each of its cubes


def write(horizon: Horizon, inbox: Inbox, progress: Progress) -> None:
    """By one solver. Raises Satisfiable."""
    folder = inbox.new_folder()
    formula = horizon.formula()
    with Refutation(formula, horizon.turns, folder / "solver.log", progress) as refutation:
        refutation.to_the_end()
    with (folder / "proof.lrat").open("wb") as file:
        refutation.log().write_lrat(file)
    refutation.conclude()
    _hand_in(horizon, formula, inbox, folder)


def write_part(
    horizon: Horizon, piece: LogPiece, skipped: int, inbox: Inbox, _: Progress
) -> ProofPart:
    """It leaves so many ids after the formula's for the parts before it."""
    assert piece.last
    formula = horizon.formula()
    cubes = {selector: cube for cube, selector in piece.selectors.items()}
    lemmas = {selector: denial_of(cube, formula) for selector, cube in cubes.items() if selector}
    log = SolverLog(piece.log, formula.clause_count(horizon.turns), lemmas, size=piece.last.size)
    path = inbox.new_folder() / "proof.lrat"
    with path.open("wb") as file:
        ids = log.write_lrat(file, skipped)
    return ProofPart(
        path, {cubes[selector] if selector else WHOLE: ids[selector] for selector in ids}
    )


def join(horizon: Horizon, parts: list[ProofPart], inbox: Inbox, progress: Progress) -> None:
    """They refute every cube, and are in the order of their ids. Raises Satisfiable."""
    first, *others = [part for part in parts if WHOLE in part.denials][:1] or parts
    folder = first.path.parent
    formula = horizon.formula()
    if WHOLE not in first.denials:
        with first.path.open("ab") as proof:
            for part in others:
                with part.path.open("rb") as steps:
                    shutil.copyfileobj(steps, proof)
                part.path.unlink()
            denials = {cube: id_ for part in parts for cube, id_ in part.denials.items()}
            _write_ending(horizon, formula, denials, proof, folder / "solver.log", progress)
    _hand_in(horizon, formula, inbox, folder)


def _write_ending(
    horizon: Horizon,
    formula: Unrolled,
    denials: dict[Cube, int],
    proof: BinaryIO,
    log: Path,
    progress: Progress,
) -> None:
    with Refutation(formula, horizon.turns, log, progress) as refutation:
        refutation.take_as_proved([denial_of(cube, formula) for cube in denials])
        refutation.refutes()
    skipped = max(denials.values()) - refutation.input_clauses  # each part ends in a denial
    refutation.log(proved=list(denials.values())).write_lrat(proof, skipped)
    log.unlink()


def _hand_in(horizon: Horizon, formula: Unrolled, inbox: Inbox, folder: Path) -> None:
    # On a wide board, the variables' names would be a quarter of an easy certificate.
    path = folder / "formula.cnf"
    dimacs.write_formula(formula, horizon.turns, path, comments=not horizon.is_wide)
    inbox.hand_in(folder, Claim.of_bound(horizon.turns + 1, "lrat", encoding=horizon.encoding))
