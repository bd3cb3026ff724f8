"""Write a certificate of a level's minimal turn count, or that it has no plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from planner.cli import options
from planner.cli.console import Exit, printable, remark, say
from planner.cli.outcomes import run_limited, stop_code
from planner.formats.text import name_of
from planner.proofs.prover import prove
from planner.proofs.staging import draft_in, publish
from planner.puzzle.errors import InputError
from planner.wording import counted


def configure(parser: ArgumentParser) -> None:
    options.add_level(parser)
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="the certificate's folder")
    add("--kind", choices=("auto", "layers", "drat"), default="auto", help="the evidence (auto)")
    add(
        "--source",
        choices=("auto", "solver", "layers"),
        default="auto",
        help="where a DRAT proof comes from (auto)",
    )
    add("--force", action="store_true", help="replace a certificate that is there already")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    level, name = options.level_of(arguments), name_of(arguments.level)
    if arguments.source != "auto" and arguments.kind != "drat":
        raise InputError("--source goes with --kind drat")
    with draft_in(arguments.out, force=arguments.force) as draft:
        task = partial(prove, level, arguments.kind, arguments.source, draft)
        try:
            outcome = run_limited(name, task, options.limits_of(arguments))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(arguments.out)) from None
        if outcome.stopped:
            return stop_code(outcome)
        claim = outcome.value
        if claim.turns is None and claim.kind == "none":
            cause = "no plan exists, and a DRAT proof cannot show 'unsolvable'; use --kind layers"
            raise InputError(cause, source=name)
        publish(draft, claim)
    finding = (
        "no plan exists" if claim.turns is None else f"optimal, {counted(claim.turns, 'turn')}"
    )
    say(printable(f"{name}: {finding}; certificate in {arguments.out} (evidence: {claim.kind})"))
    if level.max_turns is not None and (claim.turns or 0) > level.max_turns:
        remark(f"that is over the level's own limit of {counted(level.max_turns, 'turn')}")
    return Exit.YES
