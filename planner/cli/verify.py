"""Check certificates, and say exactly what each one establishes."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.api.verifying import verify_all
from planner.cli import options
from planner.cli.console import Exit, complain, remark, say
from planner.formats.levels import fingerprint
from planner.proofs.verifier import Verdict
from planner.wording import counted, printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="+", type=Path, help="certificates or bundles")
    add("--jobs", type=options.positive, metavar="N", help="folders at a time (one a core)")
    add("--json", action="store_true", help="print one JSON line per certificate")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    verdicts = verify_all(arguments.folders, options.executor_of(arguments))
    return max(_print(verdict, arguments.json) for verdict in verdicts)


def _print(verdict: Verdict, as_json: bool) -> Exit:
    if verdict.stopped == "unreadable":
        complain(verdict.reason)
        return Exit.BAD_INPUT
    if verdict.stopped:
        remark(f"{verdict.folder}: not checked: {verdict.reason}")
        return Exit.FAULT if verdict.stopped == "crash" else Exit.LIMIT
    if as_json:
        fields = {
            "version": 1,
            "certificate": str(verdict.folder),
            "verified": verdict.verified,
            "level": verdict.level_file,
            "fingerprint": verdict.level and fingerprint(verdict.level),
            "claim": verdict.claim and verdict.claim.facts(),
            "reason": verdict.reason,
        }
        say(json.dumps(fields))
    elif verdict.verified:
        say(printable(f"{verdict.folder}: verified: {_established(verdict)} ({verdict.reason})"))
    else:
        say(printable(f"{verdict.folder}: rejected: {verdict.reason}"))
    return Exit.YES if verdict.verified else Exit.NO


def _established(verdict: Verdict) -> str:
    assert verdict.level and verdict.claim
    level, turns = verdict.level, verdict.claim.turns
    subject = f"{verdict.level_file} [{counted(len(level.ids), 'molecule')}, {fingerprint(level)}]"
    if turns is None:
        return f"{subject} has no plan of any length"
    over = level.max_turns is not None and turns > level.max_turns
    note = f", which is over its maxTurns of {level.max_turns}" if over else ""
    return f"{subject} is won in {counted(turns, 'turn')} and no fewer{note}"
