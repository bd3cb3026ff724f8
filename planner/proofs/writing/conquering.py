"""The task that refutes cubes: a *run*, in which one solver goes through them depth first.

What it learns on one cube helps with the next, so a run is as long as can be. Runs that share a
shelf pass over what the others have done, and each takes a cube's parts in an order of its own.
"""

from __future__ import annotations

import time
from math import inf
from pathlib import Path
from random import Random
from typing import NamedTuple
from uuid import uuid4

from planner.methods.contract import Pausable, Progress, Route
from planner.methods.explicit.beam import Beam
from planner.outputs.scratch import scratch_folder
from planner.proofs.writing.cubes import WHOLE, Cube, Horizon, denial_of
from planner.proofs.writing.pieces import LogPiece, Shelf
from planner.proofs.writing.refutation import Refutation
from planner.puzzle.level import Plan

# Tuned on the dense set, where many small cubes cost less in all than a few large ones.
WHOLE_CONFLICTS = 5000  # a horizon that takes no more is not split
CUBE_CONFLICTS = 40  # after which a cube is split by the next turn
ENTRY_SECONDS = 0.5  # between entries in the ledger
BEAM_SHARE = 0.15  # of a run's time, while a shorter plan may exist


class Orders(NamedTuple):
    horizon: Horizon
    cubes: list[Cube]
    seed: int
    plan_to_beat: Plan | None  # None if no shorter one is wanted
    seconds: float = inf


def run(orders: Orders, folder: Path, progress: Progress) -> None:
    """Raises Satisfiable."""
    horizon = orders.horizon
    piece = LogPiece(folder / f"{uuid4().hex}.log")
    with Refutation(horizon, piece.log, progress) as refutation:
        _Run(orders, Shelf(folder, horizon), piece, refutation, progress).work()


def run_elsewhere(orders: Orders, progress: Progress) -> dict[str, bytes]:
    """On a machine without the shelf. Returns the files of its piece, the ledger last."""
    with scratch_folder() as scratch:
        run(orders, Path(scratch), progress)
        paths = [*Path(scratch).glob("*.log"), *Path(scratch).glob("*.jsonl")]
        return {path.name: path.read_bytes() for path in paths}


class _Run:
    def __init__(
        self,
        orders: Orders,
        shelf: Shelf,
        piece: LogPiece,
        refutation: Refutation,
        progress: Progress,
    ) -> None:
        self._orders = orders
        self._shelf = shelf
        self._piece = piece
        self._refutation = refutation
        self._progress = progress
        self._random = Random(orders.seed)
        self._unwritten: dict[Cube, int] = {}  # refuted cubes, with their selectors
        progress.best_plan = orders.plan_to_beat
        self._beam: Pausable[None] | None = None
        if orders.plan_to_beat is not None:
            self._beam = Beam(orders.horizon.level, progress, seed=orders.seed).search()

    def work(self) -> None:
        self._shelf.catch_up()
        waiting = self._orders.cubes[::-1]
        began = last_entry = time.perf_counter()
        while waiting:
            waiting += self._left_after_trying(waiting.pop())
            now = time.perf_counter()
            if self._unwritten and now > began + self._orders.seconds:
                break
            if self._unwritten and now > last_entry + ENTRY_SECONDS:
                self._write_entry()
                self._look_for_plans(BEAM_SHARE / (1 - BEAM_SHARE) * (now - last_entry))
                self._shelf.catch_up()
                last_entry = time.perf_counter()
        self._write_entry()

    def _left_after_trying(self, cube: Cube) -> list[Cube]:
        """Its parts, with the next one last. None are left if it is refuted."""
        tree = self._shelf.tree
        if tree.is_refuted(cube):
            return []
        has_proved_hard = tree.is_begun(cube)  # for another run, which has split it
        if not has_proved_hard and self._refutes(cube):
            return []
        parts = tree.parts_of(cube)
        return parts[::-1] if cube == WHOLE else self._random.sample(parts, len(parts))

    def _refutes(self, cube: Cube) -> bool:
        refutation = self._refutation
        can_split = self._shelf.tree.can_split(cube)
        if cube == WHOLE:
            if is_refuted := refutation.refutes(WHOLE_CONFLICTS if can_split else inf):
                self._unwritten[WHOLE] = 0  # it needs no selector
            return is_refuted
        began = time.perf_counter()
        denial = denial_of(cube, refutation.formula)
        if selector := refutation.proves(denial, CUBE_CONFLICTS if can_split else inf):
            self._unwritten[cube] = selector
        seconds = time.perf_counter() - began
        dearest = max(seconds, self._progress.counts.get("most_cube_seconds", 0))
        self._progress.count(cube_seconds=seconds)
        self._progress.note(most_cube_seconds=dearest)
        return bool(selector)

    def _write_entry(self) -> None:
        if self._unwritten:
            self._refutation.flush()
            self._piece.write_entry(self._orders.horizon, self._unwritten)
            self._unwritten = {}

    def _look_for_plans(self, seconds: float) -> None:
        if self._beam is None:
            return
        self._progress.route = Route.BEAM
        deadline = time.perf_counter() + seconds
        for _ in self._beam:
            if time.perf_counter() > deadline:
                break
        self._progress.route = None
