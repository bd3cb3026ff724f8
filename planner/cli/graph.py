"""Describe a level's whole state graph, and export it as GraphML."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.graphing import graph
from planner.cli import options
from planner.cli.console import console, say, say_json
from planner.cli.exit_codes import Exit
from planner.methods.explicit.bfs import MAX_POSITIONS

EXAMPLES = """\
virus-planner graph examples/levels/1-easy.txt --graphml easy.graphml
"""


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("--graphml", metavar="FILE", help="write the graph here, or - for stdout")
    options.add_json(parser, "the facts")
    add(
        "--max-positions",
        type=options.positive,
        default=MAX_POSITIONS,
        metavar="N",
        help=f"give up beyond this many ({MAX_POSITIONS})",
    )
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    console.make_way_for(arguments.graphml)
    facts = graph(
        arguments.level,
        graphml=arguments.graphml,
        max_positions=arguments.max_positions,
        **options.limited(arguments),
    )
    if arguments.json:
        say_json({"level": arguments.level} | facts)
        return Exit.YES
    gates = facts.pop("bottlenecks")
    for fact, number in facts.items():
        value = "none" if number is None else f"{number:,}"
        say(f"{fact.replace('_', ' '):19}{value}")
    say(f"{'bottlenecks':19}{len(gates)} (positions that every solution passes through)")
    for gate in gates:
        say(f"  turn {gate['depth']}, {gate['to_go']} to go: {gate['position']}")
    return Exit.YES
