"""Writing `lrat` evidence: the formula, and the solver's refutation of it."""

from __future__ import annotations

from pathlib import Path

from planner.encodings.frozen import FROZEN
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.refutation import Refutation
from planner.proofs.writing.solution import Solution
from planner.puzzle.geometry import is_large


def write(solution: Solution, folder: Path, progress: Progress) -> Claim:
    suited = "pruned-ranked" if is_large(solution.level) else "placements"
    encoding = solution.wishes.options.get("encoding", suited)
    formula = FROZEN[encoding](solution.level, solution.horizon)
    dimacs.write_formula(formula, solution.horizon, folder / "formula.cnf")
    log = Refutation(formula, solution.horizon, folder, progress).to_the_end()
    log.write_lrat(folder / "proof.lrat")
    return solution.claim("lrat", encoding=encoding)
