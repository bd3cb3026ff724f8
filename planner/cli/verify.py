"""Check certificates, and say exactly what each one establishes."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from planner.cli import options
from planner.cli.console import complain, remark, say, say_json
from planner.proofs.trusted.verdict import (
    Verdict,
    exit_code_of,
    in_words,
    left_open_in_words,
    unvouched_in_words,
)
from planner.proofs.verifying import verify_all
from planner.solving.runner import turns_in
from planner.wording.stops import Stop

EXAMPLES = """\
virus-planner prove examples/levels/2-medium.txt --out certificate
virus-planner verify certificate
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="+", help="certificates or bundles")
    add(
        "--gap", type=options.gap, metavar="N|any", help="accept a plan within N turns of the bound"
    )
    add("--jobs", type=options.positive, metavar="N", help="folders at a time (one a core)")
    options.add_json(parser, "each verdict")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    show = partial(_print, as_json=arguments.json)
    verdicts = verify_all(
        arguments.folders, jobs=arguments.jobs, on_verdict=show, **options.limited(arguments)
    )
    for verdict in verdicts:
        for path in verdict.unvouched:
            remark(unvouched_in_words(path))
    gap = turns_in(arguments.gap) or 0
    if words := left_open_in_words(verdicts, gap):
        remark(words)
    return exit_code_of(verdicts, gap)


def _print(verdict: Verdict, as_json: bool) -> None:
    if verdict.stopped == Stop.UNREADABLE:
        complain(in_words(verdict))
    elif verdict.stopped:
        remark(in_words(verdict))
    elif not as_json:
        say(in_words(verdict))
    if as_json:
        say_json(_fields_of(verdict))


def _fields_of(verdict: Verdict) -> dict[str, object]:
    return {
        "certificate": str(verdict.folder),
        "verified": verdict.verified,
        "level": verdict.level_file,
        "fingerprint": verdict.fingerprint,
        "claim": verdict.claim and verdict.claim.facts(),
        "lower_bound": verdict.lower_bound,
        "upper_bound": verdict.upper_bound,
        "reason": verdict.reason,
        "stopped": verdict.stopped,
    }
