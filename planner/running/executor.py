"""The one way to run anything long: under limits, here or on a cluster, and resumably."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from planner.formats.ceilings import require_within_ceiling
from planner.puzzle.errors import InputError
from planner.running.local import LocalPool, sensible_jobs
from planner.running.supervising import supervise
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.running.ulimit import system_cpu_limit
from planner.wording.stops import Stop

if TYPE_CHECKING:
    from planner.running.log import Log, Record

SMALL_MIB = 48  # what a child may have used, and still take another task


@dataclass(repr=False, eq=False)
class Executor:
    limits: Limits
    watcher: Watcher | None = None
    jobs: int | None = None  # tasks at a time; by default one a core, or all that a cluster takes
    scheduler: str | None = None  # a Dask scheduler's address
    reuse_below_mib: float = SMALL_MIB  # 0 gives each task a new process
    packages: tuple[str, ...] = ()  # whose versions a cluster's machines report

    def __post_init__(self) -> None:
        if any(limit is not None and not limit > 0 for limit in (*self.limits, self.jobs)):
            raise InputError("the limits on time, memory and jobs must be above 0, or None")
        require_within_ceiling("--jobs", self.jobs or 1)

    @property
    def local_capacity(self) -> int:
        """The tasks at a time on this machine. With a scheduler, `jobs` is about the cluster."""
        return self.jobs if self.jobs and not self.scheduler else sensible_jobs(self.limits)

    def run(
        self, tasks: Sequence[Task], cancelled: Collection[int] = ()
    ) -> Generator[tuple[int, Outcome], None, None]:
        """Each task's number and outcome, as it ends. `supervise` says what the caller may do."""
        watcher = self.watcher or Watcher()
        here = LocalPool(self.limits, self.local_capacity, watcher, self._reuse_below(), tasks)
        if not self.scheduler or not tasks:
            yield from supervise(tasks, here, cancelled=cancelled)
            return
        from planner.running.cluster import Cluster, ClusterPool
        from planner.running.connection import connected_to

        cluster = Cluster(self.jobs, self.packages)
        with connected_to(self.scheduler, watcher) as connection:
            away = ClusterPool(connection, cluster, self.limits, watcher)
            yield from supervise(tasks, here, away, cancelled)

    def run_one(self, task: Task) -> Outcome:
        ((_, outcome),) = self.run([task])
        return outcome

    def resume(
        self,
        log: Log[Record],
        tasks: Mapping[str, Task],
        record_of: Callable[[str, Outcome], Record],
    ) -> None:
        """Run the tasks that the log lacks. Store each as it ends."""
        watcher = self.watcher or Watcher()
        pending = [key for key in tasks if key not in log.records]
        if done := len(tasks) - len(pending):
            watcher.remark(f"{done} of {len(tasks)} runs are in {log.path.parent} already")
        watcher.advanced(done, len(tasks))
        for number, outcome in self.run([tasks[key] for key in pending]):
            if outcome.stopped != Stop.INTERRUPTED:
                log.append(record_of(pending[number], outcome))
                done += 1
                watcher.advanced(done, len(tasks))

    def _reuse_below(self) -> float:
        if system_cpu_limit() < inf:  # a task would be charged for those before it
            return 0
        return min(self.reuse_below_mib, (self.limits.memory_mib or inf) / 2)
