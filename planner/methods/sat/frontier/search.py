"""Breadth-first search in which a SAT solver lists the moves.

The formula is a single turn. A known position goes in as assumptions, and the positions that follow
it come out. With a pattern database from `relaxation.py` as its estimate, the search becomes A*.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from planner.encodings.frontier import State
from planner.methods.contract import Answer, Route, Status
from planner.methods.declaration import Effects, declare
from planner.methods.pausing import Pausable, finish
from planner.methods.progress import Progress
from planner.methods.sat import options, tuning
from planner.methods.sat.backends.table import PACKAGES, require_backend
from planner.methods.sat.frontier.listers import Lister, ListerFactory
from planner.puzzle.level import Level


def _effects(level: Level, *, solver: str, **_: object) -> Effects:
    return options.listing_effects(solver)


@declare(packages=PACKAGES, check=lambda solver, **_: require_backend(solver), effects=_effects)
def run(
    level: Level,
    progress: Progress,
    *,
    solver: options.Solver = "minisat22",
    symmetry: options.Symmetry = True,
    bound: options.Bound = 0,
    propagate: options.Propagate = False,
    seed: options.Seed = 0,
) -> Answer:
    """One turn of the clauses, resumed from the positions that the solver found reachable.

    This is breadth-first search in which the SAT solver lists the moves. It suits long plans on
    tight boards and can prove "unsolvable", but drowns in positions on open boards.
    """
    listers = ListerFactory(progress, solver, symmetry, seed, propagate)
    frontier = Frontier(listers, listers.make(level))
    return finish(frontier.search(bound, lambda: progress.exceeds(level)))


class Frontier:
    """A best-first search over states.

    They are filed in buckets by (turns so far, estimated turns left), and expanded by the sum of
    the two, deepest first. The estimate changes by at most one a turn, so a state's depth is final
    when it is expanded. With no estimate the buckets are breadth-first layers.
    """

    def __init__(self, listers: ListerFactory, lister: Lister) -> None:
        """Take the lister of the level itself, and the factory for those of relaxed levels."""
        self.listers = listers
        self.progress = listers.progress
        self.lister = lister
        lister.unblock_all()  # an earlier search may have had it
        self.encoding = self.lister.encoding
        self.layer_sizes: list[int] = []  # of the buckets so far, with the one at work
        self._estimate: Callable[[State], int] = lambda state: 0
        self._reached: dict[State, tuple[int, State | None]] = {}  # state -> depth, parent
        self._waiting: defaultdict[tuple[int, int], list[State]] = defaultdict(list)
        self._expanded: defaultdict[tuple[int, int], list[State]] = defaultdict(list)

    def search(self, bound: int, give_up: Callable[[], bool] = lambda: False) -> Pausable[Answer]:
        """Search for a shortest plan.

        `bound` is the most positions to spend on a relaxed level, or 0 for no estimate.
        """
        encoding = self.encoding
        route = Route.BOUNDED_FRONTIER if bound else Route.FRONTIER
        if encoding.is_won(encoding.start):
            return Answer.optimal((), route)
        if not encoding.winning:
            return Answer.locked_in()
        if bound:
            from planner.methods.sat.frontier import relaxation

            table = yield from relaxation.distances(encoding.turn.level, self.listers, bound)
            if not table.turns:
                return Answer.locked_in(table.encoding.turn.level.ids)
            self._estimate = table.estimator(encoding)
        self._file(encoding.start, 0, None)
        for depth, left in self._schedule():
            # Each state still waiting is no win and has at least this many turns in all.
            self.progress.rule_out(depth + max(left, 1) - 1)
            if give_up():
                return Answer(Status.EXCEEDS_MAX_TURNS, route=route)
            win = yield from self._expand(depth, left)
            self.lister.count_work()
            if win:
                return Answer.optimal(self.lister.moves_along(self._path_to(win)), route)
        return Answer.exhausted(route)

    def _schedule(self) -> Iterator[tuple[int, int]]:
        """The buckets in the order of their expansion. New ones appear on the way."""
        previous_depth = 0
        while self._waiting:
            depth, left = min(self._waiting, key=lambda bucket: (sum(bucket), bucket[1]))
            if depth < previous_depth:  # a blocked state may now have a shorter way in
                self.lister.unblock_all()
            previous_depth = depth
            yield depth, left

    def _expand(self, depth: int, left: int) -> Pausable[State | None]:
        """Expand one bucket. Returns a winning state as soon as there is one."""
        lister = self.lister
        reached = self._reached
        known = len(reached)
        # Some have been found again since, by a shorter way.
        bucket = [state for state in self._waiting.pop((depth, left)) if reached[state][0] == depth]
        bucket.sort()  # neighbours in this order share learnt clauses
        self._expanded[depth, left] += bucket
        self.layer_sizes.append(len(bucket))
        yield
        self._block_around(depth, left)
        for number, state in enumerate(bucket, 1):
            if lister.is_sluggish:
                lister.unblock_all()
                self._block_around(depth, left)
            for successor in lister.successors(state):
                earlier = reached.get(successor)
                if earlier is None or earlier[0] > depth + 1:
                    self._file(successor, depth + 1, state)
                    if self.encoding.is_won(successor):
                        self.progress.count(positions=len(reached) - known)
                        return successor
            if number % tuning.POSITIONS_PER_PAUSE == 0:
                lister.count_work()
                yield
        self.progress.count(positions=len(reached) - known)
        return None

    def _block_around(self, depth: int, left: int) -> None:
        """Spare the solver from finding again the known states that are likeliest to turn up."""
        for near_depth in (depth - 1, depth, depth + 1):
            for near_left in (left - 1, left, left + 1):
                for buckets in (self._expanded, self._waiting):
                    self.lister.block(buckets.get((near_depth, near_left), ()))

    def _file(self, state: State, depth: int, parent: State | None) -> None:
        self._reached[state] = depth, parent
        self._waiting[depth, self._estimate(state)].append(state)

    def _path_to(self, state: State) -> list[State]:
        path = []
        while (parent := self._reached[state][1]) is not None:
            path.append(state)
            state = parent
        return list(reversed(path))
