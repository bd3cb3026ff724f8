"""Random levels with a known optimum, by hill climbing on a layout's depth.

A layout is *tight* if the positions that turns connect are few enough to list. The one that is
farthest from a win then becomes the start. Effort is counted in positions, never in seconds, so the
same seed gives the same levels on any machine.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from random import Random
from typing import NamedTuple

from planner.generators.layouts import new_layout, scatter, varied
from planner.generators.request import Request
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.bitboard import Space
from planner.methods.explicit.search import space_of
from planner.methods.progress import Progress
from planner.puzzle.box import Shape
from planner.puzzle.level import Level

# These limit the effort for one layout. Changing any of them changes the levels of a seed.
COMPONENT_POSITIONS = 12_000  # that are listed, to find the farthest
SEARCH_POSITIONS = 150_000  # that are searched, for a layout with more
HOPELESS_ARRANGEMENTS = 10**14  # cells to the power of molecules; listing is not even tried
PATIENCE = 100  # variations without gain before a layout is dropped
CORE_SHARE = 0.6  # of the turns wanted; one-cell enzymes that are added later lengthen a plan
WIDE_RARITY = 10  # how much less often a wide layout is searched, for each tight one so far

TURN_LIMIT = 150
NO_WIN = -1  # as a number of turns


class Rated(NamedTuple):
    level: Level
    turns: int  # the fewest


def make_level(request: Request, seed: str, taken: Container[Level], progress: Progress) -> Rated:
    """Try until a new level fits the request."""
    random = Random(seed)
    core_turns = request.turns[0] * (CORE_SHARE if request.singles else 1)
    tight_layouts = 0
    while True:
        level, turns = _climb(request, core_turns, random, progress)
        if turns is not None:
            tight_layouts += 1
            if turns < core_turns:
                continue
        elif random.randrange(1 + WIDE_RARITY * tight_layouts):
            continue  # where tight layouts exist, they are a far cheaper way to a deep level
        if request.singles or turns is None:
            single: Shape = ((0, 0),)
            crowded = scatter(level, [single] * request.singles, random)
            solved = _solved(crowded, request.turns[-1]) if crowded else None
            if solved is None:
                continue
            level, turns = solved
        level = level.limited_to(max(TURN_LIMIT, turns))
        if turns in request.turns and level not in taken:
            return Rated(level, turns)


def _climb(
    request: Request, enough: float, random: Random, progress: Progress
) -> tuple[Level, int | None]:
    """Vary a layout for as long as it gets deeper. The turns are None if it is too wide to tell."""
    best: Rated | None = None
    failures = 0
    while best is None or (best.turns < enough and failures < PATIENCE):
        progress.count(layouts=1)
        level = varied(best.level, request, random) if best else new_layout(request, random)
        rated = _farthest(level, request.turns[-1], random) if level else None
        if level and rated is None and best is None:
            return level, None
        if rated is None or rated.turns == NO_WIN:
            failures += 1
            continue
        most = best.turns if best else NO_WIN
        failures = 0 if rated.turns > most else failures + 1
        if rated.turns >= most:
            best = rated
    return best


def _farthest(level: Level, most_turns: int, random: Random) -> Rated | None:
    """Start from the position of the component that is farthest from a win, up to `most_turns`.

    The turns are NO_WIN if the component has no win. None if it is too large to list.
    """
    if len(level.open_cells) ** len(level.molecules) > HOPELESS_ARRANGEMENTS:
        return None
    space = space_of(level, merge=True)
    sources: defaultdict[int, list[int]] = defaultdict(list, {space.start: []})
    queue = [space.start]
    for position in queue:
        for leaving, arriving, _, _ in space.turns(position):
            after = (position ^ leaving) | arriving
            if after not in sources:
                queue.append(after)
            sources[after].append(position)
        if len(queue) > COMPONENT_POSITIONS:
            return None
    layer = [position for position in queue if position & space.wins]
    if not layer:
        return Rated(level, NO_WIN)
    seen = set(layer)
    turns = 0
    while turns < most_turns:
        farther = {before for position in layer for before in sources[position]} - seen
        if not farther:
            break
        layer = sorted(farther)
        turns += 1
        seen |= farther
    return Rated(_starting_at(level, space, random.choice(layer)), turns)


def _solved(level: Level, most_turns: int) -> Rated | None:
    """Solve the level, and play the start of the plan if it is too long."""
    space = space_of(level, merge=True)
    explored = shortest_path(space, max_positions=SEARCH_POSITIONS)
    if explored is None or explored.path is None:
        return None
    path = explored.path[-most_turns - 1 :]
    return Rated(_starting_at(level, space, path[0]), len(path) - 1)


def _starting_at(level: Level, space: Space, position: int) -> Level:
    return level.starting_at(space.position_reader(range(len(level.molecules)))(position))
