"""Check certificates, and say exactly what each one establishes."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from planner.cli import options
from planner.cli.console import Exit, complain, printable, remark, say
from planner.cli.outcomes import stop_code, watcher, why_unknown
from planner.proofs.verifier import Verdict, fingerprint, verify
from planner.puzzle.errors import InputError
from planner.running.supervisor import Outcome, sensible_jobs, supervise
from planner.wording import counted


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="DIR", nargs="+", type=Path, help="folders that `prove` wrote")
    add("--jobs", type=options.positive, metavar="N", help="folders at a time (one a core)")
    add("--json", action="store_true", help="print one JSON line per certificate")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    folders, limits = arguments.folders, options.limits_of(arguments)
    tasks = [partial(verify, folder) for folder in folders]
    jobs = arguments.jobs or sensible_jobs(limits)
    watch = watcher(list(map(str, folders)))
    ended: dict[int, Outcome] = {}
    codes: list[Exit] = []
    for number, outcome in supervise(tasks, limits, jobs, watch, reuse=True):
        ended[number] = outcome
        while len(codes) in ended:
            codes.append(_print(folders[len(codes)], ended[len(codes)], arguments.json))
    return max(codes)


def _print(folder: Path, outcome: Outcome, as_json: bool) -> Exit:
    if isinstance(outcome.value, InputError):
        complain(outcome.value)
        return Exit.BAD_INPUT
    if outcome.stopped:
        remark(f"{folder}: not checked: {why_unknown(outcome.stopped, outcome.value, 0)}")
        return stop_code(outcome)
    verdict: Verdict = outcome.value
    if as_json:
        head = {"version": 1, "certificate": str(folder), "verified": verdict.accepted}
        level = {"level": verdict.level_file, "fingerprint": fingerprint(verdict.level)}
        say(json.dumps(head | level | {"claim": verdict.claim._asdict(), "reason": verdict.reason}))
    elif verdict.accepted:
        say(printable(f"{folder}: verified: {_established(verdict)} ({verdict.reason})"))
    else:
        say(printable(f"{folder}: rejected: {verdict.reason}"))
    return Exit.YES if verdict.accepted else Exit.NO


def _established(verdict: Verdict) -> str:
    level, turns = verdict.level, verdict.claim.turns
    subject = f"{verdict.level_file} [{counted(len(level.ids), 'molecule')}, {fingerprint(level)}]"
    if turns is None:
        return f"{subject} has no plan of any length"
    over = level.max_turns is not None and turns > level.max_turns
    note = f", which is over its maxTurns of {level.max_turns}" if over else ""
    return f"{subject} is won in {counted(turns, 'turn')} and no fewer{note}"
