"""Copy the example levels and programs into a folder, and list them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.examples import copy_examples
from planner.cli.console import console, say
from planner.cli.exit_codes import Exit
from planner.wording.phrases import printable

EXAMPLES = """\
virus-planner examples
virus-planner solve examples/levels/1-easy.txt
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", default="examples", help="the folder (examples)")


def run(arguments: Namespace) -> int:
    for path in copy_examples(arguments.out, watcher=console):
        say(printable(str(path)))
    return Exit.YES
