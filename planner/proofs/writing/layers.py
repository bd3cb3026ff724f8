"""The explicit search, and `layers` evidence from what it has seen."""

from __future__ import annotations

import time
from collections.abc import Iterable
from math import inf
from pathlib import Path

from planner.methods.contract import Answer, Progress, Route
from planner.methods.explicit import search
from planner.methods.explicit.astar import SMALL_LEVEL, Exploration, blockade, shortest_path
from planner.methods.explicit.bitboard import Space
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.jobs import Inbox
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level

CHEAP_POSITIONS = 300_000  # beyond this, a list of them is no longer the cheap evidence
OPEN_WITHIN = 6  # turns; a large board with SMALL_LEVEL positions so soon has far too many
# On its way it hands in what it has: after so many seconds, and then at each multiple of those.
FIRST_SAVE = 0.3
SAVE_FACTOR = 3


class Listing:
    """With an inbox, it hands in evidence for its answer, and for some bounds on the way."""

    def __init__(self, level: Level, inbox: Inbox | None, progress: Progress) -> None:
        self._level = level
        self._inbox = inbox
        self._progress = progress
        self._space = search.space_of(level, merge=True)
        self._count = search.reporter(level, progress)
        self._began = time.perf_counter()
        self._next_save = FIRST_SAVE
        self._saved = 0
        progress.route = "search"

    def while_cheap(self) -> Answer | None:
        space = self._space
        if is_large(self._level):  # a relaxed level costs much there, and seldom helps
            explored = shortest_path(space, self._report, 0, SMALL_LEVEL)
            if explored or self._progress.lower_bound <= OPEN_WITHIN:
                return explored and self._concluded(explored)
        explored = shortest_path(space, self._report, max_positions=CHEAP_POSITIONS)
        return explored and self._concluded(explored)

    def to_the_end(self, route: str | None) -> Answer:
        """`route` is the one by which `sat` has got furthest."""
        if route == Route.RELAXED and (locked_in := blockade(self._space, inf)):
            return self._concluded(Exploration(None, {}, locked_in))
        explored = shortest_path(self._space, self._report)
        assert explored
        return self._concluded(explored)

    def _report(self, lower_bound: int, explored: Exploration) -> None:
        self._count(lower_bound, explored)
        seconds = time.perf_counter() - self._began
        if seconds > self._next_save and lower_bound > self._saved:
            self._hand_in(lower_bound, explored)
            self._next_save = SAVE_FACTOR * (time.perf_counter() - self._began)

    def _concluded(self, explored: Exploration) -> Answer:
        answer = search.answer_of(self._level, self._space, explored)
        if answer.plan is None:
            self._hand_in(None, explored)
        elif turns := len(self._progress.found(answer.plan)):
            self._hand_in(turns, explored)
        return answer

    def _hand_in(self, lower_bound: int | None, explored: Exploration) -> None:
        if self._inbox:
            folder = self._inbox.new_folder()
            kept = _write_evidence(self._level, self._space, explored, lower_bound or inf, folder)
            claim = Claim.of_bound(lower_bound, "layers", kept=kept)
            self._inbox.hand_in(folder, claim, self._progress)
            self._saved = lower_bound or 0


def list_while_cheap(level: Level, inbox: Inbox | None, progress: Progress) -> Answer | None:
    return Listing(level, inbox, progress).while_cheap()


def list_all(level: Level, route: str | None, inbox: Inbox, progress: Progress) -> Answer:
    return Listing(level, inbox, progress).to_the_end(route)


def _write_evidence(
    level: Level, space: Space, explored: Exploration, turns: float, folder: Path
) -> tuple[int, ...]:
    """That no plan has fewer turns. Returns the ids in the relaxed level."""
    database = explored.database
    if database.kept:
        _write(level, space, database.kept, database.turns.items(), folder / "relaxed.txt")
    if not database.hopeless:
        expanded = [
            (position, depth)
            for position, depth in explored.depths.items()
            if depth + database.turns[position & database.mask] < turns
        ]
        _write(level, space, list(range(len(level.ids))), expanded, folder / "layers.txt")
    return tuple(level.ids[index] for index in database.kept)


def _write(
    level: Level, space: Space, indices: list[int], labelled: Iterable[tuple[int, int]], path: Path
) -> None:
    ids = " ".join(str(level.ids[index]) for index in indices)
    with path.open("w", encoding="ascii", newline="") as file:
        file.write(f"# a label, then the least cell of the molecules {ids}\n")
        for position, label in sorted(labelled, key=lambda entry: entry[1]):
            cells = " ".join([f"{x},{y}" for x, y in space.anchors(position, indices)])
            file.write(f"{label} {cells}\n")
