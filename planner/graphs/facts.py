"""What networkx can tell about a level's whole state graph."""

from __future__ import annotations

from typing import Any, NamedTuple

import networkx as nx

from planner.graphs.graphml import as_graphml, position_label
from planner.methods.explicit.bfs import TooManyPositions, state_graph
from planner.methods.progress import Progress
from planner.puzzle.level import Level, Position

_OUT: Position = ()  # one node beyond all the wins


class Description(NamedTuple):
    facts: dict[str, Any]
    graphml: str  # empty unless it was wanted


def describe(
    level: Level, max_positions: int, wants_graphml: bool, progress: Progress
) -> Description | None:
    """Build and describe the state graph, or return None if it has too many positions.

    A win ends the game, so it has no moves.
    """
    try:
        graph = state_graph(level, progress, max_positions, whole=True)
    except TooManyPositions:
        return None
    wins = [position for position in graph if graph.nodes[position]["won"]]
    facts: dict[str, Any] = {
        "positions": len(graph),
        "moves": sum(len(edge["moves"]) for edge in graph.edges.values()),
        "edges": graph.number_of_edges(),
        "winning_positions": len(wins),
        "turns": min((graph.nodes[win]["depth"] for win in wins), default=None),
    }
    graph.add_edges_from((win, _OUT) for win in wins)
    to_go = nx.single_source_shortest_path_length(graph.reverse(copy=False), _OUT) if wins else {}
    bottlenecks = _dominators(graph, level.start) if wins else []
    graph.remove_nodes_from([_OUT])
    nx.set_node_attributes(graph, {at: n - 1 for at, n in to_go.items() if at != _OUT}, "to_go")
    facts["optimal_plans"] = _optimal_plans(graph, level.start) if wins else 0
    facts["bottlenecks"] = [
        {"position": position_label(level, at), **graph.nodes[at]} for at in bottlenecks
    ]
    return Description(facts, as_graphml(level, graph, set(bottlenecks)) if wants_graphml else "")


def _dominators(graph: nx.DiGraph[Position], start: Position) -> list[Position]:
    """The positions, after the start, that every solution of any length passes through."""
    nearest = nx.immediate_dominators(graph, start)
    found = []
    position = nearest[_OUT]
    while position != start:
        found.append(position)
        position = nearest[position]
    return list(reversed(found))


def _optimal_plans(graph: nx.DiGraph[Position], start: Position) -> int:
    """Count the ways to each position, along the turns that come one nearer to a win."""
    ways = {start: 1}
    for to_go in reversed(range(graph.nodes[start]["to_go"])):
        onward: dict[Position, int] = {}
        for position, count in ways.items():
            for after, edge in graph[position].items():
                if graph.nodes[after].get("to_go") == to_go:
                    onward[after] = onward.get(after, 0) + count * len(edge["moves"])
        ways = onward
    return sum(ways.values())
