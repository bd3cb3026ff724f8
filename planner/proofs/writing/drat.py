"""Writing `drat` evidence: the formula, and a refutation from the solver or from the positions."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.encodings.placements import PlacementEncoding
from planner.formats import dimacs
from planner.methods.contract import Progress
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.search import plan_of, space_of
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing import from_positions
from planner.proofs.writing.cubes import Horizon
from planner.proofs.writing.jobs import Inbox
from planner.proofs.writing.refutation import Refutation, Satisfiable
from planner.proofs.writing.trimming import expecting_damage
from planner.puzzle.level import Level, Position

# Unless the user names a source, the first is taken that stays within its limit.
CHEAP_CONFLICTS = 20_000  # for the solver
CHEAP_LEMMAS = 1_000_000  # positions times turns, for a proof from the positions


def write(horizon: Horizon, source: str | None, inbox: Inbox, progress: Progress) -> None:
    """Raises Satisfiable."""
    folder = inbox.new_folder()
    _write_proof(horizon, source, folder / "proof.drat", progress)
    dimacs.write_formula(horizon.formula(), horizon.turns, folder / "formula.cnf")
    inbox.hand_in(folder, Claim.of_bound(horizon.turns + 1, "drat"), progress)


def _write_proof(horizon: Horizon, source: str | None, path: Path, progress: Progress) -> None:
    if source is None and _by_solver(horizon, CHEAP_CONFLICTS, path, progress):
        return
    level, turns, _ = horizon
    most_positions = CHEAP_LEMMAS / (turns + 1) if source is None else inf
    if source != "solver" and (depths := _depths(level, turns, most_positions)):
        from_positions.write_proof(PlacementEncoding(level), depths, turns, path, progress)
    else:
        _by_solver(horizon, inf, path, progress)


def _by_solver(horizon: Horizon, conflicts: float, path: Path, progress: Progress) -> bool:
    """False if that takes more conflicts."""
    log = path.with_name("solver.log")
    with Refutation(horizon, log, progress) as refutation:
        if conflicts == inf:
            refutation.to_the_end()
        elif not refutation.refutes(conflicts):
            return False
    with expecting_damage(), path.open("wb") as file:
        refutation.log().write_drat(file)
    refutation.conclude()
    return True


def _depths(level: Level, horizon: int, most_positions: float) -> dict[Position, int] | None:
    """Every position within the horizon, with its first turn. None if they are too many."""
    space = space_of(level, merge=False)  # the formula tells the enzymes apart
    explored = shortest_path(space, relaxed_positions=0, max_positions=most_positions)
    if explored is None:
        return None
    if explored.path and len(plan := plan_of(level, space, explored)) <= horizon:
        raise Satisfiable(plan)
    everyone = range(len(level.molecules))
    return {
        space.anchors(position, everyone): depth
        for position, depth in explored.depths.items()
        if depth <= horizon
    }
