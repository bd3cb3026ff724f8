"""Narrowing one level's interval: which job comes next, and what follows from how it ends.

The *opening* is quick. It lists the positions if they are few, and lets `sat` scout for the answer.
Whatever bound those report is only advice on where to aim. Then one *line* of work at a time brings
evidence: a list of all positions, or the refutation of one horizon. *Side* jobs look for plans.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

from planner.methods.contract import Answer, Crash, Route, Status
from planner.proofs.trusted.certificate import read_certificate
from planner.proofs.trusted.claim import KINDS
from planner.proofs.writing import drat, layers, lrat
from planner.proofs.writing.account import Account
from planner.proofs.writing.cubes import Horizon
from planner.proofs.writing.jobs import Inbox, Job, OneJob
from planner.proofs.writing.pieces import Pieces
from planner.proofs.writing.scouting import Model, scout, with_models_replayed
from planner.proofs.writing.splitting import Splitting
from planner.proofs.writing.staging import Place
from planner.proofs.writing.standing import Standing
from planner.proofs.writing.wishes import AUTO, Wishes
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import is_large, steps_to_exit
from planner.puzzle.level import Level
from planner.running.tasks import Outcome
from planner.wording.stops import Stop

SCOUT_SECONDS = 5.0
LEAST_SIDE_SECONDS = 3.0  # each side job gets as long as all before it, and at least this
SIDE_SHARE = 0.25  # of the time of the other jobs. Side jobs also fill the cores that are idle

# If `sat` has got furthest by one of these, the positions are few enough to list.
_LISTING_ROUTES = (Route.FRONTIER, Route.BOUNDED_FRONTIER, Route.RELAXED)
_LISTING = "listing"  # as the aim of a line; any other aim is a horizon

Line = OneJob | Splitting


class Certifier:
    def __init__(
        self, standing: Standing, wishes: Wishes, inbox: Inbox, account: Account, pieces: Pieces
    ) -> None:
        self.standing = standing
        self.account = account
        self.line: Line | None = None
        self.stopped: Stop | None = None
        self.error: BaseException | None = None
        self._level = standing.level
        self._wishes = wishes
        self._inbox = inbox
        self._pieces = pieces
        self._aim: Horizon | str | None = None
        self._encoding = wishes.encoding_for(self._level)
        self._advised_bound: float = standing.published_lower
        distance = steps_to_exit(self._level) or 0
        self._was_scouted = standing.plan is not None and standing.lower > distance
        self._listing_route: str | None = None  # set while a list seems the cheapest evidence
        self._can_list = wishes.kind in (AUTO, "layers")
        self._can_search = True
        self._side_jobs = 0
        self._opening = deque([self._first_listing, self._first_bound, self._first_scout])
        self._is_opening = True
        self.advance()

    @classmethod
    def begin(
        cls,
        name: str,
        level: Level,
        wishes: Wishes,
        place: Place,
        scratch: Path,
        is_resumed: bool,
        timeout: float | None,
    ) -> Certifier:
        """If it is resumed, the place holds a certificate of the level that verifies."""
        inbox = Inbox(Inbox(scratch).new_folder())
        earlier = read_certificate(place.folder) if is_resumed else None
        standing = Standing(level, wishes, place, inbox, earlier)
        pieces = Pieces(place.folder, standing.level, inbox.folder)
        return cls(standing, wishes, inbox, Account(name, timeout), pieces)

    @property
    def is_over(self) -> bool:
        return self.stopped is not None or self.standing.is_settled

    def advance(self) -> None:
        """Take in what the jobs have brought, and choose the line that follows from it."""
        standing = self.standing
        if standing.collect_evidence():
            self.account.note_bound(standing.lower, standing.claim.kind)
        self.account.progress.best_plan = standing.plan
        if self.is_over:
            return
        while self._is_opening and self.line is None:
            self._is_opening = bool(self._opening)
            if self._is_opening and (job := self._opening.popleft()()):
                self.line = OneJob(job)
        if self._is_opening:
            return
        if standing.plan is not None and standing.upper - standing.lower <= (self._wishes.gap or 0):
            self.stopped = Stop.GAP
        elif (aim := self._best_aim()) != self._aim:
            self._aim = aim
            self.line = self._refuting(aim) if isinstance(aim, Horizon) else self._listing()

    def save(self) -> None:
        self.standing.publish()
        self._pieces.drop_outside(self.standing.published_lower, self.standing.upper)

    def next_job(self, places: int) -> Job:
        """Of the line, which has work. So many places are at its disposal."""
        assert self.line
        job = self.line.next_job(places, self.account.seconds_left)
        return job._replace(work=partial(with_models_replayed, self._level, job.work))

    # ---- The opening

    def _first_listing(self) -> Job:
        inbox = self._inbox if self._can_list else None
        work = partial(layers.list_while_cheap, self._level, inbox)
        return Job("search", work, self._opened_by(self._on_first_listing))

    def _on_first_listing(self, outcome: Outcome) -> None:
        self._take_advice(outcome)
        if not is_large(self._level) or outcome.progress.lower_bound > layers.OPEN_WITHIN:
            self._listing_route = Route.FRONTIER

    def _first_bound(self) -> Job | None:
        """The Virus's own distance, so that an early limit leaves something."""
        distance = steps_to_exit(self._level) or 0
        if self._wishes.kind == "layers" or distance <= self.standing.lower:
            return None
        horizon = Horizon(self._level, distance - 1, self._encoding)
        return self._whole(horizon)._replace(on_end=self._opened_by(self._on_refutation))

    def _first_scout(self) -> Job | None:
        standing = self.standing
        is_answered = self._advised_bound >= standing.upper
        if is_answered or (self._was_scouted and is_large(self._level)):
            return None
        work = partial(scout, self._level, "sat", standing.lower, standing.plan, self._wishes.gap)
        return Job("sat", work, self._opened_by(self._take_advice), SCOUT_SECONDS)

    def _opened_by(self, on_end: Callable[[Outcome], None]) -> Callable[[Outcome], None]:
        def go_on(outcome: Outcome) -> None:
            self.line = None
            on_end(outcome)

        return go_on

    def _take_advice(self, outcome: Outcome) -> None:
        """From a search or a scout. A limit that ends one of those ends nothing else."""
        answer: Answer | None = outcome.value
        route = outcome.progress.lower_bound_from
        self._advised_bound = max(self._advised_bound, outcome.progress.lower_bound)
        if outcome.stopped is Stop.CRASH:
            self._fail(outcome)
        elif answer and answer.status is Status.OPTIMAL:
            self._advised_bound = len(answer.plan or ())
            route = answer.route
        elif answer and answer.status is Status.UNSOLVABLE:
            self._require_kind_for_unsolvable()
            self._advised_bound = inf
            route = answer.route
        if route in (*_LISTING_ROUTES, Route.UNROLLED):
            self._listing_route = route if route in _LISTING_ROUTES else None

    def _require_kind_for_unsolvable(self) -> None:
        kind = self._wishes.kind
        if kind != AUTO and not KINDS[kind].shows_unsolvable:
            cause = f"a proof of kind {kind} cannot show 'unsolvable'; use --kind layers"
            self.error = InputError(f"no plan exists, and {cause}")
            self.stopped = Stop.UNSUPPORTED

    # ---- The line

    def _best_aim(self) -> Horizon | str:
        """Only the highest horizon needs a proof, so it is the highest that is known to fall."""
        must_list = self._wishes.kind == "layers" or self._advised_bound == inf
        if must_list or (self._can_list and self._listing_route):
            return _LISTING
        standing = self.standing
        begun = [piece.label for piece in self._pieces.stored]
        turns = max(standing.lower, self._advised_bound - 1, *[label.horizon for label in begun])
        if standing.plan is not None:
            turns = min(turns, standing.upper - (self._wishes.gap or 0) - 1)
        if "pruned-ranked" in (standing.claim.encoding, *[label.encoding for label in begun]):
            self._add_ranks()
        return Horizon(self._level, int(turns), self._encoding)

    def _listing(self) -> OneJob:
        work = partial(layers.list_all, self._level, self._listing_route, self._inbox)
        return OneJob(Job("search", work, self._on_listing))

    def _on_listing(self, outcome: Outcome) -> None:
        has_other_way = self._wishes.kind == AUTO and self._advised_bound < inf
        if outcome.stopped is Stop.MEMORY and has_other_way:
            self._can_list = False
        elif outcome.stopped:
            self._fail(outcome)

    def _refuting(self, horizon: Horizon) -> Line:
        if self._wishes.kind == "drat" or not horizon.is_wide:
            return OneJob(self._whole(horizon))
        progress = self.account.progress
        return Splitting(horizon, self._pieces, self._inbox, progress, self._on_refutation)

    def _whole(self, horizon: Horizon) -> Job:
        work = partial(lrat.write, horizon, self._inbox)
        if self._wishes.kind == "drat":
            work = partial(drat.write, horizon, self._wishes.options.get("source"), self._inbox)
        return Job("whole horizons", work, self._on_refutation)

    def _on_refutation(self, outcome: Outcome) -> None:
        if outcome.stopped:
            self._fail(outcome)
        elif outcome.value is Model.NO_PLAN and not self._add_ranks():
            self._fail(outcome._replace(stopped=Stop.CRASH, error=Crash("a model is no plan")))

    def _add_ranks(self) -> bool:
        if lacked_them := self._encoding == "pruned":
            self._encoding = "pruned-ranked"
        return lacked_them

    def _fail(self, outcome: Outcome) -> None:
        self.stopped = self.stopped or outcome.stopped
        self.error = self.error or outcome.error

    # ---- The side jobs

    def side_job(self, *, only_if_due: bool) -> Job | None:
        standing = self.standing
        seconds = max(LEAST_SIDE_SECONDS, self.account.side_seconds)
        if self._is_opening or not self._can_search or self._advised_bound >= standing.upper:
            return None
        if only_if_due and not self.can_afford_side_job(seconds):
            return None
        self._side_jobs += 1
        method = self._side_method(seed=self._side_jobs)
        work = partial(scout, self._level, method, standing.lower, standing.plan, None)
        return Job("sat", work, self._on_side_job, seconds, is_side=True)

    def can_afford_side_job(self, seconds: float) -> bool:
        return self.account.side_seconds + seconds <= SIDE_SHARE * self.account.line_seconds

    def _side_method(self, seed: int) -> str:
        """A small board may yet turn out to be one for listing, and one without a plan jammed."""
        if not is_large(self._level):
            return f"sat:seed={seed}"
        return f"beam:seed={seed}" if self.standing.plan else f"sat:unroll=off,seed={seed}"

    def _on_side_job(self, outcome: Outcome) -> None:
        self._take_advice(outcome)
        if outcome.stopped in (None, Stop.MEMORY):  # more time would not help
            self._can_search = False
