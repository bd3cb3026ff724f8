"""The table of commands, and the parsers that are made from it."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from planner.cli.console import remark, say
from planner.version import __version__
from planner.wording.phrases import printable

GROUPS = {
    "to solve and to play": {
        "examples": "copy some levels here, to try the other commands on",
        "solve": "find a shortest plan",
        "play": "set up, play and follow a level in the browser",
        "hint": "give the next best move",
        "check": "replay your own moves",
        "show": "draw a level",
        "convert": "write a level in another format",
    },
    "to prove a turn count": {
        "prove": "write a certificate of the minimal turn count",
        "verify": "check certificates",
    },
    "to compare methods": {
        "methods": "list the solving methods, or explain one",
        "generate": "make levels with a known optimum",
        "compare": "run methods on levels and report",
        "report": "rebuild a study's tables and plots, or join studies",
    },
    "to bring your own solver or encoding": {
        "export": "write a level as DIMACS, WCNF, ASP or PDDL",
        "decode": "turn an outside solver's answer into a plan",
        "audit": "compare an encoding of your own with the rules",
    },
    "to explore the puzzle": {
        "graph": "describe a level's state graph",
        "census": "find the fewest turns of every level that the box can make",
    },
    "for CodinGame": {
        "bot": "play CodinGame's protocol, or export a bot to paste there",
        "referee": "run a bot as CodinGame would",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
SHELLS = ("bash", "zsh", "fish")

# To ask the terminal for its width, argparse would import shutil at every start.
_FIXED_WIDTH = partial(argparse.HelpFormatter, width=80)

_CLOSING = """\
Exit codes: 0 yes, 1 a definite no, 2 bad input, 3 a limit came first,
4 disagreement or fault, 130 interrupted.

`virus-planner COMMAND --help` gives a command's flags. To begin:
  virus-planner examples
  virus-planner solve examples/levels/2-medium.txt
"""


class CommandParser(argparse.ArgumentParser):
    def __init__(self, *, ending: str = "", **settings: Any) -> None:
        super().__init__(formatter_class=_FIXED_WIDTH, **settings)
        self.ending = ending  # of the help; unlike an epilog, it keeps its lines

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        """Parse a command's arguments.

        Flags may stand between the files, but allowing for that is slow and seldom needed.
        """
        parsed, rest = self.parse_known_args(arguments)
        return self.parse_intermixed_args(arguments) if rest else parsed

    def format_help(self) -> str:
        return f"{super().format_help()}\n{self.ending}"

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))

    def _print_message(self, message: str, file: object = None) -> None:
        """Print through the console. argparse's own way would hide a failed write to stdout."""
        if file is sys.stdout:
            say(message, end="")
        else:
            for line in message.splitlines():
                remark(line)


def module_of(name: str) -> ModuleType:
    """Load a command's module, which has `configure`, `run` and `EXAMPLES`."""
    return import_module(f"planner.cli.{name}")


def parser_of(name: str) -> CommandParser:
    command = module_of(name)
    needs_files = name != "examples" and "examples/" in command.EXAMPLES
    heading = "examples, after `virus-planner examples`:" if needs_files else "examples:"
    lines = "".join(f"  {line}\n" for line in command.EXAMPLES.splitlines())
    parser = CommandParser(
        prog=f"virus-planner {name}", description=command.__doc__, ending=f"{heading}\n{lines}"
    )
    command.configure(parser)
    return parser


def top_parser() -> CommandParser:
    """The parser for a command line that names no command."""
    parser = CommandParser(
        prog="virus-planner",
        usage="%(prog)s COMMAND ...",
        description="Shortest plans, by SAT, for CodinGame's The Virus (Anti-Virus).",
        ending="".join(map(_listing, GROUPS)) + _CLOSING,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"virus-planner {__version__}")
    completes = f"print a script that makes Tab complete in {', '.join(SHELLS)}"
    add("--completion", choices=SHELLS, metavar="SHELL", help=completes)
    return parser


def _listing(group: str) -> str:
    lines = "".join(f"  {name:10}{summary}\n" for name, summary in GROUPS[group].items())
    return f"{group}:\n{lines}\n"
