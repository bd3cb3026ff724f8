"""A formula that is pruned by the slack must keep every plan within its horizon."""

from collections import Counter
from hashlib import sha256
from inspect import getsource
from itertools import product
from random import Random

import pytest
from pysat.solvers import Solver

from planner import (
    Formula,
    InputError,
    decode,
    export,
    solve,
)
from planner.encodings import pruned, unrolled
from planner.puzzle.geometry import can_interlock, distances
from tests.encodings.plans import INTERLOCKED, cases, small_level


def lost_plans(formula, horizon, plans):
    turn, ids = formula.turn, formula.turn.level.ids
    with Solver(name="minisat22", bootstrap_with=formula.formula(horizon)) as solver:
        for plan in plans:
            choices = [turn.choose[ids.index(t.move.molecule)][t.move.direction] for t in plan]
            if not solver.solve([choice + t * turn.stride for t, choice in enumerate(choices)]):
                yield plan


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
        }
        levels.setdefault(level, set()).update(name for name, holds in traits.items() if holds)
    seen = Counter(name for traits in levels.values() for name in traits)
    assert len(levels) > 2000
    assert all(seen[name] >= 30 for name in traits), seen  # or the sample would say little


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("left[p] <= horizon", "left[p] < horizon"),
        ("{p: self.steps_to[p] for", "{p: self.steps_to[p] + (self.steps_to[p] > 0) for"),
        ("[least cell] > turns_left", "[least cell] >= turns_left > 0"),
        ("goal) <= horizon", "goal) < horizon"),
        ("return any(_turns_for", "return all(_turns_for"),
        ("max(0, a, b) - min(0, a, b)", "abs(a) + abs(b)"),
        ("max(0, a, b)", "max(0, a + 1, b)"),
        ("min(0, a, b)", "min(0, a, b - 1)"),
        ("min(steps, self", "max(steps, self"),
        ("if first > t]", "if first >= t > 0]"),
        ("earliest[v] > t + 1", "earliest[v] > t"),
    ],
)
def test_a_mutant_of_the_pruning_loses_a_plan(right, wrong):
    source = getsource(unrolled) + getsource(pruned)
    source = source.replace("from __future__ import annotations", "")
    source = source.replace("from planner.encodings.unrolled import Unrolled", "")
    assert source.count(right) == 1
    mutant = {}
    exec(source.replace(right, wrong), mutant)
    assert any(
        any(lost_plans(mutant["PrunedFormula"](level, horizon, ranks=False), horizon, plans))
        for level, horizon, plans in cases(4500)
    )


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
