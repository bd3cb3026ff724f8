"""An exit code claims only what was shown, whoever has supplied the bound."""

import shutil

import pytest

import planner
from planner import Status
from tests.support import (
    EASY,
    EASY_TURNS,
    HARD,
    MEDIUM,
    ROOT,
    UNSOLVABLE,
    cli,
    json_lines,
    method_file,
    need,
)

DENSE = ROOT / "examples" / "dense-20x20.json"
# It loses every move in which the Virus goes down.
LOSSY = """
from planner import Direction, PlacementEncoding

class Encoding(PlacementEncoding):
    def families(self):
        return [*super().families(), self.never_down]

    def never_down(self):
        yield [-self.choose[0][Direction.DOWN]]
"""


@pytest.fixture
def lossy(tmp_path):
    (tmp_path / "lossy.py").write_text(LOSSY)
    return tmp_path / "lossy.py"


def test_an_encoding_that_loses_a_move_is_found_out(lossy):
    method = f"sat-unrolled:encoding={lossy}"
    run = cli("solve", EASY, "--method", method, "--max-turns", 12)
    assert (run.returncode, run.stdout) == (4, "")
    assert f"a plan of 8 turns, which your encoding {lossy} had ruled out" in run.stderr
    result = planner.solve(EASY, method, max_turns=12)
    assert (result.status, result.lower_bound, result.upper_bound) == (Status.UNKNOWN, 0, 8)


@pytest.mark.parametrize(
    "body",
    [
        "return Answer(Status.UNSOLVABLE)",
        "progress.rule_out(8)\ntime.sleep(99)",
        "there_and_back = [Move(0, Direction.LEFT), Move(0, Direction.RIGHT)]\n"
        "return Answer.optimal([*there_and_back, *solve(level).plan])",
    ],
)
@pytest.mark.parametrize("command", ["solve", "hint"])
def test_a_false_bound_from_a_method(tmp_path, body, command):
    run = cli(command, EASY, "--method", method_file(tmp_path, body), "--timeout", 2)
    assert run.returncode == 4
    assert "which your method" in run.stderr + run.stdout


def test_a_solver_that_always_says_no(tmp_path):
    solver = tmp_path / "no"
    solver.write_text("#!/bin/sh\necho s UNSATISFIABLE\nexit 20\n")
    solver.chmod(0o755)
    run = cli("solve", EASY, "--method", f"sat-unrolled:solver={solver}", "--max-turns", 9)
    assert (run.returncode, f"which your solver {solver}" in run.stderr) == (4, True)


def test_true_bounds_are_confirmed_level_by_level():
    levels = [EASY, UNSOLVABLE, MEDIUM, HARD]
    run = cli("solve", *levels, "--method", ROOT / "examples" / "my_method.py", "--json")
    found = [(result["turns"], result["rests_on"]) for result in json_lines(run.stdout)]
    assert (run.returncode, found) == (1, [(8, None), (None, None), (22, None), (50, None)])


def test_a_bound_that_cannot_be_confirmed_in_time_says_what_it_rests_on(tmp_path):
    """The bound is true, and takes `sat` many seconds."""
    method = method_file(tmp_path, "progress.rule_out(26)\nreturn Answer(Status.UNKNOWN)")
    run = cli("solve", DENSE, "--method", method)
    assert f"the lower bound rests on your method {method}" in run.stderr
    assert planner.solve(DENSE, str(method)).rests_on == f"your method {method}"


def test_our_own_encodings_are_not_checked():
    run = cli("solve", EASY, "--method", "sat-unrolled:encoding=cells", "-v")
    assert (run.returncode, "checking the bound" in run.stderr) == (0, False)


def test_no_answer_is_expected_of_a_users_encoding(lossy):
    for horizon in (7, EASY_TURNS, "optimal"):
        assert "c expected: unknown" in planner.export(
            EASY, "dimacs", horizon=horizon, encoding=lossy
        )
    assert "c expected: sat" in planner.export(EASY, "dimacs", horizon=8, encoding="cells")


def test_a_cross_check_that_does_not_finish_is_a_limit():
    run = cli("solve", DENSE, "--gap", "any", "--cross-check", "--timeout", 3, "--json")
    (result,) = json_lines(run.stdout)
    assert (run.returncode, result["cross_check"]) == (3, "did not finish")


def test_a_cross_check_of_an_answer_within_the_gap():
    run = cli("solve", MEDIUM, "--method", "beam", "--gap", "any", "--cross-check")
    assert (run.returncode, "bfs: agreed" in run.stderr) == (0, True)


def test_a_given_plan_outlasts_any_time_limit():
    plan = planner.solve(DENSE, gap="any").best_plan
    result = planner.solve(DENSE, plan=plan, timeout=0.0001)
    assert (result.stopped, result.upper_bound_from) == ("timeout", "given")
    assert len(result.best_plan) <= len(plan)


def test_minisat_as_a_program():
    minisat = need(shutil.which("minisat"), "minisat")
    result = planner.solve(EASY, f"sat-unrolled:solver={minisat}")
    assert (result.turns, result.rests_on) == (EASY_TURNS, None)
    assert result.counts["decisions"] > 0
