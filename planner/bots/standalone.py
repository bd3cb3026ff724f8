"""The exported bot's own part: the game's board, and the search joined to the protocol."""

import gc
import sys

from planner.bots.protocol import Layout, ProtocolError, Script, play
from planner.methods.explicit.astar import shortest_path
from planner.methods.explicit.bitboard import Space

EXIT = (-1, 3)
BOARD = frozenset((x, y) for x in range(7) for y in range(7) if abs(x - 3) + abs(y - 3) <= 3)


class NoPlan(Exception):
    """The position is lost."""


def plan_by_search(dead: list[tuple[int, int]], layout: Layout) -> Script:
    open_cells = (BOARD | {EXIT}).difference(dead)
    ids = sorted({id_ for id_, _, _ in layout})
    covered = {(x, y) for _, x, y in layout}
    if min(ids, default=None) != 0 or len(covered) < len(layout) or not covered <= open_cells:
        raise ProtocolError("the position has no Virus, or a cell that is shared, dead or outside")
    molecules = [frozenset((x, y) for owner, x, y in layout if owner == id_) for id_ in ids]
    space = Space(open_cells, EXIT, molecules, merge=True)
    explored = shortest_path(space)
    if explored is None or explored.path is None:
        raise NoPlan("no plan exists from this position")
    script = {}
    for placed, chosen, direction in space.labelled(explored.path):
        cells = [(id_, x, y) for id_, own in zip(ids, placed, strict=True) for x, y in own]
        script[frozenset(cells)] = f"{ids[chosen]} {direction}"
    return script


def main() -> None:
    gc.disable()  # the search makes no cycles, and a collection could make an answer late
    try:
        play(plan_by_search)
    except (NoPlan, ProtocolError) as fault:
        print(fault, file=sys.stderr)
        sys.exit(1 if isinstance(fault, NoPlan) else 2)


if __name__ == "__main__":
    main()
