"""A formula that is pruned by the spare turns must keep every plan within its horizon."""

import pytest

from benchmarks.differential import random_level
from planner import Progress, Status, generate, is_won, legal_turns, solve
from planner.encodings.pruned import Journey
from planner.methods.contract import finish
from planner.methods.sat import tuning
from planner.methods.sat.unrolling.pruning import PrunedPlanner
from planner.puzzle.geometry import distances, steps_to_exit
from planner.puzzle.rules import require_win
from tests.support import answer_of, sketch


def positions_of_plans(level, horizon):
    """By the rules engine: the positions of every plan of at most so many turns."""
    after, layers = {}, [{level.start}]
    for _ in range(horizon):
        for at in layers[-1] - after.keys():
            after[at] = () if is_won(level, at) else {t.after for t in legal_turns(level, at)}
        layers.append({there for at in layers[-1] for there in after[at]})
    used, later = set(), set()
    for layer in reversed(layers):
        later = {at for at in layer if is_won(level, at) or later.intersection(after.get(at, ()))}
        used |= later
    return used


def test_every_plan_keeps_to_the_usable_placements():
    kept = left_out = 0
    for level in map(random_level, range(250)):
        if (distance := steps_to_exit(level)) is None or len(level.ids) > 4:
            continue
        for horizon in range(distance, min(distance + 3, 7)):
            usable = Journey(level).usable_placements(horizon)
            for position in positions_of_plans(level, horizon):
                assert all(p in anchors for p, anchors in zip(position, usable, strict=True)), level
                kept += 1
            for enzyme, anchors in zip(level.molecules[1:], usable[1:], strict=True):
                left_out += len(distances(level, enzyme, horizon)) - len(anchors)
    assert kept > 2000 and left_out > 500  # or the sample would say little


def test_interlocked_enzymes_do_not_get_out_of_the_way_for_free():
    # Without the ranks, 1 and 2 could move along with the Virus, pushed by each other alone.
    level = sketch("  ....0", "..12", "..21", "   E")
    answer = finish(PrunedPlanner(level, Progress(), "glucose4").solve())
    assert len(answer.plan) == len(answer_of("bfs", level).plan) == 7


@pytest.mark.parametrize("most_spare_turns", [0, 99])
def test_pruned_and_whole_formulas_give_the_same_optimum(monkeypatch, most_spare_turns):
    monkeypatch.setattr(tuning, "MOST_SPARE_TURNS", most_spare_turns)
    for made in generate(source="dense", side=6, fill=40, count=5):
        level = made.level.limited_to(12)
        answer, truth = (
            finish(PrunedPlanner(level, Progress(), "glucose4").solve()),
            solve(level, "search"),
        )
        assert (answer.status, len(answer.plan or ())) == (truth.status, truth.turns or 0)
        if answer.status is Status.OPTIMAL:
            require_win(level, answer.plan)


def test_pruning_spares_clauses():
    (made,) = generate(source="dense", side=16, fill=20, count=1)
    pruned, whole = (solve(made.level, f"sat:prune={switch}") for switch in ("on", "off"))
    assert pruned.turns == whole.turns
    assert 1.5 * pruned.counts["clauses"] < whole.counts["clauses"]
