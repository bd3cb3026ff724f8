"""Lower bounds and unsolvability from relaxed levels, derived by the SAT solver.

Remove some enzymes and let any set of the others move together in one direction. Every real
turn is then a relaxed turn, so the relaxed distance to the exit never overestimates. Relaxed
turns can be undone, so distances *to* the wins are found by growing layers *from* them.

A table of such distances is known as a pattern database.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, combinations, permutations, product
from math import factorial, inf, prod
from typing import NamedTuple

from planner.encodings.frontier import FrontierEncoding, State
from planner.methods.contract import Answer
from planner.methods.pausing import Pausable
from planner.methods.sat import tuning
from planner.methods.sat.frontier.listers import Lister, ListerFactory
from planner.puzzle.board import Cell
from planner.puzzle.geometry import interchangeable, placements
from planner.puzzle.level import VIRUS, Level

Layers = list[list[State]]


class Distances(NamedTuple):
    """Turns to the exit from each position of a relaxed level. Empty if it has no win."""

    encoding: FrontierEncoding
    turns: dict[State, int]

    def estimator(self, full: FrontierEncoding) -> Callable[[State], int]:
        theirs = full.translation_to(self.encoding)
        turns = self.turns
        return lambda state: turns[tuple(sorted([theirs[v] for v in state if v in theirs]))]

    def labelled(self) -> Iterator[tuple[dict[int, Cell], int]]:
        """Each position, as a least cell for each kept id under every labelling, and its turns."""
        encoding = self.encoding
        turn = encoding.turn
        ids = turn.level.ids
        least_cells = {at: p for placed in turn.at for p, at in placed.items()}
        for state, turns in self.turns.items():
            order = zip(encoding.molecule_order, encoding.before(state), strict=True)
            where = {m: least_cells[at] for m, at in order}
            for labels in product(*map(permutations, encoding.groups)):
                pairs = zip(chain(*labels), chain(*encoding.groups), strict=True)
                yield {ids[label]: where[m] for label, m in pairs}, turns


def groups_by_weight(level: Level) -> list[list[int]]:
    """Groups of interchangeable enzymes, those most in the way first: large, with little room."""
    fits = [placements(level, molecule) for molecule in level.molecules]
    _virus, *groups = interchangeable(fits)

    def lightness(group: list[int]) -> tuple[int, int]:
        first = group[0]
        return -len(level.molecules[first].cells), len(fits[first])

    return sorted(groups, key=lightness)


def distances(
    level: Level, listers: ListerFactory, cap: int, *, for_lemmas: bool = False
) -> Pausable[Distances]:
    """Solve a relaxed level that keeps the weightiest enzymes within `cap` positions.

    With every enzyme kept it is no smaller than the level, so it is of no use to a frontier.
    Lemmas do gain from that, but are stated for each labelling, which counts against the cap.
    """
    kept = [VIRUS]
    lister = listers.make(level.keeping(kept), relaxed=True)
    reached = yield from _grow(lister, [lister.encoding.start])
    groups = groups_by_weight(level)
    candidates = groups if for_lemmas else groups[:-1]
    for group in candidates:
        if not _wins(lister, reached) or len(kept + group) > tuning.MOST_KEPT:
            break
        trial = listers.make(level.keeping(kept + group), relaxed=True)
        labellings = prod(factorial(len(twins)) for twins in trial.encoding.groups)
        room = cap / labellings if for_lemmas else cap
        layers = yield from _grow(trial, [trial.encoding.start], cap=room)
        if sum(map(len, layers)) > room:
            break
        kept = kept + group
        lister = trial
        reached = layers
    layers = yield from _grow(lister, _wins(lister, reached))
    turns = {state: depth for depth, layer in enumerate(layers) for state in layer}
    return Distances(lister.encoding, turns)


def find_unsolvable_relaxation(level: Level, listers: ListerFactory) -> Pausable[Answer | None]:
    """Look for a few enzymes that lock the Virus in by themselves, smallest sets first."""
    enzymes = [m for group in groups_by_weight(level) for m in group]
    for size in range(len(enzymes)):
        for subset in combinations(enzymes, size):
            lister = listers.make(level.keeping([VIRUS, *subset]), relaxed=True)
            layers = yield from _grow(lister, [lister.encoding.start], until_won=True)
            if not _wins(lister, layers):
                return Answer.locked_in(lister.encoding.turn.level.ids)
            yield
    return None


def _grow(
    lister: Lister,
    sources: list[State],
    *,
    cap: float = inf,
    until_won: bool = False,
) -> Pausable[Layers]:
    """Breadth-first layers from `sources`. The last one is cut short at `cap` or at a win."""
    layers = [sources]
    seen = set(sources)
    going = True
    lister.unblock_all()
    lister.block(sources)
    while going and layers[-1]:
        last_layer = sorted(layers[-1])
        layers.append([])
        for number, state in enumerate(last_layer, 1):
            if lister.is_sluggish:
                # Turns can be undone, so nothing older than the layer before is in reach.
                lister.unblock_all()
                lister.block(known for layer in layers[-3:] for known in layer)
            found = set(lister.successors(state)).difference(seen)
            layers[-1] += found
            seen |= found
            if len(seen) > cap or (until_won and any(map(lister.encoding.is_won, found))):
                going = False
                break
            if number % tuning.RELAXED_POSITIONS_PER_PAUSE == 0:
                lister.count_work()
                yield
    lister.count_work()
    lister.progress.count(relaxed_positions=len(seen))
    return layers


def _wins(lister: Lister, layers: Layers) -> list[State]:
    return [state for layer in layers for state in layer if lister.encoding.is_won(state)]
