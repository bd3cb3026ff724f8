"""Writing `drat` evidence: the formula, and a refutation from the solver or from the positions."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.encodings.placements import PlacementEncoding
from planner.formats.formulas import dimacs
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.search import plan_of, space_of
from planner.methods.progress import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing import from_positions
from planner.proofs.writing.checking import checked
from planner.proofs.writing.cubes import Instance
from planner.proofs.writing.refutation import Refutation, Satisfiable
from planner.puzzle.level import Level, Position


def write(instance: Instance, source: str | None, draft: Path, progress: Progress) -> Claim:
    """Write and check the evidence in the draft. Raises Satisfiable."""
    level, horizon, *_ = instance
    claim = Claim.of_bound(horizon + 1, "drat")
    dimacs.write_formula(instance.formula(), horizon, draft / "formula.cnf")
    if source != "layers":
        _by_solver(instance, draft, progress)
        return claim
    depths = _depths(level, horizon)
    encoding = PlacementEncoding(level)
    from_positions.write_proof(encoding, depths, horizon, draft / "proof.drat", progress)
    return checked(claim, draft, progress)


def _by_solver(instance: Instance, draft: Path, progress: Progress) -> None:
    """Write the solver's proof.

    The same steps are checked as LRAT, whose hints make that far quicker.
    """
    with Refutation(instance, draft / "solver.log", progress) as refutation:
        refutation.refutes_within(inf)
    log, core = refutation.trimmed()
    with (draft / "proof.drat").open("wb") as file:
        log.write_drat(file)
    with (draft / "proof.lrat").open("wb") as file:
        ids = {position: position + 1 for position in core}
        log.write_lrat(file, ids, refutation.formula.clause_count(instance.horizon))
    checked(Claim.of_bound(instance.horizon + 1, "lrat", encoding="placements"), draft, progress)
    (draft / "solver.log").unlink()
    (draft / "proof.lrat").unlink()


def _depths(level: Level, horizon: int) -> dict[Position, int]:
    """Every position within the horizon, with its first turn."""
    space = space_of(level, merge=False)  # the formula tells the enzymes apart
    explored = shortest_path(space, relaxed_positions=0)
    assert explored
    if explored.path and len(plan := plan_of(level, space, explored)) <= horizon:
        raise Satisfiable(plan)
    least_cells = space.position_reader(range(len(level.molecules)))
    depths = explored.depths.items()
    return {least_cells(position): depth for position, depth in depths if depth <= horizon}
