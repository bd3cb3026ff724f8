"""Running the jobs of several levels on the executor's places, until each level is over.

Each level that is begun has a core of its own. Cores that are left over go to more cubes.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from planner.proofs.writing.certifying import Certifier
from planner.proofs.writing.jobs import Line, ProofJob, Room
from planner.running.executor import Executor
from planner.running.local import TICK, LocalPool, uninterrupted
from planner.running.tasks import Outcome, Pool, Task, Watcher
from planner.solving.result import Result
from planner.wording.stops import Stop

SAVE_SECONDS = 1.0  # between two certificates of a level; most levels are over before the first

Begin = Callable[[], Certifier]


class _Running(NamedTuple):
    certifier: Certifier
    line: Line
    job: ProofJob
    pool: Pool


def certify_all(levels: Sequence[Begin], executor: Executor) -> Iterator[tuple[int, Result]]:
    """Each level's number and result, as it ends. Ctrl-C reports those that it stops."""
    with executor.pools() as (here, away):
        scheduler = _Scheduler(levels, here, away, executor.watcher or Watcher())
        try:
            while scheduler.has_work:
                yield from scheduler.step()
        except KeyboardInterrupt:
            yield from scheduler.end_all(Stop.INTERRUPTED)
            raise
        except Exception:  # such as a lost scheduler
            with suppress(OSError):
                for certifier in scheduler.active:
                    certifier.save()
            raise


class _Scheduler:
    def __init__(
        self, levels: Sequence[Begin], here: LocalPool, away: Pool, watcher: Watcher
    ) -> None:
        self.active: dict[Certifier, int] = {}  # with the level's number
        self._waiting = deque(enumerate(levels))
        self._here = here
        self._away = away
        self._watcher = watcher
        self._running: dict[int, _Running] = {}
        self._numbers = count()
        self._saved_at: dict[Certifier, float] = {}
        self._next_look = 0.0

    @property
    def has_work(self) -> bool:
        return bool(self._waiting or self.active)

    def step(self) -> Iterator[tuple[int, Result]]:
        while self._waiting and len(self.active) < self._here.places:
            number, begin = self._waiting.popleft()
            self.active[begin()] = number
        if over := [certifier for certifier in self.active if certifier.is_over]:
            yield from map(self._end, over)
            return
        self._start_jobs()  # first, since a large certificate takes seconds to save
        if time.perf_counter() >= self._next_look:
            self._look()
            self._next_look = time.perf_counter() + TICK / 2
        for pool in dict.fromkeys([self._here, self._away]):
            for number, outcome in list(pool.ended()):
                self._deliver(number, outcome)
        self._stop_needless_jobs()

    def end_all(self, why: Stop) -> list[tuple[int, Result]]:
        with uninterrupted():
            for certifier in self.active:
                certifier.stopped = certifier.stopped or why
            return list(map(self._end, list(self.active)))

    def _start_jobs(self) -> None:
        """Again and again for the level that has the fewest, among those that can use one more."""
        while any(map(self._start_job, sorted(self.active, key=self._job_count))):
            pass

    def _jobs_of(self, certifier: Certifier) -> dict[int, _Running]:
        return {n: each for n, each in self._running.items() if each.certifier is certifier}

    def _job_count(self, certifier: Certifier) -> int:
        return len(self._jobs_of(certifier))

    def _start_job(self, certifier: Certifier) -> bool:
        room = Room(
            here=self._here.has_room,
            away=self._away.has_room,
            has_cluster=self._away is not self._here,
            places=max(1, self._away.places // len(self.active)),
            seconds=certifier.account.seconds_left,
        )
        if not (job := certifier.next_job(room)):
            return False
        name = certifier.account.name
        if job.advises:  # the log must not pass their bounds off as certified
            name += " (scouting)"
        pool = self._away if job.travels else self._here
        number = next(self._numbers)
        assert certifier.line
        with uninterrupted():
            pool.start(number, Task(name, job.work))
            self._running[number] = _Running(certifier, certifier.line, job, pool)
        return True

    def _deliver(self, number: int, outcome: Outcome) -> None:
        certifier, line, job, _ = self._running.pop(number)
        if isinstance(error := outcome.error, OSError):
            raise OSError(error.errno, error.strerror, str(certifier.standing.place.folder))
        certifier.account.charge(job, outcome)
        certifier.standing.take_plan(outcome.progress, job.name)
        if line is certifier.line:
            job.on_end(outcome)
        while remarks := certifier.account.progress.remarks:
            self._watcher.remark(f"{certifier.account.name}: {remarks.pop(0)}")
        certifier.advance()

    def _look(self) -> None:
        """At the plans and the evidence of jobs that are still at work, and at the clock."""
        for number, child in self._here.running.items():
            running = self._running[number]
            running.certifier.standing.take_plan(child.progress, running.job.name)
        for certifier in self.active:
            certifier.advance()
            if certifier.account.seconds_left <= 0:
                certifier.stopped = certifier.stopped or Stop.TIMEOUT
        self._stop_needless_jobs()  # before their files are cleared away
        for certifier in self.active:
            is_due = certifier.account.seconds >= self._saved_at.get(certifier, 0) + SAVE_SECONDS
            if is_due and not certifier.is_over:
                with uninterrupted():
                    certifier.save()
                self._saved_at[certifier] = certifier.account.seconds
        oldest = next(iter(self.active)).account
        self._watcher.running(oldest.name, oldest.seconds, oldest.progress)

    def _stop_needless_jobs(self) -> None:
        for number, running in list(self._running.items()):
            child = self._here.running.get(number)
            if not self._is_wanted(running, child.seconds if child else 0):
                self._deliver(number, running.pool.stop(number, Stop.GAVE_UP))

    def _is_wanted(self, running: _Running, seconds: float) -> bool:
        certifier, line, job, _ = running
        return line is certifier.line and line.wants(job) and seconds < job.seconds

    def _end(self, certifier: Certifier) -> tuple[int, Result]:
        with uninterrupted():
            for number, running in self._jobs_of(certifier).items():
                # Ctrl-C may have come between a job's end and its delivery.
                if number in self._here.running or running.job.travels:
                    outcome = running.pool.stop(number, Stop.GAVE_UP)
                    certifier.account.charge(running.job, outcome)
                    certifier.standing.take_plan(outcome.progress, running.job.name)
                del self._running[number]
            result = certifier.finish()
            return self.active.pop(certifier), result
