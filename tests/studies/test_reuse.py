"""A stored run stands for a wanted one only if the same code ran on the same level."""

import os
import shutil
from functools import partial
from pathlib import Path

import pysat
import pytest

import planner
from tests.studies.test_compare import pairs, stored
from tests.support import EASY, MEDIUM, ROOT, Listener, cli, csv_rows, method_file, need

GIVE_UP = "return Answer(Status.UNKNOWN)"


@pytest.fixture
def remarks():
    return []


@pytest.fixture
def new_runs(tmp_path, quick, remarks):
    """Compares in one folder, and says how many runs that took."""
    out = tmp_path / "out"

    def count(method="search", levels=EASY, **settings):
        before = stored(out)
        remarks.clear()
        planner.compare(levels, method, out, watcher=Listener(remarks), **settings)
        return stored(out) - before

    return count


def test_what_differs_is_run(tmp_path, new_runs, remarks):
    assert [new_runs(), new_runs(), new_runs(repeat=3)] == [1, 0, 2]
    assert [new_runs(max_turns=9), new_runs(seed=1), new_runs("search:bound=0")] == [1, 1, 1]
    level = shutil.copy(EASY, tmp_path / "level.txt")
    assert new_runs(levels=level, seed=2) == 1
    shutil.copy(MEDIUM, level)
    assert new_runs(levels=level, seed=2) == 1
    assert remarks[0] == "search: repeating 1 stored run, since the level or the seed has changed"


def test_a_level_counts_by_its_content(tmp_path, new_runs, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levels").mkdir()
    shutil.copy(EASY, "levels/1.txt")
    assert new_runs(levels="levels") == 1
    assert new_runs(levels=tmp_path / "levels") == 0
    Path("other.json").write_text(planner.format_level(planner.load_level(EASY)))
    assert new_runs(levels="other.json") == 0
    assert pairs(tmp_path / "out") == [("other.json", "search")]
    assert [run["level"] for run in planner.report("out")] == ["other.json"]


def test_one_run_does_not_stand_for_two_copies_of_a_level(tmp_path, new_runs):
    levels = [shutil.copy(EASY, tmp_path / name) for name in ("a.txt", "b.txt")]
    assert [new_runs(levels=levels[0]), new_runs(levels=levels)] == [1, 1]
    assert len(pairs(tmp_path / "out")) == 2


def test_an_answer_holds_under_any_limit_that_it_fits(tmp_path, new_runs):
    assert new_runs(cpu_limit=30) == 1
    for limits in ({}, {"timeout": 20}, {"cpu_limit": 600}, {"memory_mib": 999}):
        assert new_runs(**limits) == 0
    nap = str(method_file(tmp_path, f"time.sleep(0.5)\n{GIVE_UP}"))
    assert [new_runs(nap), new_runs(nap, timeout=0.2)] == [1, 1]
    assert csv_rows(tmp_path / "out/results.csv")[0]["stopped"] == "timeout"


def test_a_run_that_a_limit_stopped_holds_only_under_that_limit(tmp_path, new_runs, remarks):
    nap = str(method_file(tmp_path, "time.sleep(99)"))
    assert [new_runs(nap, timeout=0.2), new_runs(nap, timeout=0.2)] == [1, 0]
    assert new_runs(nap, timeout=0.3) == 1
    assert "the limits have changed" in remarks[0]


def test_a_crash_is_tried_again(tmp_path, new_runs, remarks):
    mended = tmp_path / "mended"
    flaky = str(method_file(tmp_path, f"open({str(mended)!r}).close()\n{GIVE_UP}"))
    assert [new_runs(flaky), new_runs(flaky)] == [1, 1]
    assert "the method crashed" in remarks[0]
    mended.touch()
    assert [new_runs(flaky), new_runs(flaky)] == [1, 0]


def test_a_users_method_counts_by_its_content(tmp_path, new_runs, remarks):
    (tmp_path / "helper.py").write_text("WIDTH = 1")
    mine = str(method_file(tmp_path, f"import helper\n{GIVE_UP}"))
    assert [new_runs(mine), new_runs(mine), new_runs(os.path.relpath(mine))] == [1, 0, 0]
    (tmp_path / "helper.py").write_text("WIDTH = 2")
    assert new_runs(mine) == 1
    assert "the code has changed" in remarks[0]


def test_a_function_counts_with_the_values_that_are_bound_to_it(new_runs, monkeypatch):
    def run(width, level, progress):
        return planner.Answer(planner.Status.UNKNOWN)

    monkeypatch.setattr("planner.solving.table._registered", {})

    def runs_with(width):
        planner.register_method("mine", partial(run, width))
        return new_runs("mine")

    assert [runs_with(1), runs_with(1), runs_with(2)] == [1, 0, 1]


def test_an_outside_solver_counts_by_its_content(tmp_path, new_runs):
    solver = tmp_path / "solver"
    solver.write_text(f'#!/bin/sh\nexec {need(shutil.which("cadical"), "cadical")} "$@"\n')
    solver.chmod(0o755)
    method = f"sat-unrolled:solver={solver}"
    assert [new_runs(method), new_runs(method)] == [1, 0]
    solver.write_text(solver.read_text() + "# built again\n")
    assert new_runs(method) == 1


def test_our_own_source_and_python_sat_count_by_their_content(tmp_path):
    """In copies of both, whose version strings stay as they are."""
    site = tmp_path / "site"
    for source, name in (
        (ROOT / "planner", "planner"),
        (ROOT / "encodings", "encodings"),
        (Path(pysat.__file__).parent, "pysat"),
    ):
        shutil.copytree(source, site / name)

    def repeated_after_editing(name):
        with (site / name).open("a") as file:
            file.write("# edited\n")
        methods = ["--method=sat-unrolled", "--method=bfs"]
        run = cli("compare", EASY, *methods, "--out", tmp_path / "out", cwd=site)
        assert run.returncode == 0
        return [line.partition(":")[0] for line in run.stderr.splitlines() if "repeating" in line]

    assert repeated_after_editing("planner/cli/show.py") == []
    assert repeated_after_editing("planner/methods/explicit/bfs.py") == ["bfs"]
    assert repeated_after_editing("pysat/solvers.py") == ["sat-unrolled"]
    assert "sat-unrolled" in repeated_after_editing("encodings/placements.py")
    assert repeated_after_editing("planner/views/page.py") == []
