"""Handing a level and its layers to the stand-alone checker."""

from __future__ import annotations

from math import inf
from pathlib import Path

from planner.methods.contract import Progress
from planner.proofs import check_layers
from planner.proofs.claim import Claim
from planner.puzzle.level import Level
from planner.wording import counted


def game_of(level: Level) -> check_layers.Game:
    molecules = {molecule.id: list(molecule.cells) for molecule in level.molecules}
    return check_layers.Game(set(level.open_cells), level.board.exit, molecules)


def check(level: Level, claim: Claim, folder: Path, progress: Progress) -> str:
    size = check_layers.check_no_plan(game_of(level), folder, claim.turns or inf, list(claim.kept))
    relaxed = f", relaxed to molecules {', '.join(map(str, claim.kept))}" if claim.kept else ""
    return counted(size, "position") + relaxed
