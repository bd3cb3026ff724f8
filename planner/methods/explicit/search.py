"""The `search` method: explicit A* on bit masks, without SAT."""

from typing import Annotated

from planner.methods.contract import Answer, Route, Status
from planner.methods.explicit.astar import RELAXED_POSITIONS, Exploration, Report, shortest_path
from planner.methods.explicit.bitboard import Space
from planner.methods.progress import Progress
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move, Plan


class _OverTurnLimit(Exception):
    pass


def run(
    level: Level,
    progress: Progress,
    *,
    symmetry: Annotated[bool, "merge interchangeable enzymes"] = True,
    bound: Annotated[int, "positions to spend on a relaxed level; 0 for none"] = RELAXED_POSITIONS,
) -> Answer:
    """Explicit A* on bit masks, in the standard library alone.

    Its estimate of the turns left comes from the level without some enzymes. It is the fastest
    method on the board game's levels, and can prove "unsolvable".
    """
    space = space_of(level, merge=symmetry)
    try:
        explored = shortest_path(space, reporter(level, progress), bound)
    except _OverTurnLimit:
        return Answer(Status.EXCEEDS_MAX_TURNS)
    assert explored is not None  # no position limit was given
    return answer_of(level, space, explored)


def answer_of(level: Level, space: Space, explored: Exploration) -> Answer:
    database = explored.database
    if database.is_unsolvable:
        return Answer.locked_in(level.ids[index] for index in database.kept)
    route = Route.ASTAR if database.kept else Route.BREADTH_FIRST
    if explored.path is None:
        return Answer.exhausted(route)
    return Answer.optimal(plan_of(level, space, explored), route)


def space_of(level: Level, *, merge: bool) -> Space:
    molecules = [frozenset(molecule.cells) for molecule in level.molecules]
    return Space(level.open_cells, level.board.exit, molecules, merge)


def plan_of(level: Level, space: Space, explored: Exploration) -> Plan:
    steps = space.labelled(explored.path or [])
    return tuple(Move(level.ids[index], Direction[name]) for _, index, name in steps)


def reporter(level: Level, progress: Progress) -> Report:
    def report(lower_bound: int, so_far: Exploration) -> None:
        positions = len(so_far.depths)
        progress.rule_out(lower_bound - 1)
        progress.count(positions=max(0, positions - progress.counts.get("positions", 0)))
        if progress.exceeds(level):
            raise _OverTurnLimit

    return report
