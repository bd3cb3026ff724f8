"""The cross-check: the state graph, built from the rules engine, and its shortest path."""

from itertools import count, pairwise
from typing import Annotated

import networkx as nx

from planner.methods.contract import Answer, Status
from planner.methods.declaration import declare
from planner.methods.progress import Progress
from planner.puzzle.level import Level, Position
from planner.puzzle.rules import is_won, legal_turns
from planner.wording.stops import Stop

MAX_POSITIONS = 200_000


class TooManyPositions(Exception):
    pass


@declare(packages=("networkx",))
def run(
    level: Level,
    progress: Progress,
    *,
    max_positions: Annotated[int, "give up beyond this many positions"] = MAX_POSITIONS,
) -> Answer:
    """Breadth-first search of a networkx graph made by the rules engine.

    It is the simplest method, and serves as the second opinion of --cross-check. It suits levels
    with few positions, and can prove "unsolvable".
    """
    try:
        graph = state_graph(level, progress, max_positions)
    except TooManyPositions:
        return Answer(Status.UNKNOWN, limit=Stop.POSITIONS)
    for position in graph:
        if graph.nodes[position]["won"]:
            path = nx.shortest_path(graph, level.start, position)
            return Answer.optimal(graph.edges[edge]["moves"][0] for edge in pairwise(path))
    return Answer.exhausted() if graph.graph["complete"] else Answer(Status.EXCEEDS_MAX_TURNS)


def state_graph(
    level: Level, progress: Progress, max_positions: int, *, whole: bool = False
) -> "nx.DiGraph[Position]":
    """Grow the graph a layer at a time, up to the first win or the turn limit unless `whole`.

    Nodes have `depth` and `won`. Edges have `moves`: two moves can have the same effect.
    """
    graph: nx.DiGraph[Position] = nx.DiGraph(complete=False)
    graph.add_node(level.start, depth=0, won=is_won(level, level.start))
    layer = [level.start]
    win_seen = False
    for depth in count():
        playing = [position for position in layer if not graph.nodes[position]["won"]]
        win_seen = win_seen or len(playing) < len(layer)
        progress.count(positions=len(layer))
        if not win_seen:
            progress.rule_out(depth)
        graph.graph["complete"] = not playing
        is_decided = win_seen or progress.exceeds(level)
        if not playing or (is_decided and not whole):
            break
        layer = []
        for position in playing:
            for move, _, after in legal_turns(level, position):
                if after not in graph:
                    graph.add_node(after, depth=depth + 1, won=is_won(level, after))
                    layer.append(after)
                if graph.has_edge(position, after):
                    graph.edges[position, after]["moves"] += (move,)
                else:
                    graph.add_edge(position, after, moves=(move,))
            if len(graph) > max_positions:
                raise TooManyPositions
    return graph
