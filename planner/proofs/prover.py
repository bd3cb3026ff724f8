"""Finding a level's answer, and writing the evidence for it."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.formats.levels import as_file
from planner.formats.plans import format_plan
from planner.methods import search
from planner.methods.contract import Progress
from planner.methods.explicit.astar import RELAXED_POSITIONS, Outcome, blockade, shortest_path
from planner.proofs.claim import Claim
from planner.proofs.layers import write_layers
from planner.puzzle.level import Level, Plan

CHEAP_POSITIONS = 300_000  # beyond this, layers are no longer the cheap evidence
CHEAP_CONFLICTS = 20_000
CHEAP_LEMMAS = 1_000_000  # positions times turns, for a DRAT proof from the layers


def prove(level: Level, kind: str, source: str, folder: Path, progress: Progress) -> Claim:
    """Fill a folder with everything but claim.json. The level's turn limit plays no part.

    For kind "drat" and a level with no plan, the claim comes back with no evidence.
    """
    name, text = as_file(level, "level")
    (folder / name).write_text(text, encoding="ascii")
    level = level.limited_to(None)
    cap = inf if kind == "layers" else CHEAP_POSITIONS
    space = search.space_of(level, merge=True)
    report = search.reporter(level, progress)
    outcome = shortest_path(space, report, RELAXED_POSITIONS, cap)
    if outcome is None:
        from planner.methods import sat

        answer = sat.run(level, progress)
        plan = answer.plan
        if kind == "auto" and answer.route == "relaxed" and (bound := blockade(space, inf)):
            outcome = Outcome(None, {}, bound)
        elif kind == "auto" and answer.route != "unrolled":
            outcome = shortest_path(space, report)
    if outcome is not None:
        plan = None if outcome.path is None else search.plan_of(level, space, outcome)
    (folder / "plan.txt").write_text(format_plan(plan or ()), encoding="ascii")
    status, turns = ("unsolvable", None) if plan is None else ("optimal", len(plan))
    if turns == 0:
        return Claim(status, turns, "none")
    if outcome is not None and kind != "drat":
        return Claim(status, turns, "layers", write_layers(level, space, outcome, folder))
    if plan is None:
        return Claim(status, turns, "none")
    _write_drat(level, plan, source, folder, progress)
    return Claim(status, turns, "drat")


def _write_drat(level: Level, plan: Plan, source: str, folder: Path, progress: Progress) -> None:
    from planner.encodings.placements import PlacementEncoding
    from planner.encodings.unrolled import Unrolled
    from planner.formats import dimacs
    from planner.proofs import drat_from_layers, drat_from_solver

    turn, horizon, path = PlacementEncoding(level), len(plan) - 1, folder / "proof.drat"
    formula = Unrolled(turn)
    with (folder / "formula.cnf").open("w", encoding="ascii") as file:
        file.writelines(dimacs.formula_lines(formula, horizon))
    if source != "layers":
        budget = CHEAP_CONFLICTS if source == "auto" else None
        if drat_from_solver.write_proof(formula, horizon, path, progress, budget):
            return
    space = search.space_of(level, merge=False)  # the formula tells the enzymes apart
    cap = inf if source == "layers" else CHEAP_LEMMAS / len(plan)
    outcome = shortest_path(space, relaxed_positions=0, max_positions=cap)
    if outcome is None:
        drat_from_solver.write_proof(formula, horizon, path, progress)
        return
    depths = {
        space.anchors(at, turn.molecules): d for at, d in outcome.depths.items() if d <= horizon
    }
    drat_from_layers.write_proof(turn, depths, horizon, path, progress)
