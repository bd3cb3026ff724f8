"""Dropping the needless moves from a plan that is not known to be shortest.

This is known as action elimination: leave a move out, skip the later ones that become illegal, and
keep the result if it still wins.
"""

from __future__ import annotations

from collections.abc import Iterator

from planner.methods.explicit.grid import Choice, Grid, GridPosition
from planner.puzzle.board import DIRECTIONS
from planner.puzzle.level import Plan

MOST_TURNS_PLAYED = 1_000_000  # the work grows with the square of a plan's length


def without_needless_moves(grid: Grid, plan: Plan) -> Plan:
    choices = _without_loops(grid, grid.choices_of(plan))
    budget = MOST_TURNS_PLAYED
    length_before = None
    while len(choices) != length_before:
        length_before = len(choices)
        state = grid.start()
        done = 0
        while done < len(choices) and budget > 0:
            budget -= len(choices) - done
            if ending := _shorter_ending(state, choices[done:]):
                choices[done:] = ending
            else:
                state.play(choices[done])
                done += 1
    return grid.plan_of(choices)


def _without_loops(grid: Grid, choices: list[Choice]) -> list[Choice]:
    """Cut out each loop: from a position, go on as the plan does after its last visit there."""
    state = grid.start()
    positions = [tuple(state.placements)]
    for choice in choices:
        state.play(choice)
        positions.append(tuple(state.placements))
    last_visit = {position: turn for turn, position in enumerate(positions)}
    kept = []
    turn = last_visit[positions[0]]
    while turn < len(choices):
        kept.append(choices[turn])
        turn = last_visit[positions[turn + 1]]
    return kept


def _shorter_ending(start: GridPosition, choices: list[Choice]) -> list[Choice] | None:
    for shortcut in _shortcuts(choices):
        if ending := _up_to_win(start, shortcut):
            return ending
    return None


def _shortcuts(choices: list[Choice]) -> Iterator[list[Choice]]:
    """These moves without the first, and also without the one that takes the first back."""
    (molecule, direction), *rest = choices
    yield rest
    opposite = (direction + 2) % len(DIRECTIONS)  # they go round the clock
    back = molecule, opposite
    if back in rest:
        index = rest.index(back)
        yield rest[:index] + rest[index + 1 :]


def _up_to_win(start: GridPosition, choices: list[Choice]) -> list[Choice] | None:
    """The legal ones among these moves, as far as the first win. None if there is no win."""
    state = start.copy()
    played = []
    for choice in choices:
        if state.play(choice):
            played.append(choice)
            if state.is_won:
                return played
    return None
