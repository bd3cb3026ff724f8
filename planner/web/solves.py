"""The solves that the page has asked for: few at a time, each limited, and all cancellable."""

from __future__ import annotations

import secrets
import threading
import time
from typing import Any

from werkzeug.exceptions import NotFound, TooManyRequests

from planner.api.solving import solve
from planner.methods.contract import Status
from planner.methods.progress import Progress
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import position_after, require_win
from planner.running.tasks import Watcher
from planner.solving.result import Result
from planner.solving.slides import with_few_slides
from planner.views.page import as_json
from planner.web.positions import position_names
from planner.wording.stops import stop_in_words

AT_ONCE = 3
SECONDS = 120
MEMORY_MIB = 1024
# A solve that its page has not asked about for this many seconds gives way to a new one. Until one
# comes it goes on, since the page may be on a phone that sleeps.
ABANDONED_AFTER = 10

Json = dict[str, Any]


class _Cancelled(Exception):
    pass


class Solve(Watcher):
    """The search for a shortest way out of `level`, after the moves `played`."""

    def __init__(self, level: Level, played: Plan) -> None:
        self.cancelled = False
        self.asked_at = time.monotonic()
        self._level = level
        self._played = played
        self._now = level.limited_to(None).starting_at(position_after(level, played))
        self._progress = Progress()
        self._told: tuple[Plan, Json] | None = None  # the last plan reported, and how
        self.result: Result | None = None
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    @property
    def is_unwanted(self) -> bool:
        return self.cancelled or time.monotonic() > self.asked_at + ABANDONED_AFTER

    def report(self) -> Json:
        """What is known by now."""
        result = self.result
        known = result or self._progress
        report: Json = {"status": "running", "bound": known.lower_bound}
        if known.best_plan is not None:
            report["best"] = self._whole_game(known.best_plan)
        if result:
            report["status"] = result.status
        if result and result.stopped:
            report["why"] = stop_in_words(result.stopped)
        return report

    def running(self, name: str, seconds: float, progress: Progress) -> None:
        self._progress = progress
        if self.cancelled:
            raise _Cancelled

    def _whole_game(self, plan: Plan) -> Json:
        """The moves from the level's start to the win, and the positions on the way."""
        if self._told is None or self._told[0] != plan:
            # The library tidies only the plan that it ends with.
            game = self._played + (plan if self.result else with_few_slides(self._now, plan))
            require_win(self._level, game)
            moves = list(map(as_json, game))
            self._told = plan, {"moves": moves, "positions": position_names(self._level, game)}
        return self._told[1]

    def _run(self) -> None:
        try:
            self.result = solve(self._now, timeout=SECONDS, memory_mib=MEMORY_MIB, watcher=self)
        except (_Cancelled, OSError) as stop:
            self.result = Result(
                Status.UNKNOWN,
                "sat",
                lower_bound=self._progress.lower_bound,
                best_plan=self._progress.best_plan,
                stopped=str(stop) or "cancelled",
            )


class Solves:
    def __init__(self) -> None:
        self._all: dict[str, Solve] = {}
        self._lock = threading.Lock()

    def start(self, level: Level, played: Plan) -> str:
        with self._lock:
            for key in [key for key, each in self._all.items() if each.is_unwanted]:
                unwanted = self._all.pop(key)
                unwanted.cancelled = True
                unwanted.thread.join()
            if sum(each.result is None for each in self._all.values()) >= AT_ONCE:
                raise TooManyRequests(f"{AT_ONCE} solves are running already; try again later")
            key = secrets.token_hex(8)
            self._all[key] = Solve(level, played)
        return key

    def __getitem__(self, key: str) -> Solve:
        with self._lock:
            if not (solving := self._all.get(key)):
                raise NotFound("that solve has ended")
            solving.asked_at = time.monotonic()
        return solving
