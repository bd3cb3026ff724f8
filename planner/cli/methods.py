"""List the solving methods, with their options and defaults."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.cli.console import Exit, say
from planner.methods.backends import INCREMENTAL, ONE_SHOT
from planner.methods.table import BUILT_IN, CHOICES, defaults_of, find, method_names, spelled
from planner.puzzle.errors import InputError

_MEANINGS = {
    "solver": "the SAT back end",
    "symmetry": "merge interchangeable enzymes",
    "bound": "positions to spend on a relaxed level for a lower bound; 0 for none",
    "refresh": "renew the solver before blocking clauses slow it down",
    "warm": "resume from the last model (minisat22 only)",
    "unroll": "let the unrolled formula compete on wide levels",
    "incremental": "keep one solver; off rebuilds the formula for each horizon",
    "max_positions": "give up beyond this many positions",
}


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Name a method with its options: --method sat-unrolled:encoding=cells"


def run(arguments: Namespace) -> int:
    for name in method_names():
        try:
            function = find(name)
        except InputError as error:
            say(f"{name:15}{error.cause}")
            continue
        summary = (function.__doc__ or "").strip().partition("\n")[0]
        say(f"{name:14} {summary}")
        for option, default in defaults_of(function).items():
            meaning = _MEANINGS.get(option) or " or ".join(CHOICES.get(option, ()))
            setting = f"{option}={spelled(default)}"
            say(f"    {setting:24}{meaning if name in BUILT_IN else ''}".rstrip())
    say(f"\nSAT back ends: {', '.join(INCREMENTAL)}")
    say(f"Only with sat-unrolled:incremental=off: {', '.join(ONE_SHOT)}")
    return Exit.YES
