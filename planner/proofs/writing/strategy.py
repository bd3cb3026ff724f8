"""The choices in the loop of `certifying.py`. None of them can make a certificate wrong."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from planner.methods.contract import Route
from planner.methods.progress import Progress
from planner.proofs.trusted.claim import KINDS
from planner.proofs.writing.bounds import CertifiedBounds
from planner.proofs.writing.cubes import Splitting
from planner.proofs.writing.loops import Halted
from planner.proofs.writing.options import AUTO, ProofOptions
from planner.proofs.writing.statistics import Statistics
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import is_large, steps_to_exit
from planner.solving.result import Result
from planner.wording.stops import Stop

# Tuned on the large and dense sets.
FIRST_SECONDS = 2.0  # for `solve`; it is brief, so that there soon is a certificate
LATER_SECONDS = 15.0
LEAST_SECONDS = 0.1  # as the time limit draws near
GROWTH = 3  # solving and listing start afresh, so each time they need longer than before
SOLVING_SHARE = 1 / 3  # of the time so far and of the limit, once certifying can do without it
CERTIFYING_COST = 2  # times what `solve` takes to reach the same bound
BUDGET = 500_000_000  # bytes of a solver's log
FIRST_BUDGET = 4_000_000  # for a whole horizon, if its cubes could all run at once
LOG_RATE = 3_000_000  # bytes in a second, roughly

# If `solve` has got furthest by one of these, the positions are few enough to list.
_LISTING_ROUTES = (Route.FRONTIER, Route.BOUNDED_FRONTIER)


class UncertifiedBounds(NamedTuple):
    """What `solve` has said of the lower bound. Nothing that is published rests on it."""

    seconds_to: dict[float, float]  # each bound that it has reached; infinite if there is no plan
    route: str | None = None  # that has got furthest

    @classmethod
    def of(cls, result: Result, progress: Progress) -> UncertifiedBounds:
        last = inf if result.lower_bound is None else result.lower_bound
        seconds_to: dict[float, float] = {turns + 1: seconds for turns, seconds in result.horizons}
        seconds_to.setdefault(last, result.seconds)
        return cls(seconds_to, result.route or progress.lower_bound_from)

    @property
    def lower(self) -> float:
        return max(self.seconds_to)


class Strategy:
    def __init__(self, bounds: CertifiedBounds, options: ProofOptions, clock: Statistics) -> None:
        self.may_list = options.kind in (AUTO, "layers")
        self._bounds = bounds
        self._options = options
        self._clock = clock
        self._distance = steps_to_exit(bounds.level) or 0
        self._first_lower = bounds.lower
        self._solving_seconds = 0.0  # that `solve` has been given so far

    def enough(self) -> float:
        """The lower bound at which the interval is as narrow as the user wants it."""
        if self._bounds.plan is None:
            return inf
        return max(self._distance, self._bounds.upper - (self._options.gap or 0))

    def begins_with_a_list(self) -> bool:
        """Whether to list positions before any solving.

        On most small boards, all positions are listed sooner than `solve` could say so.
        """
        return self.may_list and not self._bounds.lower and not is_large(self._bounds.level)

    def suits_listing(self, uncertified: UncertifiedBounds) -> bool:
        if self._options.kind == "layers" or uncertified.lower == inf:
            return True
        if uncertified.route is None:
            return self.may_list and self._bounds.claim.kind == "layers"
        return self.may_list and uncertified.route in _LISTING_ROUTES

    def can_rise(self, uncertified: UncertifiedBounds) -> bool:
        return uncertified.lower > self._bounds.lower or self._can_go_ahead(uncertified)

    def next_bound(self, uncertified: UncertifiedBounds, begun: list[int]) -> float:
        """The lower bound to certify next.

        A bound needs the proof of its last horizon alone. Those `begun` have fragments.
        """
        kind = self._options.kind
        if uncertified.lower == inf and kind != AUTO and not KINDS[kind].shows_unsolvable:
            cause = f"a proof of kind {kind} cannot show 'unsolvable'; use --kind layers"
            raise Halted(Stop.UNSUPPORTED, InputError(f"no plan exists, and {cause}"))
        bounds: list[float] = [self._distance, *[horizon + 1 for horizon in begun]]
        if self.can_rise(uncertified):
            bounds.append(self._bounds.lower + 1)
        affordable = self._clock.seconds_left / CERTIFYING_COST
        bounds += [
            bound for bound, seconds in uncertified.seconds_to.items() if seconds < affordable
        ]
        return min(max(bounds), self.enough())

    def seconds_for_solving(self, uncertified: UncertifiedBounds) -> float:
        """The time that `solve` gets in this round, which may be 0."""
        if uncertified.lower > self._bounds.lower:  # its last bound is still to be certified
            return 0
        can_go_ahead = self._can_go_ahead(uncertified)
        seconds = self._seconds_for_plans() if can_go_ahead else self.seconds_for_a_new_try()
        if not self._solving_seconds:
            seconds = min(seconds, FIRST_SECONDS)
        self._solving_seconds += seconds
        return seconds

    def gap_for_solving(self) -> float | None:
        """The gap at which `solve` may stop.

        The last horizon is refuted in any case, so `solve` need not go on at that.

        Only a first round has to, or an easy level would get a needless certificate on the way.
        """
        gap = self._options.gap
        if self._bounds.lower and self._options.has_cubes(self._bounds.level):
            return (gap or 0) + 1
        return gap

    def seconds_for_a_new_try(self) -> float:
        """The time for a new try at solving or listing.

        What that finds takes about as long again to certify.
        """
        wanted = max(LATER_SECONDS, GROWTH * self._clock.seconds)
        return min(wanted, max(self._clock.seconds_left / 2, LEAST_SECONDS))

    def splitting(self, capacity: int) -> Splitting:
        """When and how far to split, if `capacity` cubes can be refuted at a time.

        Four cubes cost almost twice as much as one solver, since each has much to learn again. So
        a horizon is split early only if, and only as far as, each cube then has a core.
        """
        depth = 0
        while 4 ** (depth + 1) <= capacity:
            depth += 1
        budget = self._budget()
        # Each cube's solver has much to learn again, so on two cores an early split is a loss.
        first_budget = min(budget, FIRST_BUDGET) if depth else budget
        return Splitting(first_budget, max(depth, 1), budget)

    def _budget(self) -> float:
        """The size that a cube's log may reach.

        A command that is run again and again has to finish some cubes within its time limit.
        """
        seconds = self._clock.timeout / 5 if self._bounds.is_resumed else inf
        return min(BUDGET, LOG_RATE * seconds)

    def _seconds_for_plans(self) -> float:
        """The time for `solve` to look for a shorter plan, once certifying can do without it."""
        bounds = self._bounds
        is_last_round = bounds.lower + 1 == self.enough()
        has_just_resumed = bounds.is_resumed and bounds.lower == self._first_lower
        if is_last_round or has_just_resumed:
            return 0
        wanted = max(LATER_SECONDS, self._clock.seconds * SOLVING_SHARE)
        seconds = min(wanted, self._clock.timeout * SOLVING_SHARE - self._solving_seconds)
        return seconds if seconds > 2 * self._solving_seconds else 0  # or it gets no further

    def _can_go_ahead(self, uncertified: UncertifiedBounds) -> bool:
        """Whether to try a bound that `solve` has not reached.

        Without a plan there may be none, and without cubes `solve` gets further.
        """
        has_cubes = self._options.has_cubes(self._bounds.level)
        return self.suits_listing(uncertified) or (has_cubes and self._bounds.plan is not None)
