"""Making certificates, and spoiling them."""

import json

from planner import Progress, generate, legal_turns, prove, solve, verify
from planner.formats.plans import format_plan, load_plan
from planner.proofs.checkers import check_certificate
from tests.support import (
    answer_of,
)

DENSE = generate(source="dense", side=8, fill=45, count=1, seed=3)[0].level
DENSE_TURNS = 13
HARD_DENSE = generate(source="dense", side=10, fill=55, count=1, seed=3)[0].level


def with_detour(level):
    """A winning plan with two turns too many: it begins with a move there and back."""
    first = next(turn for turn in legal_turns(level, level.start) if not turn.pushed)
    there = level.starting_at(first.after)
    back = next(turn for turn in legal_turns(there, there.start) if turn.after == level.start)
    return (first.move, back.move, *solve(level).plan)


def bounds_of(folder):
    verdict = verify(folder)
    assert verdict.verified, verdict.reason
    return verdict.lower_bound, verdict.upper_bound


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


def clauses_in(folder):
    lines = (folder / "formula.cnf").read_text().splitlines()
    return [[*map(int, line.split()[:-1])] for line in lines if line[0] not in "cp"]


def unused_in(folder):
    """The clauses and steps that no step uses, but for the last. Their ids must have no gap."""
    inputs = len(clauses_in(folder))
    steps = [line.split() for line in (folder / "proof.lrat").read_text().splitlines()]
    steps = [[*map(int, step)] for step in steps if step[1] != "d"]
    ids = range(1, inputs + len(steps) + 1)
    assert [step[0] for step in steps] == list(ids[inputs:])
    hints = {hint for step in steps for hint in step[step.index(0) + 1 : -1]}
    return [id_ for id_ in ids[:-1] if id_ not in hints]
