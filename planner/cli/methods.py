"""List the solving methods with their options and defaults, or explain one of them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from textwrap import fill

from planner.cli import options
from planner.cli.console import say, say_json
from planner.cli.exit_codes import Exit
from planner.methods.declaration import spelled
from planner.methods.sat.backends.table import INCREMENTAL, ONE_SHOT
from planner.solving.descriptions import MethodDescription, describe_method, describe_methods
from planner.wording.phrases import printable

WIDTH = 80

EXAMPLES = """\
virus-planner methods sat-unrolled
virus-planner solve examples/levels/1-easy.txt --method sat-unrolled:encoding=cells
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("method", metavar="NAME", nargs="?", help="a method, or your own .py file")
    options.add_json(parser, "each method")


def run(arguments: Namespace) -> int:
    is_listing = arguments.method is None
    methods = list(describe_methods()) if is_listing else [describe_method(arguments.method)]
    if arguments.json:
        for method in methods:
            say_json(method._asdict() | {"options": [each._asdict() for each in method.options]})
        return Exit.YES
    for method in methods:
        if is_listing:
            say(printable(f"{method.name:14} {_headline(method)}"))
        else:
            _print_explanation(method)
        _print_options(method)
    if any(option.name == "solver" for method in methods for option in method.options):
        say("\n" + fill(f"SAT back ends: {', '.join(INCREMENTAL)}", WIDTH))
        say(f"Only with sat-unrolled:incremental=off: {', '.join(ONE_SHOT)}")
    return Exit.YES


def _headline(method: MethodDescription) -> str:
    needs = f" Needs the {method.extra} extra." if method.extra else ""
    return method.error or method.summary + needs


def _print_explanation(method: MethodDescription) -> None:
    paragraphs = [f"{method.name}: {_headline(method)}", *method.explanation.split("\n\n")]
    for paragraph in filter(None, paragraphs):
        say(fill(printable(" ".join(paragraph.split())), WIDTH), end="\n\n")
    if method.options:
        say(printable(f"Its options, with their defaults, go as in {method.name}:NAME=VALUE,..."))
    else:
        say("It has no options.")


def _print_options(method: MethodDescription) -> None:
    for option in method.options:
        setting = f"{option.name}={spelled(option.default)}"
        meaning = ": ".join(filter(None, (option.help, " or ".join(option.choices))))
        say(printable(f"    {setting:23} {meaning}".rstrip()))
