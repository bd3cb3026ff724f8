"""What a method has shown so far: its bounds, its best plan and its counters."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from operator import index
from typing import NamedTuple, TypeVar

from planner.methods.contract import Answer
from planner.methods.log import is_logging, log
from planner.puzzle.level import Level, Move, Plan
from planner.wording.phrases import counted

T = TypeVar("T")


class Attempt(NamedTuple):
    """A horizon that has been decided, with the time and the counters by then."""

    horizon: int
    has_plan: bool
    seconds: float
    counts: dict[str, int | float]


class Bounds(NamedTuple):
    """Both ends of the interval, at a moment when one of them was news."""

    seconds: float
    cpu_seconds: float
    lower: int
    upper: int | None


class Settled(BaseException):
    """Ends a method whose bounds are close enough. No `except Exception` of its own holds it up."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class Monitor:
    """Looks at a method's progress from outside, so that the method need not know the rules.

    This one lets everything pass, for a method that is called directly.
    """

    will_stop_it = False

    def replayed(self, moves: Iterable[Move]) -> Plan:
        return tuple(moves)

    def polished(self, plan: Plan) -> Plan:
        return plan

    def verdict(self, progress: Progress) -> Answer | None:
        """The answer, once there is no need to go on."""
        return None


class Progress:
    """What a method has shown so far. It survives when the method is stopped."""

    def __init__(self, publish: Callable[[Progress], None] | None = None) -> None:
        self.lower_bound = 0
        self.best_plan: Plan | None = None
        self._route: str | None = None
        self.route_seconds: dict[str | None, float] = {}
        self.lower_bound_from: str | None = None  # the routes that gave the two ends
        self.upper_bound_from: str | None = None
        self.monitor = Monitor()
        self.counts: dict[str, float] = {}
        self.attempts: list[Attempt] = []
        self.history: list[Bounds] = []
        self.remarks: list[str] = []  # not yet shown
        self.events: list[str] = []  # not yet logged
        self.formula_size: tuple[int, int] | None = None  # variables and clauses, for the log
        self.horizon: int | None = None  # the last one that was begun
        self.activity: str | None = None  # what `prove` is at, for the status line
        self._publish = publish
        self._started = self._booked_until = time.perf_counter()
        self._cpu_before = cpu_clock()

    @property
    def route(self) -> str | None:
        """The part of the method that is at work, if it has several."""
        return self._route

    @route.setter
    def route(self, name: str | None) -> None:
        now = time.perf_counter()
        spent = self.route_seconds.get(self._route, 0) + now - self._booked_until
        self.route_seconds[self._route] = spent
        self._booked_until = now
        self._route = name

    @property
    def horizons(self) -> list[tuple[int, float]]:
        """Each horizon that is ruled out, with the seconds since the start."""
        return [(each.horizon, each.seconds) for each in self.attempts if not each.has_plan]

    @property
    def upper_bound(self) -> int | None:
        return None if self.best_plan is None else len(self.best_plan)

    @property
    def will_be_stopped(self) -> bool:
        """Whether a time limit or a gap will end the run. If not, a method must end by itself."""
        return self.monitor.will_stop_it

    def begin(self, horizon: int) -> None:
        """Record which horizon is at work, in case the method is stopped in it."""
        self.horizon = horizon
        self._changed()

    def rule_out(self, turns: int) -> None:
        """Record a proof that no plan has `turns` turns or fewer."""
        turns = _plain(turns)
        if turns >= self.lower_bound:
            self.lower_bound = index(turns) + 1
            self.lower_bound_from = self.route
            self._decided(turns, has_plan=False)
            self._log_news("a lower bound", self.lower_bound)
            self._stop_if_settled()

    def found(self, plan: Iterable[Move]) -> Plan:
        """Report a plan that need not be shortest. Returns it without its needless moves."""
        plan = self.monitor.replayed(plan)
        self._keep_if_best(plan)  # a limit may come while it is polished
        plan = self.monitor.polished(plan)
        self._keep_if_best(plan)
        self._stop_if_settled()
        return plan

    def found_within(self, turns: int) -> None:
        """Record that there is a plan of `turns` turns or fewer."""
        self._decided(index(turns), has_plan=True)

    def count(self, **amounts: float) -> None:
        """Add to counters such as variables, clauses, conflicts or positions."""
        for name, amount in amounts.items():
            self.counts[name] = self.counts.get(name, 0) + _number(name, amount)
        self._changed()

    def note(self, **amounts: float) -> None:
        """Set counters that are sizes, not sums."""
        self.counts |= {name: _number(name, amount) for name, amount in amounts.items()}
        self._changed()

    def note_formula(self, variables: int, clauses: int) -> None:
        """Set the size of the formula at work."""
        self.formula_size = variables, clauses
        self.note(variables=variables, clauses=clauses)

    def remark(self, text: str) -> None:
        """Tell the user something, on stderr."""
        self.remarks.append(str(text))
        self._changed()

    def log(self, text: str) -> None:
        """Say what is happening, if the user has asked for that."""
        if is_logging():
            self.events.append(str(text))
            self._changed()

    def log_events(self, name: str) -> None:
        """Pass the events on to the log.

        That is done in the user's own process, which alone has the handlers.
        """
        while self.events:
            log(name, self.events.pop(0))

    def exceeds(self, level: Level) -> bool:
        return level.max_turns is not None and self.lower_bound > level.max_turns

    def _keep_if_best(self, plan: Plan) -> None:
        if self.best_plan is None or len(plan) < len(self.best_plan):
            self.best_plan = plan
            self.upper_bound_from = self.route
            self._note_bounds()
            self._changed()
            self._log_news("a plan", len(plan))

    def _log_news(self, what: str, turns: int) -> None:
        source = f", from {self.route}" if self.route else ""
        self.log(f"{what} of {counted(turns, 'turn')}{source}")

    def _stop_if_settled(self) -> None:
        if answer := self.monitor.verdict(self):
            raise Settled(answer)

    def _decided(self, horizon: int, *, has_plan: bool) -> None:
        self._note_bounds()
        seconds = self.history[-1].seconds
        self.attempts.append(Attempt(horizon, has_plan, seconds, dict(self.counts)))
        self._changed()

    def _note_bounds(self) -> None:
        seconds = round(time.perf_counter() - self._started, 6)
        cpu_seconds = cpu_clock() - self._cpu_before
        self.history.append(Bounds(seconds, cpu_seconds, self.lower_bound, self.upper_bound))

    def _changed(self) -> None:
        if self._publish:
            self._publish(self)


def cpu_clock() -> float:
    """The CPU seconds of this process, and of the children that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _number(counter: str, amount: object) -> float:
    amount = _plain(amount)
    if not isinstance(amount, int | float):
        raise TypeError(f"the counter {counter} takes a number, not {amount!r}")
    return int(amount) if isinstance(amount, bool) else amount


def _plain(number: T) -> T:
    """NumPy's numbers as Python's, which JSON can hold."""
    return number.item() if hasattr(number, "item") else number
