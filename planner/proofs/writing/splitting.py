"""The line of work on a wide horizon: runs of cubes until none is left, and then the joining."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from math import ceil, inf

from planner.methods.contract import Progress
from planner.methods.deepening import horizon_words
from planner.proofs.writing import conquering
from planner.proofs.writing.conquering import Orders
from planner.proofs.writing.cubes import WHOLE, Cube
from planner.proofs.writing.jobs import Inbox, ProofJob, Room
from planner.proofs.writing.joining import Joining
from planner.proofs.writing.pieces import Shelf
from planner.puzzle.level import Plan
from planner.running.tasks import Outcome
from planner.wording.phrases import counted
from planner.wording.stops import Stop

ALONE_SECONDS = 1.0  # before the first run gets help
# A run on a cluster brings its log back at its end. That may be 10 MB for each second.
CLUSTER_SECONDS = 20.0
SECONDS_BEFORE_CLUSTER = 3.0  # of the first run, which stays here
MOST_DEATHS = 3  # of processes; their cubes are handed out again
LOG_SECONDS = 10.0

_RUN = "cubes"  # the name of those jobs


class Splitting:
    def __init__(
        self,
        shelf: Shelf,
        inbox: Inbox,
        progress: Progress,
        plan_to_beat: Callable[[], Plan | None],
        on_other_end: Callable[[Outcome], None],
    ) -> None:
        """`on_other_end` gets the joining's outcome, and that of any job that fails."""
        self._shelf = shelf
        self._horizon = shelf.horizon
        self._tree = shelf.tree
        self._inbox = inbox
        self._progress = progress
        self._plan_to_beat = plan_to_beat
        self._on_other_end = on_other_end
        shelf.reopen()
        self._unassigned = list(self._tree.open_within(WHOLE))
        self._runs = self._runs_so_far = self._deaths = 0
        self._conflicts = self._seconds = 0.0
        self._began = self._logged = time.perf_counter()
        self._joining: Joining | None = None  # once all cubes are refuted
        if self._tree.refuted:
            self._log_cubes("goes on")
        if not self._unassigned:
            self._begin_joining()

    def next_job(self, room: Room) -> ProofJob | None:
        if self._joining:
            return self._joining.waiting.pop(0) if self._joining.waiting and room.here else None
        if time.perf_counter() > self._logged + LOG_SECONDS:
            self._shelf.catch_up()
            self._log_cubes("is under way")
        if not room.has_cluster:
            return self._run_here(room) if room.here else None
        if self._unassigned == [WHOLE]:  # an easy horizon is not worth the journey
            return self._first_run_before_cluster() if room.here else None
        return self._run_elsewhere(room) if room.away and self._unassigned else None

    def _run_here(self, room: Room) -> ProofJob | None:
        """Each is to go through all the cubes, but from a point and in a direction of its own."""
        if self._runs and time.perf_counter() < self._began + ALONE_SECONDS:
            return None
        cubes = list(self._tree.open_within(WHOLE))
        if not cubes:  # the other runs are about to end
            return None
        if self._runs:
            cubes = self._split_for(room.places, cubes)
            pair, goes_backward = divmod(self._runs_so_far % room.places, 2)
            start = len(cubes) * 2 * pair // room.places
            cubes = cubes[start:] + cubes[:start]
            if goes_backward:
                cubes.reverse()
        work = partial(conquering.run, self._orders(cubes), self._shelf.folder)
        return ProofJob(_RUN, work, partial(self._on_run, []))

    def _first_run_before_cluster(self) -> ProofJob:
        self._unassigned = []
        orders = self._orders([WHOLE], SECONDS_BEFORE_CLUSTER)
        work = partial(conquering.run, orders, self._shelf.folder)
        return ProofJob(_RUN, work, partial(self._on_run, [WHOLE]))

    def _run_elsewhere(self, room: Room) -> ProofJob:
        """With a fair share of neighbours, which no other run has."""
        takers = max(1, room.places - self._runs)
        cubes = self._split_for(takers, self._unassigned)
        share = ceil(len(cubes) / takers)
        self._unassigned = cubes[share:]
        seconds = min(CLUSTER_SECONDS, room.seconds / 2)  # a limit would lose its work
        orders = self._orders(cubes[:share], seconds)
        work = partial(conquering.run_elsewhere, orders)
        return ProofJob(_RUN, work, partial(self._on_run, orders.cubes), travels=True)

    def _orders(self, cubes: list[Cube], seconds: float = inf) -> Orders:
        self._runs += 1
        self._runs_so_far += 1
        return Orders(self._horizon, cubes, self._runs_so_far, self._plan_to_beat(), seconds)

    def _split_for(self, takers: int, cubes: list[Cube]) -> list[Cube]:
        """The widest first, until there are enough."""
        cubes = list(cubes)
        while len(cubes) < takers and self._tree.can_split(widest := min(cubes, key=len)):
            place = cubes.index(widest)
            cubes[place : place + 1] = self._tree.parts_of(widest)
        return cubes

    def _on_run(self, assigned: list[Cube], outcome: Outcome) -> None:
        self._runs -= 1
        self._conflicts += outcome.progress.counts.get("conflicts", 0)
        self._seconds += outcome.seconds
        if self._joining:  # it has been stopped as needless
            self._log_end(outcome)
            return
        if isinstance(outcome.value, dict):
            for name, content in outcome.value.items():
                (self._shelf.folder / name).write_bytes(content)
        elif outcome.stopped is Stop.CRASH and self._deaths < MOST_DEATHS:
            self._deaths += 1
        elif outcome.stopped or outcome.value:
            self._on_other_end(outcome)
            return
        self._shelf.catch_up()
        left = [cube for each in assigned for cube in self._tree.open_within(each)]
        self._unassigned = sorted(self._unassigned + left)
        if next(self._tree.open_within(WHOLE), None) is None:
            self._begin_joining()
            self._log_end(outcome)

    def wants(self, job: ProofJob) -> bool:
        return job.name != _RUN or not self._joining

    def _begin_joining(self) -> None:
        pieces = [piece for piece in self._shelf.pieces.values() if piece.selectors]
        self._joining = Joining(self._horizon, pieces, self._inbox, self._on_other_end)

    def _log_cubes(self, words: str) -> None:
        done = counted(len(self._tree.refuted), "cube")
        self._progress.log(f"horizon {self._horizon.turns} {words}, with {done} refuted")
        self._logged = time.perf_counter()

    def _log_end(self, last_run: Outcome) -> None:
        if self._runs:
            return
        refuted = self._tree.refuted
        finding = "refuted" if WHOLE in refuted else f"refuted in {counted(len(refuted), 'cube')}"
        costs = last_run.progress.formula_size, self._conflicts, self._seconds
        self._progress.log(horizon_words(self._horizon.turns, finding, *costs))
