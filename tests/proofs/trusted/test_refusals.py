"""One small case for each reason that a checker has to refuse."""

import json

import pytest

from planner import InputError, Progress
from planner.proofs.checkers import check_certificate
from planner.proofs.trusted import check_layers, check_lrat
from planner.proofs.trusted.verdict import Verdict, exit_code_of
from tests.proofs.trusted.test_forgery import drat_accepts

VIRUS = {"id": 0, "cells": [[2, 0]]}
LEVEL = {"version": 1, "board": {"exit": [0, 0], "cells": [[1, 0], [2, 0]]}, "molecules": [VIRUS]}
CLAIM = {"version": 1, "status": "optimal", "turns": 2, "kind": "layers"}
HONEST = {
    "level.json": LEVEL,
    "claim.json": CLAIM,
    "plan.txt": "0 LEFT\n0 LEFT\n",
    "layers.txt": "0 2,0\n1 1,0\n",
}
UNSOLVABLE = CLAIM | {"status": "unsolvable", "turns": None}
WALLED_IN = {
    "level.json": LEVEL | {"dead": [[1, 0]]},
    "claim.json": UNSOLVABLE,
    "plan.txt": "",
    "layers.txt": "0 2,0\n",
}


def exit_codes(folder, changes):
    """Of the checker behind `verify`, and of check_layers.py."""
    for name, content in (HONEST | changes).items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    try:
        ours = 0 if check_certificate(folder, Progress()) else 1
    except InputError:
        ours = 2
    return ours, check_layers.main([str(folder)])


@pytest.mark.parametrize("changes", [{}, WALLED_IN])
def test_a_true_claim(tmp_path, changes):
    assert exit_codes(tmp_path, changes) == (0, 0)


@pytest.mark.parametrize(
    "changes",
    [
        {"claim.json": UNSOLVABLE, "plan.txt": ""},
        {"claim.json": CLAIM | {"turns": 1}, "plan.txt": "0 LEFT\n"},
        {"claim.json": CLAIM | {"turns": 1}},
        {"claim.json": CLAIM | {"turns": 0}, "plan.txt": ""},
        {"claim.json": CLAIM | {"turns": 4}, "plan.txt": "0 LEFT\n0 RIGHT\n0 LEFT\n0 LEFT\n"},
        {"claim.json": CLAIM | {"status": "unsolvable"}},
        WALLED_IN | {"claim.json": CLAIM | {"turns": None}},
        WALLED_IN | {"claim.json": UNSOLVABLE | {"turns": 5}},
        {
            "level.json": LEVEL | {"dead": [[0, 0]]},
            "claim.json": CLAIM | {"turns": 0},
            "plan.txt": "",
        },
        {"plan.txt": "0 LEFT\n7 LEFT\n"},
        {"layers.txt": "0 2,0\n1 1,0\n-1 1,0\n"},
        {"layers.txt": "0 2,0\n1 1,0\n5 9,9\n"},
        {
            "level.json": LEVEL | {"dead": [[0, 0]]},
            "claim.json": CLAIM | {"turns": 1},
            "plan.txt": "0 LEFT\n",
            "layers.txt": "0 2,0\n",
        },
    ],
)
def test_a_claim_that_is_not_shown(tmp_path, changes):
    assert exit_codes(tmp_path, changes) == (1, 1)


@pytest.mark.parametrize(
    "changes",
    [
        {"level.txt": "9\n0\n1\n0 1 3\n"},
        {"level.json": LEVEL | {"version": 2}},
        {"level.json": LEVEL | {"Dead": [[1, 0]]}},
        {"level.json": LEVEL | {"dead": {}}},
        {"level.json": LEVEL | {"molecules": [VIRUS | {"cells": [[1, 0]]}, VIRUS]}},
        {"level.json": LEVEL | {"molecules": [VIRUS | {"cells": [[2.0, False]]}]}},
        {"level.json": '{"dead": [[1, 0]], ' + json.dumps(LEVEL | {"dead": []})[1:]},
        {"claim.json": '{"turns": 9, ' + json.dumps(CLAIM)[1:]},
        {"claim.json": CLAIM | {"version": 0}},
        {"claim.json": CLAIM | {"kind": "trust me"}},
        {"claim.json": [CLAIM]},
        {"plan.txt": "0\N{NO-BREAK SPACE}LEFT\n0 LEFT\n"},
    ],
)
def test_a_file_that_could_be_read_in_two_ways(tmp_path, changes):
    assert exit_codes(tmp_path, changes) == (2, 2)


@pytest.mark.parametrize("change", [{"status": "unique"}, {"format": "other"}, {"encoding": 5}])
def test_a_claim_in_words_that_we_do_not_know(tmp_path, change):
    assert exit_codes(tmp_path, {"claim.json": CLAIM | change})[0] == 2


def test_no_plan_beside_the_claim_that_there_is_none(tmp_path):
    assert exit_codes(tmp_path, WALLED_IN | {"plan.txt": "0 LEFT\n"})[0] == 1


@pytest.mark.parametrize(
    ("formula", "proof", "code"),
    [
        ("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n", "c a remark\n\n4 0 2 3 1 0\n", 0),
        ("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n", "4 d 1 0\n4 0 2 3 1 0\n", 1),
        ("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n", "3 0 2 3 1 0\n", 1),
        ("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n", "4 0 2 3 1 0 1\n", 2),
        ("p cnf 2 2\n1 2 0\n-1 0\n", "3 0 1 2 0\n", 1),
        ("p cnf 2 2\n1 2 0\n-2 0\n", "3 0 1 2 0\n", 1),
        ("p cnf 2 2\n1 2 0\n-1 0\n", "3 0 2 1 0\n", 1),
        ("p cnf 2 2\n1 2 0\n-1 0\n", "3 2 0 2 1 0\n", 1),
        ("p cnf 1 1\n1 0\n", "2 0 0\n", 1),
        ("p cnf 1 1\n1 0\n", "2 0 -1 0\n", 1),
        ("p cnf 1 1\n1 0\n", "2 0 2 0\n", 1),
        ("p cnf 1 1\n1 0\n", "2 0 1 1 0\n", 1),
        ("p cnf 1 1\n1 0\n-1 0\n", "3 0 1 2 0\n", 2),
        ("p cnf 1 2\n1 0\n-1 0\n1\n", "3 0 1 2 0\n", 2),
        ("p cnf 1 2\n2 0\n-2 0\n", "3 0 1 2 0\n", 2),
        ("p dnf 1 2\n1 0\n-1 0\n", "3 0 1 2 0\n", 2),
    ],
)
def test_lrat(tmp_path, formula, proof, code):
    (tmp_path / "formula").write_text(formula)
    (tmp_path / "proof").write_text(proof)
    assert check_lrat.main([str(tmp_path / "formula"), str(tmp_path / "proof")]) == code


@pytest.mark.parametrize(
    "ending", [[], [[0]], [[-1, 0], [0]], [[5, 6, 0], ["d", 5, 6, 0], [-1, 0], [0]]]
)
def test_a_drat_step_that_needs_a_deletion_vouches_for_nothing_after_it(tmp_path, ending):
    needs_a_deletion = [[3, 4, 0], ["d", 3, 4, 0], [-3, 0]]
    assert not drat_accepts([[1, 2], [1, -2]], needs_a_deletion + ending, tmp_path / "proof")


@pytest.mark.parametrize(
    ("graver", "code", "milder"),
    [
        ("crash", 4, "unreadable"),
        ("unreadable", 2, None),
        (None, 1, "unsupported"),
        ("unsupported", 2, "timeout"),
        ("unproved", 3, "memory"),
    ],
)
def test_the_gravest_verdict_gives_the_exit_code(tmp_path, graver, code, milder):
    verdicts = [Verdict(tmp_path, False, "", stopped) for stopped in (graver, milder)]
    assert exit_code_of([Verdict(tmp_path, True, ""), *verdicts], gap=0) == code
    assert exit_code_of(verdicts[::-1], gap=0) == code
