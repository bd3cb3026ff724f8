"""Beam search, for a short plan on a board that is too large and full for a shortest one.

It sweeps again and again, wider each time. Once it has a plan, it keeps only positions that could
beat it, and also starts from the middle of that plan. It proves no more than that the Virus has to
walk its distance.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import cycle
from math import ceil, inf
from random import Random
from typing import Annotated

from planner.methods.contract import Answer
from planner.methods.declaration import declare
from planner.methods.explicit import beam_tuning as tuning
from planner.methods.explicit.grid import Choice, Grid
from planner.methods.explicit.sweep import Node, Sweep, SweepOptions
from planner.methods.explicit.ways import Ways
from planner.methods.improving import until_stalled
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.puzzle.errors import InputError
from planner.puzzle.level import VIRUS, Level


def _check(*, width: int, **_: object) -> None:
    if not width:
        raise InputError("width is 1 or more")


@declare(check=_check)
def run(
    level: Level,
    progress: Progress,
    *,
    width: Annotated[
        int, "the positions kept at each turn of the first sweep"
    ] = tuning.FIRST_WIDTH,
    seed: Annotated[int, "for breaking ties"] = 0,
) -> Answer:
    """Beam search for a short plan on a large, full board; it need not be shortest.

    It keeps only the most promising positions of each turn, and proves only that the Virus must
    walk its own distance. Without a time limit or a gap, it ends when it stops finding shorter
    plans.
    """
    beam = Beam(level, progress, width, seed)
    if beam.distance is None:
        return Answer.locked_in()
    if not beam.distance:
        return Answer.optimal(())
    progress.rule_out(beam.distance - 1)
    return until_stalled(beam.search(), level, progress, _steps_in, tuning.PATIENCE)


def _steps_in(counts: Mapping[str, float]) -> float:
    return counts.get("beam_steps", 0)


class Beam:
    def __init__(
        self, level: Level, progress: Progress, width: int = tuning.FIRST_WIDTH, seed: int = 0
    ) -> None:
        self._grid = Grid(level)
        self._progress = progress
        self._random = Random(seed)
        self._ways = Ways(self._grid)
        self._width = width
        self._surcharges = Counter[int]()  # by cell
        self.distance = self._ways.distance.get(self._grid.start().placements[VIRUS])

    def search(self) -> Pausable[None]:
        """Sweep on and on, and report each plan to `progress`.

        It ends only when more width would be of no use.
        """
        tries_everyone = False
        for toll, steps in cycle(tuning.STYLES):
            look_ahead = None if tries_everyone else steps
            sweep = yield from self._sweep([], toll, look_ahead)
            if not sweep.has_cut and tries_everyone:
                return
            if not sweep.has_cut:  # more width would not help, but moving more molecules may
                tries_everyone = True
            if plan := self._progress.best_plan:
                self._surcharges.clear()
                first_half = self._grid.choices_of(plan[: len(plan) // 2])
                yield from self._sweep(first_half, toll, look_ahead)
            elif sweep.closest:
                self._surcharge(sweep.closest)
            wider = ceil(self._width * (tuning.GROWTH_WITH_PLAN if plan else tuning.GROWTH))
            self._width = max(self._width, min(wider, tuning.MOST_WIDTH))

    def _sweep(self, opening: list[Choice], toll: int, look_ahead: int | None) -> Pausable[Sweep]:
        state = self._grid.start()
        for choice in opening:
            state.play(choice)
        tolls = [toll + self._surcharges[cell] for cell in range(len(state.owners))]
        most_turns = (self._progress.upper_bound or inf) - 1 - len(opening)
        options = SweepOptions(self._width, tolls, look_ahead, most_turns)
        sweep = Sweep(self._ways, options, self._random, self._progress)
        if ending := (yield from sweep.search_from(state)):
            self._progress.found(self._grid.plan_of(opening + ending))
        return sweep

    def _surcharge(self, halt: Node) -> None:
        for step in halt.way.steps[: tuning.SURCHARGED_STEPS]:
            for cell in step.entered:
                if halt.state.owners[cell] > VIRUS:  # an enzyme
                    self._surcharges[cell] += tuning.SURCHARGE
