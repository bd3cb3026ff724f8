"""A script with which a shell completes our commands. It runs without starting Python."""

from __future__ import annotations

from argparse import Action

import shtab

from planner.api.methods import method_names
from planner.cli.commands import COMMANDS, module_of, top_parser

_PATHS = dict.fromkeys(("LEVEL", "PLAN", "MODEL", "FILE", "FILE.py"), shtab.FILE)
_PATHS["DIR"] = shtab.DIRECTORY


def completion_script(shell: str) -> str:
    whole = top_parser()
    commands = whole.add_subparsers()
    for name, summary in COMMANDS.items():
        parser = commands.add_parser(name, help=summary, description=summary)
        module_of(name).configure(parser)
        for argument in parser._actions:
            _say_what_completes(argument)
    return shtab.complete(whole, shell)


def _say_what_completes(argument: Action) -> None:
    if argument.dest == "method":
        argument.choices = method_names()
    elif argument.metavar in _PATHS:
        vars(argument)["complete"] = _PATHS[str(argument.metavar)]
