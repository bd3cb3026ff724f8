"""Handing out the cubes of one horizon in runs, and having their pieces joined."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import ceil

from planner.methods.contract import Progress
from planner.methods.deepening import horizon_words
from planner.proofs.writing import cubes, lrat
from planner.proofs.writing.cubes import WHOLE, Cube, CubeRun, Horizon
from planner.proofs.writing.jobs import Inbox, Job
from planner.proofs.writing.pieces import Pieces
from planner.running.tasks import Outcome
from planner.wording.phrases import counted
from planner.wording.stops import Stop

# A run is long, since its solver starts from nothing. It is also what a kill loses.
RUN_SECONDS = 20.0
FIRST_RUN_SECONDS = 4.0  # if other cores are waiting for cubes
SOLVING_SHARE = 0.7  # of the time that is left; the run's log still has to be trimmed
MOST_DEATHS = 3  # of processes; their cubes are handed out again


class Splitting:
    def __init__(
        self,
        horizon: Horizon,
        pieces: Pieces,
        inbox: Inbox,
        progress: Progress,
        on_other_end: Callable[[Outcome], None],
    ) -> None:
        """`on_other_end` gets the joining's outcome, and that of a run which brings no piece."""
        self._horizon = horizon
        self._pieces = pieces
        self._inbox = inbox
        self._progress = progress
        self._on_other_end = on_other_end
        self._refuted = {cube for piece in pieces.of(horizon) for cube in piece.label.lemmas}
        self._open = cubes.open_cubes(self._refuted, horizon.turns)
        self._running = 0
        self._deaths = 0
        self._is_joining = False
        self._conflicts = self._seconds = 0.0
        if self._refuted:
            so_many = counted(len(self._refuted), "cube")
            progress.log(f"horizon {horizon.turns} goes on, with {so_many} done already")

    @property
    def has_work(self) -> bool:
        return bool(self._open) or not (self._running or self._is_joining)

    @property
    def travels(self) -> bool:
        """Whether the next job may. An easy horizon is not worth the journey."""
        return bool(self._open) and self._open != [WHOLE]

    def next_job(self, places: int, seconds_left: float) -> Job:
        horizon = self._horizon
        if not self._open:
            self._is_joining = True
            work = partial(lrat.join, horizon, self._pieces.of(horizon), self._inbox)
            return Job("joining", work, self._on_other_end)
        travels = self.travels
        run = self._take(max(1, places - self._running))
        seconds = RUN_SECONDS if travels or places == 1 else FIRST_RUN_SECONDS
        seconds = min(seconds, SOLVING_SHARE * seconds_left)
        self._running += 1
        refute = partial(cubes.refute, horizon, run, seconds)
        return Job("cubes" if travels else "whole horizons", refute, partial(self._on_run, run))

    def _take(self, takers: int) -> list[Cube]:
        """A fair share of neighbours. With more takers than cubes, the widest are split first."""
        turns = self._horizon.turns
        while len(self._open) < takers and (widest := min(self._open, key=len)) != WHOLE:
            if len(widest) == turns:
                break
            place = self._open.index(widest)
            self._open[place : place + 1] = cubes.parts_of(widest, turns)
        share = ceil(len(self._open) / takers)
        run = self._open[:share]
        del self._open[:share]
        return run

    def _on_run(self, taken: list[Cube], outcome: Outcome) -> None:
        self._running -= 1
        if outcome.stopped is Stop.CRASH and self._deaths < MOST_DEATHS:
            self._deaths += 1
            self._open = sorted(self._open + taken)
        elif isinstance(outcome.value, CubeRun):
            self._keep(outcome.value)
            self._report(outcome)
        else:
            self._on_other_end(outcome)

    def _keep(self, run: CubeRun) -> None:
        if run.piece.lemmas:
            self._pieces.add(self._horizon, run.piece)
            self._refuted.update(run.piece.lemmas)
        self._open = [] if WHOLE in self._refuted else sorted(self._open + run.left)

    def _report(self, outcome: Outcome) -> None:
        run: CubeRun = outcome.value
        progress = self._progress
        self._conflicts += outcome.progress.counts.get("conflicts", 0)
        self._seconds += outcome.seconds
        if run.dearest_cube_seconds > progress.counts.get("dearest_cube_seconds", 0):
            progress.note(dearest_cube_seconds=round(run.dearest_cube_seconds, 3))
        so_many = counted(len(self._refuted), "cube")
        if self._open or self._running:
            finding = f"is under way, with {so_many} done"
        else:
            finding = "refuted" if WHOLE in self._refuted else f"refuted in {so_many}"
        costs = run.size, self._conflicts, self._seconds
        progress.log(horizon_words(self._horizon.turns, finding, *costs))
