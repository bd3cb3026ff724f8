"""Saying what is happening, and why."""

import re

import pytest

from planner import Level, format_level, solve
from planner.formats.plans import format_plan
from tests.proofs.certificates import DENSE, DENSE_TURNS, HARD_DENSE, with_detour
from tests.support import EASY, UNSOLVABLE, WIDE_UNSOLVABLE, cli, json_lines, sketch


@pytest.mark.parametrize("command", [["solve"], ["prove", "--out", "c"]])
def test_the_log_has_horizons_plans_bounds_and_times(tmp_path, command):
    run = cli(*command, "-", "-v", stdin=format_level(DENSE), cwd=tmp_path)
    for pattern in [
        rf"horizon {DENSE_TURNS - 1} refuted: [\d,]+ variables, [\d,]+ clauses, [\d,]+ conflicts, ",
        r"a plan of \d+ turns, from beam",
        rf"a lower bound of {DENSE_TURNS} turns, from unrolled",
        r"time by route: .*unrolled \d+\.\d\d s",
    ]:
        assert re.search(pattern, run.stderr), pattern
    quiet = cli(*command, "-", stdin=format_level(DENSE), cwd=tmp_path)
    assert (quiet.stdout, quiet.stderr) == (run.stdout, "")


def test_a_run_that_a_limit_stops_has_its_times_too():
    run = cli("solve", "-", "-v", "--timeout", 1, stdin=format_level(HARD_DENSE))
    (times,) = re.findall(r"time by route: (.*)", run.stderr)
    assert sum(map(float, re.findall(r"[\d.]+", times))) >= 0.9


@pytest.mark.parametrize("method", ["sat", "search"])
@pytest.mark.parametrize(
    ("level", "reason"),
    [
        (sketch("E#0"), "the Virus could not reach the exit even if it were alone"),
        (UNSOLVABLE, "no position within reach is a win"),
        (WIDE_UNSOLVABLE, "alone locks the Virus in"),
    ],
)
def test_no_plan_comes_with_its_reason(method, level, reason):
    found = solve(level, method).reason
    is_exhausted_at_once = method == "search" and "were alone" in reason
    assert ("within reach" if is_exhausted_at_once else reason) in found


def test_the_molecules_that_are_named_do_lock_the_virus_in(tmp_path):
    words = cli("prove", "-", "--out", tmp_path, stdin=format_level(WIDE_UNSOLVABLE)).stdout
    named = re.search(r"no plan exists, since molecules? (.*) alone", words)[1]
    kept = [0, *map(int, re.findall(r"\d+", named))]
    molecules = tuple(each for each in WIDE_UNSOLVABLE.molecules if each.id in kept)
    assert solve(Level(molecules, board=WIDE_UNSOLVABLE.board), "bfs").lower_bound is None


def test_solve_starts_from_a_plan(tmp_path):
    (plan := tmp_path / "plan.txt").write_text(format_plan(with_detour(DENSE)))
    flags = ["--plan", plan, "--gap", "any", "--json", "--no-polish"]
    (result,) = json_lines(cli("solve", "-", *flags, stdin=format_level(DENSE)).stdout)
    assert (result["upper_bound"], result["upper_bound_from"]) == (DENSE_TURNS + 2, "given")
    assert solve(DENSE, plan=plan, cross_check=False).turns == DENSE_TURNS
    assert "one level" in cli("solve", EASY, EASY, "--plan", plan).stderr
