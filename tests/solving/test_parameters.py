"""Keywords for the user's encoding or schedule, and what a method may report."""

from functools import partial
from pathlib import Path

import pytest

import planner
from planner import InputError, solve, with_options
from tests.support import EASY, EASY_TURNS, MEDIUM, ROOT, method_file

SCHEDULE = ROOT / "examples" / "my_schedule.py"
PADDED = """
import planner

class Encoding(planner.{base}):
    AIDS = ("prune",)

    def __init__(self, *level, k=0, twice=False, name="x", **others):
        super().__init__(*level, **others)
        self.copies = k * (1 + twice) + len(name) - 1

    def families(self):
        return [*super().families(), lambda: [[1, -1]] * self.copies]
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.py").write_text(PADDED.format(base="PlacementEncoding"))
    Path("flow.py").write_text(PADDED.format(base="FlowEncoding"))


@pytest.mark.parametrize(
    ("method", "turns"),  # sat-flow builds a formula for each horizon
    [("sat-unrolled:encoding=k.py", 8), ("sat-flow:encoding=flow.py", 6 + 7 + 8)],
)
@pytest.mark.parametrize(
    ("keywords", "copies"),
    [("encoding.k=3", 3), ("encoding.twice=on,encoding.k=2", 4), ("encoding.name=007", 2)],
)
def test_an_encoding_gets_its_keywords(method, turns, keywords, copies):
    plain, padded = (
        solve(EASY, each).counts["clauses"] for each in (method, f"{method},{keywords}")
    )
    assert padded - plain == copies * turns


def test_an_encoding_with_keywords_keeps_its_aids():
    method = with_options("sat-probing:encoding=k.py,encoding.k=3")
    assert method.arguments()["encoding"].AIDS == ("prune",)
    assert solve(EASY, method).turns == EASY_TURNS


def first_horizon(method):
    return solve(EASY, method).attempts[0].horizon


def test_a_schedule_gets_its_keywords():
    assert first_horizon(f"sat-unrolled:schedule={SCHEDULE}") == 5
    assert first_horizon(f"sat-unrolled:schedule={SCHEDULE},schedule.stride=7") == 7


def test_a_schedule_can_be_a_function():
    def leap(lower, upper, by=2):
        return lower + by

    assert first_horizon(with_options("sat-unrolled", schedule=leap)) == 2
    assert first_horizon(with_options("sat-unrolled", schedule=partial(leap, by=3))) == 3
    method = with_options("sat-unrolled", schedule=leap, **{"schedule.by": 4})
    assert (first_horizon(method), method.label) == (4, "sat-unrolled:schedule=leap,schedule.by=4")


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("sat-unrolled:encoding=k.py,encoding.j=3", "its parameters are k, twice, name$"),
        ("sat-unrolled:encoding=k.py,encoding.relaxed=on", "no parameter 'relaxed'"),
        ("sat-unrolled:encoding=k.py,encoding.k=many", "k is a number, not 'many'"),
        ("sat-unrolled:encoding=k.py,encoding.twice=2", "twice is on or off"),
        ("sat-unrolled:encoding=k.py,encoding.k=1,encoding.k=2", "given twice"),
        ("sat-unrolled:encoding.k=3", "needs your own encoding"),
        ("sat-unrolled:encoding=cells,encoding.reach=3", "needs your own encoding"),
        ("sat-unrolled:schedule=doubling,schedule.stride=3", "needs your own schedule"),
        ("sat-unrolled:solver.k=3", "no option 'solver.k'"),
        ("search:encoding.k=3", "no option 'encoding.k'"),
    ],
)
def test_a_keyword_that_nothing_takes_is_refused(method, words):
    with pytest.raises(InputError, match=words):
        with_options(method)


@pytest.mark.parametrize("call", ["note", "count"])
def test_a_counter_that_is_no_number_is_refused_at_the_call(call):
    result = solve(EASY, str(method_file(Path(), f"progress.{call}(phase='greedy')")))
    assert (result.stopped, result.counts) == ("crash", {})
    assert "the counter phase takes a number, not 'greedy'" in result.error
    assert 'method.py", line 5' in result.traceback


def test_a_result_prints_in_a_line():
    solved, stopped = planner.solve(MEDIUM), planner.solve(MEDIUM, "bfs:max_positions=50")
    assert repr(solved) == f"<Result optimal: turns=22, method='sat', seconds={solved.seconds}>"
    assert f"unknown: lower_bound={stopped.lower_bound}, stopped='positions'" in str(stopped)
