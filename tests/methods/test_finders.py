"""The methods that look for short plans on dense boards, alone and within `sat`."""

from importlib.util import find_spec

import pytest

from planner import InputError, Progress, Status, generate, load_level, solve
from planner.methods import improving
from planner.methods.explicit import beam_tuning
from planner.methods.sat import tuning
from planner.puzzle.rules import require_win
from planner.solving.monitor import RunOptions
from planner.solving.table import resolve
from tests.support import EASY, EASY_TURNS, ROOT, SHARED, cli, csv_rows, json_lines, need, sketch

DENSE = ROOT / "examples" / "dense-20x20.json"
SMALL_AND_OPEN = sketch("    .2.3.", "E1.1.4.00", "    5...6")
FINDERS = pytest.mark.parametrize("method", ["beam", "sat-parallel"])


def dense(side, fill):
    return generate(source="dense", side=side, fill=fill, count=1)[0].level


@pytest.mark.parametrize(
    ("method", "source"),
    [
        ("sat", "beam"),
        ("sat:beam=off", "parallel"),
        ("beam", "beam"),
        ("sat-parallel", "parallel"),
    ],
)
def test_a_dense_board_gets_a_plan_and_a_bound(method, source):
    result = solve(level := dense(12, 55), method, gap="any")
    require_win(level, result.best_plan)
    assert (result.stopped, result.upper_bound_from) == ("gap", source)
    assert 11 <= result.lower_bound < result.upper_bound
    assert ("beam_steps" in result.counts) == (source == "beam")


def test_sat_only_refutes_below_the_beams_plan():
    level = dense(12, 35)
    together, alone = solve(level), solve(level, "sat:beam=off,parallel=off")
    assert together.turns == alone.turns
    assert (together.lower_bound_from, together.upper_bound_from) == ("unrolled", "beam")
    assert (alone.lower_bound_from, alone.upper_bound_from) == ("unrolled", "unrolled")


@pytest.mark.parametrize("method", ["sat", "beam", "sat-parallel"])
def test_a_run_is_repeatable(method, tmp_path):
    (made,) = generate(tmp_path / "set", source="dense", side=10, fill=50, count=1)

    def facts(hash_seed):
        flags = ["--json", "--gap", 6, "--method", method]
        (result,) = json_lines(
            cli("solve", made.path, *flags, env={"PYTHONHASHSEED": hash_seed}).stdout
        )
        return result["best_plan"], result["lower_bound"], result["counts"]

    assert facts("1") == facts("2")


@FINDERS
def test_without_a_limit_it_ends_once_it_has_stalled(method, monkeypatch):
    monkeypatch.setattr(beam_tuning, "PATIENCE", 50_000)
    monkeypatch.setattr(tuning, "PARALLEL_PATIENCE", 3_000_000)
    answer = resolve(method).run(dense(8, 50), progress := Progress())
    assert (answer.status, answer.limit) == (Status.UNKNOWN, "stalled")
    assert progress.best_plan


@pytest.mark.parametrize(
    ("method", "level", "turns", "counter"),
    [
        ("beam", SMALL_AND_OPEN, 12, "beam_steps"),
        ("sat-parallel", EASY, EASY_TURNS, "propagations"),
    ],
    ids=["beam", "sat-parallel"],
)
def test_the_work_before_it_stalls_follows_the_level(method, level, turns, counter, monkeypatch):
    def work():
        result = solve(level, method)
        assert (result.stopped, result.upper_bound) == ("stalled", turns)
        return result.counts[counter]

    monkeypatch.setattr(beam_tuning, "PATIENCE", beam_tuning.PATIENCE // 10)
    monkeypatch.setattr(tuning, "PARALLEL_PATIENCE", tuning.PARALLEL_PATIENCE // 10)
    by_its_size = work()
    monkeypatch.setattr(improving, "FULL_SIZE", 1)
    assert 5 * by_its_size < work()


@FINDERS
def test_with_a_limit_it_does_not_stall(method, monkeypatch):
    monkeypatch.setattr(beam_tuning, "PATIENCE", 0)
    monkeypatch.setattr(tuning, "PARALLEL_PATIENCE", 0)
    assert resolve(method).run(dense(8, 50), Progress()).limit == "stalled"
    assert resolve(method).run(dense(8, 50), Progress(), RunOptions(gap=99)).limit == "gap"


@FINDERS
def test_only_the_viruss_own_distance_is_proved(method):
    assert solve(sketch("E..0", " .1."), method).turns == 3
    assert solve(sketch("E#0."), method).status is Status.UNSOLVABLE
    assert solve(sketch("E..0", max_turns=2), method).status is Status.EXCEEDS_MAX_TURNS
    locked_in = solve(sketch("E10."), method, timeout=1)
    assert (locked_in.status, locked_in.lower_bound) == (Status.UNKNOWN, 2)


def test_lama_gives_a_plan_and_no_bound():
    need(find_spec("up_fast_downward"), "the planners extra")
    result = solve(EASY, "fast-downward:search=lama-first")
    assert (result.status, result.lower_bound, result.plan) == (Status.UNKNOWN, 0, None)
    assert result.upper_bound >= EASY_TURNS
    with pytest.raises(InputError, match="heuristics of its own"):
        resolve("fast-downward:search=lama-first,heuristic=hmax")


def test_the_dense_example_gets_a_plan():
    level = load_level(DENSE)
    assert len(level.board.cells) >= 400
    require_win(level, solve(level, gap="any").best_plan)


def test_no_first_answer_contradicts_the_best_known_of_the_reference_levels():
    if not (SHARED / "dense").exists():
        pytest.skip("needs the reference levels")
    for row in csv_rows(SHARED / "dense" / "best-known.csv"):
        result = solve(SHARED / "dense" / row["level"], gap="any")
        assert result.lower_bound <= int(row["upper"]) and int(row["lower"]) <= result.upper_bound
