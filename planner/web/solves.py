"""The solves that the page has asked for: few at a time, each limited, and all cancellable."""

from __future__ import annotations

import secrets
import threading
import time

from werkzeug.exceptions import NotFound, TooManyRequests

from planner.api.solving import solve
from planner.methods.contract import Progress, Status
from planner.methods.result import Result
from planner.puzzle.level import Level
from planner.running.tasks import Watcher

AT_ONCE = 3
SECONDS = 120
MEMORY_MIB = 1024
ABANDONED_AFTER = 10  # seconds in which the page has not asked how it goes


class _Cancelled(Exception):
    pass


class Solve(Watcher):
    def __init__(self, level: Level, purpose: str) -> None:
        self.purpose, self.lower_bound, self.asked_at = purpose, 0, time.monotonic()
        self.cancelled = False
        self.result: Result | None = None
        self.thread = threading.Thread(target=self._run, args=[level], daemon=True)
        self.thread.start()

    @property
    def is_unwanted(self) -> bool:
        return self.cancelled or time.monotonic() > self.asked_at + ABANDONED_AFTER

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        self.lower_bound = progress.lower_bound
        if self.is_unwanted:
            raise _Cancelled

    def _run(self, level: Level) -> None:
        try:
            self.result = solve(level, timeout=SECONDS, memory_mib=MEMORY_MIB, watcher=self)
        except (_Cancelled, OSError) as stop:
            why = str(stop) or "cancelled"
            self.result = Result(Status.UNKNOWN, "sat", lower_bound=self.lower_bound, stopped=why)


class Solves:
    def __init__(self) -> None:
        self._all: dict[str, Solve] = {}
        self._lock = threading.Lock()

    def start(self, level: Level, purpose: str) -> str:
        with self._lock:
            for solving in self._all.values():
                if solving.is_unwanted:
                    solving.thread.join()
            kept = [(key, each) for key, each in self._all.items() if not each.is_unwanted]
            self._all = dict(kept)
            if sum(each.result is None for each in self._all.values()) >= AT_ONCE:
                raise TooManyRequests(f"{AT_ONCE} solves are running already; try again later")
            self._all[key := secrets.token_hex(8)] = Solve(level, purpose)
        return key

    def __getitem__(self, key: str) -> Solve:
        if not (solving := self._all.get(key)):
            raise NotFound("that solve has ended")
        solving.asked_at = time.monotonic()
        return solving
