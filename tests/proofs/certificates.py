"""Making certificates, and spoiling them."""

import json

from planner import Progress, legal_turns, prove
from planner.formats.plans import format_plan, load_plan
from planner.proofs.verifying import check_certificate
from tests.support import (
    answer_of,
)


def certify(level, folder, kind="layers", source="auto", encoding="auto"):
    assert not prove(level, folder, kind=kind, source=source, encoding=encoding).stopped
    return folder


def accepted(folder):
    """An unreadable certificate raises, so that it cannot pass for a rejected one."""
    return check_certificate(folder, Progress()).verified


def reclaim(folder, **changes):
    claim = json.loads((folder / "claim.json").read_text())
    (folder / "claim.json").write_text(json.dumps(claim | changes))
    if changes.get("turns", 0) is None:  # or the plan alone would give the forgery away
        (folder / "plan.txt").write_text("")


def pad(folder, level):
    """Swap in a longer plan that wins, and claim that it is minimal. False if none is at hand."""
    shortest = len(load_plan(folder / "plan.txt"))
    for turn in legal_turns(level, level.start):
        rest = answer_of("search", level.starting_at(turn.after)).plan
        if rest and len(rest) >= shortest:
            (folder / "plan.txt").write_text(format_plan([turn.move, *rest]))
            reclaim(folder, turns=len(rest) + 1)
            return True
    return False
