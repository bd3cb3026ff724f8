"""The moves along which an audit goes. It takes several turns, since clauses may look ahead."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from planner.audits.scenes import SCENES
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.search import plan_of, space_of
from planner.puzzle.geometry import is_large
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import is_won, legal_turns, position_after

TURNS = 3  # of a walk
TURNS_IF_LARGE = 1
LONG_WALK = 12  # turns, on one seeded level in LONG_EVERY
LONG_EVERY = 25
# For a level of the user's:
RESTARTS = 20  # at positions that a ramble has reached
RESTARTS_IF_LARGE = 2
RAMBLE = 30  # turns
SEARCH_POSITIONS = 50_000  # spent on looking for its shortest plan
MOST_TURNS = 12  # of an optimum that is checked; each further one multiplies the solver's work


class Walk(NamedTuple):
    level: Level
    moves: Plan
    source: str | None = None  # the name of the user's level


def seeded_walks(count: int, seed: int) -> Iterator[Walk]:
    for number in range(count):
        random = Random(f"{seed} {number}")
        level = SCENES[number % len(SCENES)](random)
        turns = LONG_WALK if number % LONG_EVERY == 0 else _turns_for(level)
        yield Walk(level, _random_moves(level, turns, random))


def walks_on(name: str, level: Level, seed: int) -> Iterator[Walk]:
    """Walks on a level.

    They go from the start, along a shortest plan if one is at hand, and from positions further on.
    """
    random = Random(seed)
    restarts = RESTARTS_IF_LARGE if is_large(level) else RESTARTS
    yield Walk(level, _random_moves(level, _turns_for(level), random), name)
    if not is_large(level) and (plan := shortest_plan(level)):
        yield Walk(level, plan, name)
    here = level
    for _ in range(restarts):
        here = here.starting_at(position_after(here, _random_moves(here, RAMBLE, random)))
        yield Walk(here, _random_moves(here, _turns_for(level), random), name)
        if is_won(here, here.start):
            here = level


def starts_on(name: str, level: Level) -> Iterator[Walk]:
    """The positions near the end of a shortest plan, from which the optimum is checked."""
    plan = shortest_plan(level)
    for played in range(max(0, len(plan) - MOST_TURNS), len(plan)):
        yield Walk(level.starting_at(position_after(level, plan[:played])), (), name)


def _turns_for(level: Level) -> int:
    return TURNS_IF_LARGE if is_large(level) else TURNS


def _random_moves(level: Level, turns: int, random: Random) -> Plan:
    """Random legal moves. A move is likelier the more it pushes, and if it wins."""
    position = level.start
    moves = []
    for _ in range(turns):
        if is_won(level, position) or not (legal := list(legal_turns(level, position))):
            break
        bonus = [len(legal) if is_won(level, turn.after) else 0 for turn in legal]
        weights = [1 + len(turn.pushed) + more for turn, more in zip(legal, bonus, strict=True)]
        move, _pushed, position = random.choices(legal, weights)[0]
        moves.append(move)
    return tuple(moves)


def shortest_plan(level: Level) -> Plan:
    """A shortest plan, or an empty one unless a brief search finds it."""
    space = space_of(level, merge=True)
    explored = shortest_path(space, max_positions=SEARCH_POSITIONS)
    return plan_of(level, space, explored) if explored and explored.path else ()
