import shutil
import subprocess
from pathlib import Path

import pytest

from planner import InputError, solve
from tests.support import EASY, EASY_TURNS, MEDIUM, MEDIUM_TURNS, need


def test_the_real_cadical_as_a_program():
    cadical = need(shutil.which("cadical"), "cadical")
    result = solve(EASY, "sat-unrolled", solver=cadical)
    assert (result.turns, result.counts["conflicts"] > 0) == (EASY_TURNS, True)
    assert result.versions == {cadical: subprocess.getoutput(f"{cadical} --version")}


def test_the_real_cadical_as_a_library(tmp_path):
    compiler = need(shutil.which("g++"), "g++")
    archive = subprocess.getoutput(f"{compiler} -print-file-name=libcadical.a")
    need(Path(archive).is_file(), "libcadical-dev")
    whole = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
    subprocess.run(
        [compiler, "-shared", *whole, "-o", library := tmp_path / "libcadical.so"], check=True
    )
    result = solve(MEDIUM, "sat-unrolled", solver=str(library))
    assert (result.turns, "cadical" in result.versions[str(library)]) == (MEDIUM_TURNS, True)


@pytest.mark.parametrize(
    ("script", "stopped", "cause"),
    [
        ("kill -SEGV $$", "crash", "crashed (Segmentation fault)"),
        ("echo oh no >&2; exit 3", "crash", "crashed (exit code 3): oh no"),
        ("echo hello", "crash", "garbled"),
        ("exit 20", "crash", "garbled"),
        ("echo s UNSATISFIABLE; exit 10", "crash", "garbled"),
        ("echo s SATISFIABLE; echo v 1 2 3 0; exit 10", "crash", "fails the formula"),
        ("echo c UNKNOWN", "the solver gave up", ""),
    ],
)
def test_a_solver_that_misbehaves(tmp_path, script, stopped, cause):
    (solver := tmp_path / "solver").write_text(f"#!/bin/sh\n{script}\n")
    solver.chmod(0o755)
    result = solve(EASY, "sat-unrolled", solver=str(solver))
    assert (result.status, result.stopped, result.lower_bound) == ("unknown", stopped, 0)
    assert cause in (result.error or "")


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("sat-unrolled:solver=./none", "no program"),
        ("sat-unrolled:solver=./none.so", "no IPASIR library"),
        ("sat:solver=./none", "only with sat-unrolled"),
    ],
)
def test_what_is_no_solver(method, cause):
    with pytest.raises(InputError, match=cause):
        solve(EASY, method)
