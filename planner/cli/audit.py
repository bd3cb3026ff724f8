"""Compare an encoding's models with the rules, on seeded levels or on your own."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from planner import format_level
from planner.api.auditing import LEVELS, audit
from planner.audits.auditor import Audit
from planner.audits.checking import Fault
from planner.audits.coverage import SIZES
from planner.cli import options
from planner.cli.console import remark, say, say_json, use_colour
from planner.cli.exit_codes import Exit
from planner.methods.sat.options import ENCODING_NAMES
from planner.puzzle.rules import position_after
from planner.views.terminal import draw_with_legend
from planner.wording.phrases import counted, printable

EXAMPLES = """\
virus-planner audit examples/my_encoding.py --levels 30
virus-planner audit compact examples/levels/2-medium.txt
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("encoding", metavar="FILE.py", help=f"the encoding: {ENCODING_NAMES}[:KEYWORD=VALUE,...]")
    add("on", metavar="LEVEL", nargs="*", help="files or folders of your own to walk")
    seeded = f"seeded levels to try ({LEVELS}; with levels of your own, none)"
    add("--levels", type=options.positive, metavar="N", help=seeded)
    add("--seed", type=options.natural, default=0, metavar="N", help="(0)")
    add("--optima", action="store_true", help="it may prune moves, if it keeps a shortest plan")
    options.add_json(parser, "the findings")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    found = audit(
        arguments.encoding,
        on=arguments.on or None,
        levels=arguments.levels,
        seed=arguments.seed,
        optima=arguments.optima,
        **options.limited(arguments),
    )
    name = printable(arguments.encoding)
    if arguments.json:
        say_json({"encoding": arguments.encoding} | _fields_of(found))
    elif found.fault:
        _print_fault(name, found.fault)
        if found.fault.cause.startswith("the legal move"):
            remark("if it is meant to prune moves, and to keep only a shortest plan, pass --optima")
    else:
        _print_coverage(name, found)
    return Exit.NO if found.fault else Exit.YES


def _fields_of(found: Audit) -> dict[str, object]:
    return {
        "passed": found.fault is None,
        "fault": found.fault and _fields_of_fault(found.fault),
        "covered": found.covered,
        "reached": found.reached,
        "optima": found.optima,
    }


def _fields_of_fault(fault: Fault) -> dict[str, object]:
    return {
        "cause": fault.cause,
        "level": json.loads(format_level(fault.level)),
        "played": list(map(str, fault.played)),
        "source": fault.source,
        "lost_plan": list(map(str, fault.lost_plan)),
    }


def _print_coverage(name: str, found: Audit) -> None:
    covered = dict(found.covered)
    positions = covered.pop("positions")
    features = ", ".join(f"{count} with {feature}" for feature, count in sorted(covered.items()))
    features = f" ({features})" if features else ""
    claim = "the models are the legal moves"
    if found.optima:
        say(f"{name}: a shortest plan is kept on all {counted(found.optima, 'level')}")
        claim = "the models are legal moves, wherever it does not prune our walk,"
    say(f"{name}: {claim} in all {positions} positions{features}")
    say("That covers")
    for size, words in SIZES.items():
        if highest := found.reached[size]:
            say(f"  {words.format(highest)}")
    if absent := [f"{size}s" for size in ("chain", "cycle") if not found.reached[size]]:
        say(f"  but no {' and no '.join(absent)} of pushes")


def _print_fault(name: str, fault: Fault) -> None:
    level = fault.level
    at_fault = level.starting_at(position_after(level, fault.played))
    board = draw_with_legend(at_fault, "diamond", use_colour())
    origin = f", cut down from {printable(fault.source)}" if fault.source else ""
    after = f", after {', '.join(map(str, fault.played))}" if fault.played else ""
    say(f"{name}: {fault.cause}\n\n{board}\n")
    say(f"That is this level{origin}{after}:\n{' '.join(format_level(level).split())}")
