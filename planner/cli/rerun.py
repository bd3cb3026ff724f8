"""What `compare --like` asks before it runs a study again, and what it says afterwards."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from planner.cli.console import on_terminal, remark, say
from planner.cli.exit_codes import Exit
from planner.puzzle.errors import InputError
from planner.studies.record.folder import DIFFERENCES_FILE
from planner.studies.report.reruns import ANSWER, Difference, Rerun
from planner.wording.phrases import counted, printable

ANSWERS_SHOWN = 10


def require_consent(code: list[str], *, is_given: bool) -> None:
    if not code:
        return
    remark("this study loads these files, whose code can do all that you can:")
    for path in code:
        remark(f"  {path}")
    if is_given:
        return
    if sys.stdin.isatty() and on_terminal():
        print("Run them? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise InputError("nothing was run; read those files, and pass --trust to run them")


def print_differences(rerun: Rerun, original: str, out: str) -> Exit:
    for line in ("", f"Against {original}, in {counted(rerun.compared, 'run')}:", *_lines(rerun)):
        say(printable(line))
    if rerun.differences:
        remark(f"every difference is in {Path(out, DIFFERENCES_FILE)}")
    return Exit.FAULT if rerun.contradictions or rerun.crashes else Exit.YES


def _lines(rerun: Rerun) -> Iterator[str]:
    yield from (f"DISAGREEMENT on {_in_words(each)}" for each in rerun.contradictions)
    yield from _on_answers([each for each in rerun.differences if each.what == ANSWER])
    yield from _on_counters([each for each in rerun.differences if each.what != ANSWER])
    yield from rerun.times_in_words
    yield from (f"Note: {change}." for change in rerun.changes)


def _on_answers(differences: list[Difference]) -> Iterator[str]:
    if not differences:
        yield "No answer differs."
        return
    yield f"The answer differs in {counted(len(differences), 'run')}:"
    yield from (f"  {_in_words(each)}" for each in differences[:ANSWERS_SHOWN])
    if len(differences) > ANSWERS_SHOWN:
        yield f"  and {len(differences) - ANSWERS_SHOWN} more"


def _on_counters(differences: list[Difference]) -> Iterator[str]:
    finding = "these counters differ:" if differences else "no counter differs."
    yield f"In the runs that no limit stopped, {finding}"
    for (label, name), runs in Counter((each.label, each.what) for each in differences).items():
        yield f"  {name} of {label}, in {counted(runs, 'run')}"


def _in_words(difference: Difference) -> str:
    level, label, _, _, then, now = difference
    return f"{level}: {label} said {then}, and now says {now}"
