"""The Virus's cheapest way to the exit, where each cell that an enzyme covers costs a toll."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple, TypeAlias

from planner.methods.explicit.beam_tuning import EXPECTED_STEP_COST, STEP_COST
from planner.methods.explicit.grid import Grid, GridPosition, Step
from planner.puzzle.level import VIRUS

_History: TypeAlias = "tuple[_History, Step] | None"


class Way(NamedTuple):
    cost: int
    steps: list[Step]


class Ways:
    def __init__(self, grid: Grid) -> None:
        self._wins = grid.wins
        self.searched = 0  # placements, as a measure of work
        reached = [grid.start().placements[VIRUS]]
        self._steps: dict[int, list[Step]] = {}
        for placement in reached:
            if placement not in self._steps:
                self._steps[placement] = [step for step in grid.steps(placement) if step]
                reached += [step.target for step in self._steps[placement]]
        self.distance = self._distances()

    def cheapest(self, state: GridPosition, tolls: Sequence[int], most_steps: float) -> Way | None:
        """The Virus's cheapest way among those of at most so many steps, by A*."""
        owners = state.owners
        distance = self.distance
        done: set[int] = set()
        # The expected cost, the cost so far, the steps so far, the placement, and the way there.
        heap: list[tuple[int, int, int, int, _History]] = [(0, 0, 0, state.placements[VIRUS], None)]
        while heap:
            _, cost, length, placement, history = heappop(heap)
            if placement in done:
                continue
            if placement in self._wins:
                return Way(cost, _steps_of(history))
            done.add(placement)
            self.searched += 1
            for step in self._steps[placement]:
                target = step.target
                if target not in done and length + distance[target] < most_steps:
                    total = cost + STEP_COST
                    for cell in step.entered:
                        if owners[cell] > VIRUS:  # an enzyme
                            total += tolls[cell]
                    expected = total + EXPECTED_STEP_COST * distance[target]
                    heappush(heap, (expected, total, length + 1, target, (history, step)))
        return None

    def _distances(self) -> dict[int, int]:
        """The steps to the exit on an empty board. Empty if the Virus cannot get there."""
        distance = dict.fromkeys(self._wins, 0)
        pending = list(distance)
        for placement in pending:
            for step in self._steps[placement]:
                if step.target not in distance:
                    distance[step.target] = distance[placement] + 1
                    pending.append(step.target)
        return distance


def _steps_of(history: _History) -> list[Step]:
    steps = []
    while history:
        history, step = history
        steps.append(step)
    return list(reversed(steps))
