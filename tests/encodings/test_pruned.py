"""A formula that is pruned by the slack must keep every plan within its horizon."""

from collections import Counter
from functools import cache
from hashlib import sha256
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver

from planner import (
    Direction,
    Formula,
    InputError,
    decode,
    export,
    solve,
)
from planner.encodings import pruned
from planner.puzzle.geometry import can_interlock, distances, steps_to_exit
from tests.encodings.plans import INTERLOCKED, cases, small_level


def lost_plans(formula, horizon, plans):
    turn, ids = formula.turn, formula.turn.level.ids
    with Solver(name="minisat22", bootstrap_with=formula.formula(horizon)) as solver:
        for plan in plans:
            choices = [turn.choose[ids.index(t.move.molecule)][t.move.direction] for t in plan]
            if not solver.solve([choice + t * turn.stride for t, choice in enumerate(choices)]):
                yield plan


def rules_met_exactly(level, horizon, plans):
    """Which rules of docs/encoding.md would lose one of these plans, if stricter by one."""
    met = dict.fromkeys(
        ["1, from the start", "1, to the exit", "2", "2, along with the Virus", "3"], False
    )
    steps = [distances(level, molecule) for molecule in level.molecules]
    virus_alone = level.keeping([0])
    to_exit = cache(lambda at: steps_to_exit(virus_alone.starting_at((at,))))
    for plan in filter(None, plans):
        goal = shift(level.start[0], plan[-1].after[0])
        for t, turn in enumerate(plan, 1):
            virus, *enzymes = turn.after
            met["1, from the start"] |= steps[0][virus] == t
            met["1, to the exit"] |= 0 < to_exit(virus) == horizon - t
            for m, at in enumerate(enzymes, 1):
                moved = shift(level.start[m], at)
                turns = [max(0, dot(moved, d), dot(goal, d)) for d in Direction]
                beyond = [dot(moved, d) > max(0, dot(goal, d)) for d in Direction]
                along = [min(dot(moved, d), dot(goal, d)) > 0 for d in Direction]
                met["2"] |= sum(turns) == horizon and any(beyond)
                met["2, along with the Virus"] |= sum(turns) == horizon and any(along)
                met["3"] |= steps[m][at] == t
    return met


def shift(start, end):
    return end[0] - start[0], end[1] - start[1]


def dot(vector, direction):
    return vector[0] * direction.dx + vector[1] * direction.dy


def test_every_plan_extends_to_a_model():
    levels = {}
    for number, (level, horizon, plans) in enumerate(cases(4500)):
        formula = pruned.PrunedFormula(level, horizon, ranks=number % 4 == 0)
        assert not list(lost_plans(formula, horizon, plans)), (level, horizon)
        shapes = [enzyme.shape for enzyme in level.molecules[1:]]
        within_reach = [distances(level, enzyme, horizon) for enzyme in level.molecules[1:]]
        traits = {
            "odd shapes": any(map(can_interlock, shapes)),
            "twins": len(set(shapes)) < len(shapes),
            "a pushed Virus": any(0 in turn.pushed for plan in plans for turn in plan),
            "several wins": len({plan[-1].after[0] for plan in plans}) > 1,
            "pruned enzymes": formula.turn.steps_to[1:] != within_reach,
            **rules_met_exactly(level, horizon, plans),
        }
        levels.setdefault(level, set()).update(name for name, holds in traits.items() if holds)
    seen = Counter(name for traits in levels.values() for name in traits)
    assert len(levels) > 2000
    assert all(seen[name] >= 30 for name in traits), seen  # or the sample would say little


def test_the_clauses_are_frozen():
    """Certificates name these encodings. Never change the digest: add an encoding instead."""
    digest = sha256()
    for seed, encoding in product(range(60), ["pruned", "pruned-ranked"]):
        formula = Formula(small_level(Random(seed)), seed % 6, encoding)
        digest.update(repr(formula.cnf.clauses).encode())
    assert digest.hexdigest().startswith("14b05e82bf0929a3e81f42035998b1cf")


def test_a_model_that_is_no_plan_is_never_taken_for_one(tmp_path):
    formula = Formula(INTERLOCKED, 6, "pruned")
    solver = Solver(bootstrap_with=formula.cnf)
    assert solver.solve()
    with pytest.raises(InputError, match="this is no plan"):
        formula.decode(solver.get_model())
    (tmp_path / "model").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0\n")
    with pytest.raises(InputError, match="this is no plan"):
        decode(INTERLOCKED, tmp_path / "model", horizon=6, encoding="pruned")
    assert "only if" not in export(INTERLOCKED, "dimacs", horizon=6, encoding="pruned")
    assert not Solver(bootstrap_with=Formula(INTERLOCKED, 6, "pruned-ranked").cnf).solve()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: export(INTERLOCKED, "wcnf", horizon=7, encoding="pruned"), "takes pruned-ranked"),
        (lambda: decode(INTERLOCKED, "model", encoding="pruned"), "needs --horizon"),
        (lambda: Formula(INTERLOCKED, 7, "pruned", goal={}), "the exit as the goal"),
        (lambda: solve(INTERLOCKED, "sat-unrolled:encoding=pruned"), "holds for one horizon"),
    ],
)
def test_where_the_pruned_encoding_would_mislead_it_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
