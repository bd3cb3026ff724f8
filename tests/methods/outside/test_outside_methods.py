"""The methods that rest on other people's solvers and planners."""

import re
import shutil
import subprocess
from importlib.util import find_spec

import pytest

import planner
from planner import InputError, Status, load_level, solve
from planner.formats.plans import parse_plan
from planner.solving.table import resolve
from tests.methods.samples import need_extra_of, sample
from tests.support import (
    EASY,
    EASY_TURNS,
    MEDIUM,
    MEDIUM_TURNS,
    UNSOLVABLE,
    WIDE_UNSOLVABLE,
    cli,
    need,
    sketch,
)


@pytest.mark.parametrize("method", ["fast-downward", "symk"])
def test_outside_planners(method):
    need(find_spec("up_fast_downward") and find_spec("up_symk"), "the planners extra")
    result = solve(load_level(EASY), method)
    assert result.turns == EASY_TURNS
    assert result.counts["translation_seconds"] > 0 < result.counts["search_seconds"]
    unsolvable = solve(sketch("E10."), method)
    assert unsolvable.status is Status.UNSOLVABLE
    assert all(horizon < 9 for horizon, _ in unsolvable.horizons)  # and none is SymK's "infinity"


def test_the_pddl_model_has_the_same_optimum():
    need(find_spec("up_fast_downward"), "the planners extra")
    for level, turns in [case for case in sample() if len(case[0].ids) > 2][:25]:
        result = solve(level, "fast-downward")
        assert (result.turns, result.stopped) == (turns, None), level


@pytest.mark.parametrize("method", ["asp", "cp-sat", "bdd"])
def test_another_paradigm(method, monkeypatch):
    need_extra_of(method)
    for level in (
        sketch("E.0..", ".12..", ".21.."),
        sketch("E1.0.", "2.1..", ".2...", "....."),
        load_level(EASY),
    ):
        assert solve(level, method, cross_check=True).cross_check == "agreed"
    assert solve(EASY, method, max_turns=7).lower_bound == 8
    stopped = solve(
        load_level(UNSOLVABLE).limited_to(None) if method != "bdd" else WIDE_UNSOLVABLE,
        method,
        timeout=1,
    )
    assert (stopped.stopped, stopped.lower_bound > 0) == ("timeout", True)
    monkeypatch.setattr("planner.methods.extras.find_spec", lambda _: None)
    with pytest.raises(InputError, match=f"`{method}` extra"):
        resolve(method)


def test_clingos_unknown_rules_nothing_out(monkeypatch):
    need_extra_of("asp")
    import clingo

    control = clingo.Control
    monkeypatch.setattr(clingo, "Control", lambda flags: control([*flags, "--solve-limit=1"]))
    result = solve(MEDIUM, "asp")
    assert (result.status, result.stopped) == (Status.UNKNOWN, "the solver gave up")
    assert result.lower_bound < MEDIUM_TURNS


@pytest.mark.parametrize("method", ["cp-sat:workers=20000", "bdd:nodes=99999999999"])
def test_a_value_that_the_library_cannot_take_is_bad_usage(method):
    need_extra_of(method.partition(":")[0])
    run = cli("solve", EASY, "--method", method)
    assert (run.returncode, "is at most" in run.stderr) == (2, True)


def test_dead_nodes_do_not_count_against_the_limit_of_bdd():
    need_extra_of("bdd")
    assert solve(MEDIUM, "bdd:nodes=120000").turns == MEDIUM_TURNS
    assert solve(MEDIUM, "bdd:nodes=20000").stopped == "memory"


def test_stock_clingo_solves_the_exported_program():
    clingo = need(shutil.which("clingo"), "clingo")
    for flags, turns in (([], 8), (["--horizon", 8], 8), (["--horizon", 7], 0)):
        program = cli("export", EASY, "--format", "asp", *flags).stdout
        output = subprocess.run([clingo], input=program, capture_output=True, text=True).stdout
        moves = sorted(re.findall(r"move\((\d),(\w+),(\d)\)", output), key=lambda move: move[2])
        assert (len(moves), "UNSATISFIABLE" in output) == (turns, not turns)
        assert planner.check(
            EASY, parse_plan(" ".join(f"{m} {d}," for m, d, _ in moves))
        ).won == bool(turns)
