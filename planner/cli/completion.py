"""A script with which a shell completes our commands. It runs without starting Python."""

from __future__ import annotations

from argparse import Action
from collections.abc import Iterable, Mapping

import shtab

from planner.cli.commands import COMMANDS, module_of, top_parser
from planner.encodings.table import ENCODINGS
from planner.methods.sat.backends.table import INCREMENTAL, ONE_SHOT
from planner.solving.table import method_names

_PATHS = dict.fromkeys(("LEVEL", "PLAN", "MODEL", "FILE", "FILE.py", "PATH"), shtab.FILE)
_PATHS["DIR"] = shtab.DIRECTORY


def completion_script(shell: str) -> str:
    names = {"method": method_names(), "encoding": [*ENCODINGS], "solver": INCREMENTAL + ONE_SHOT}
    whole = top_parser()
    commands = whole.add_subparsers()
    for name, summary in COMMANDS.items():
        parser = commands.add_parser(name, help=summary, description=summary)
        module_of(name).configure(parser)
        for argument in parser._actions:
            _say_what_completes(argument, names)
    return shtab.complete(whole, shell)


def _say_what_completes(argument: Action, names: Mapping[str, Iterable[str]]) -> None:
    if argument.dest in names and not argument.choices:
        vars(argument)["complete"] = _names_or_files(argument.dest, " ".join(names[argument.dest]))
    elif argument.metavar in _PATHS:
        vars(argument)["complete"] = _PATHS[str(argument.metavar)]


def _names_or_files(kind: str, names: str) -> dict[str, object]:
    """The completion of some names and of files.

    shtab offers either choices or files, so each shell is told in its own words.
    """
    function = f"_virus_planner_{kind}_or_file"
    in_bash = f'{function}() {{ compgen -f -W "{names}" -- "$1"; }}'
    return {
        "bash": function,
        "zsh": f"{{compadd {names}; _files}}",
        "fish": f"{names} {shtab.FILE['fish']}",
        "preamble": {"bash": in_bash},
    }
