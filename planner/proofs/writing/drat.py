"""Writing `drat` evidence: the formula, and a refutation from the solver or from the positions."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.search import space_of
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing import from_positions
from planner.proofs.writing.refutation import Refutation
from planner.proofs.writing.solution import Solution
from planner.puzzle.level import Level, Position

# Unless the user names a source, the first is taken that stays within its limit.
CHEAP_CONFLICTS = 20_000  # for the solver
CHEAP_LEMMAS = 1_000_000  # positions times turns, for a proof from the positions


def write(solution: Solution, folder: Path, progress: Progress) -> Claim:
    turn = PlacementEncoding(solution.level)
    formula = Unrolled(turn)
    horizon = solution.horizon
    dimacs.write_formula(formula, horizon, folder / "formula.cnf")
    refutation = Refutation(formula, horizon, folder, progress)
    source = solution.wishes.options.get("source")
    log = refutation.within(CHEAP_CONFLICTS) if source is None else None
    if log is None and source != "solver":
        most_positions = CHEAP_LEMMAS / (horizon + 1) if source is None else inf
        if depths := _depths(solution.level, horizon, most_positions):
            from_positions.write_proof(turn, depths, horizon, folder / "proof.drat", progress)
            return solution.claim("drat")
    log = log or refutation.to_the_end()
    log.write_drat(folder / "proof.drat")
    return solution.claim("drat")


def _depths(level: Level, horizon: int, most_positions: float) -> dict[Position, int] | None:
    """Every position within the horizon, with its first turn. None if they are too many."""
    space = space_of(level, merge=False)  # the formula tells the enzymes apart
    explored = shortest_path(space, relaxed_positions=0, max_positions=most_positions)
    if explored is None:
        return None
    everyone = range(len(level.molecules))
    return {
        space.anchors(position, everyone): depth
        for position, depth in explored.depths.items()
        if depth <= horizon
    }
