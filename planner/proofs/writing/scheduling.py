"""Running the loops of several levels on one executor.

Each level that is begun has a core of its own, and cores that are left over go to more cubes.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from math import inf

from planner.methods.progress import Progress
from planner.outputs.output import faults_named
from planner.proofs.writing.certifying import Certifier
from planner.proofs.writing.loops import Halted, TaskLoop
from planner.running.executor import Executor
from planner.running.local import uninterrupted
from planner.running.tasks import Outcome, Task, Watcher
from planner.solving.result import Result
from planner.wording.stops import Stop

ATTEMPTS = 3  # at a task whose process dies, or whose evidence fails its check
CLUSTER_CAPACITY = 16  # that a horizon is split for, unless the user has given a number


@dataclass
class _Loop:
    number: int  # of its level
    certifier: Certifier
    steps: TaskLoop[None]
    wanted: list[Task] = field(default_factory=list)
    running: dict[int, Task] = field(default_factory=dict)  # by the executor's numbers
    halted: Halted | None = None


class Scheduler(Watcher):
    """Runs the loops' tasks.

    It stands between the executor and the user's watcher, who is shown what is certified.
    """

    def __init__(self, levels: Sequence[Callable[[], Certifier]], executor: Executor) -> None:
        self._waiting = deque(enumerate(levels))
        self._loops: list[_Loop] = []
        self._executor = replace(executor, watcher=self)
        self._watcher = executor.watcher or Watcher()
        self._capacity = executor.local_capacity
        self._tasks: list[Task] = []
        self._cancelled: set[int] = set()
        self._failures = Counter[Task]()

    def results(self) -> Iterator[tuple[int, Result]]:
        """Each level's number and result, as it ends. Whatever ends them all comes after those."""
        try:
            yield from self._go_on()
            with closing(self._executor.run(self._tasks, self._cancelled)) as outcomes:
                for number, outcome in outcomes:
                    self._deliver(number, outcome)
                    if outcome.stopped is not Stop.INTERRUPTED:
                        yield from self._go_on()
        except KeyboardInterrupt:
            yield from self._end_all(Stop.INTERRUPTED)
            raise
        except Exception:  # such as a full disk, or a lost scheduler
            yield from (each for each in self._end_all(Stop.GAVE_UP) if each[1].route)
            raise

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        oldest = self._loops[0].certifier.statistics
        self._watcher.running(oldest.name, oldest.seconds, oldest.progress)

    def remark(self, text: str) -> None:
        self._watcher.remark(text)

    def _go_on(self) -> Iterator[tuple[int, Result]]:
        """Begin the levels and start the tasks that there is room for."""
        while True:
            while self._waiting and len(self._loops) < self._capacity:
                number, begin = self._waiting.popleft()
                certifier = begin()
                self._loops.append(_Loop(number, certifier, certifier.certify(self._cube_capacity)))
                self._advance(self._loops[-1], None)
            for loop in self._loops:
                self._start_tasks(loop)
            over = next((loop for loop in self._loops if not loop.running), None)
            if not over:
                return
            result = over.certifier.result(over.halted)
            self._loops.remove(over)
            yield over.number, result

    def _share(self) -> int:
        """Each level's share of this machine's capacity."""
        return max(1, self._capacity // (len(self._loops) + len(self._waiting)))

    def _cube_capacity(self) -> int:
        if self._executor.scheduler:
            return self._executor.jobs or CLUSTER_CAPACITY
        return self._share()

    def _start_tasks(self, loop: _Loop) -> None:
        statistics = loop.certifier.statistics
        seconds_left = statistics.seconds_left
        if loop.wanted and seconds_left <= 0:
            self._halt(loop, Halted(Stop.TIMEOUT))
        for task in loop.wanted:
            most = inf if task.travels and self._executor.scheduler else self._share()
            if task not in loop.running.values() and len(loop.running) < most:
                loop.running[len(self._tasks)] = task
                name = f"{statistics.name} ({task.name})"
                seconds = min(task.seconds or inf, seconds_left)
                self._tasks.append(task._replace(name=name, seconds=seconds))

    def _deliver(self, number: int, outcome: Outcome) -> None:
        loop = next(loop for loop in self._loops if number in loop.running)
        task = loop.running.pop(number)
        loop.certifier.statistics.charge(outcome)
        if number in self._cancelled:
            return
        with nullcontext() if task.travels else faults_named(loop.certifier.folder):
            outcome.raise_bad_input()  # a task that travels has named its scratch folder
        if outcome.stopped is Stop.CRASH and self._failures[task] + 1 < ATTEMPTS:
            self._failures[task] += 1
            self.remark(f"{self._tasks[number].name}: {outcome.error}; it begins again")
        else:
            self._advance(loop, (task, outcome))

    def _advance(self, loop: _Loop, ended: tuple[Task, Outcome] | None) -> None:
        try:
            with uninterrupted():  # it may publish
                self._want(loop, loop.steps.send(ended) if ended else next(loop.steps))
        except StopIteration:
            self._want(loop, [])
        except Halted as halted:
            self._halt(loop, halted)
        loop.certifier.show_bounds()

    def _halt(self, loop: _Loop, halted: Halted) -> None:
        loop.halted = halted
        self._want(loop, [])

    def _want(self, loop: _Loop, tasks: list[Task]) -> None:
        loop.wanted = tasks
        self._cancelled.update(n for n, task in loop.running.items() if task not in tasks)

    def _end_all(self, why: Stop) -> list[tuple[int, Result]]:
        with uninterrupted():
            return [(loop.number, loop.certifier.result(Halted(why))) for loop in self._loops]
