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


@pytest.mark.parametrize("written", ["{} --plain -x=1,2", "'{}' --plain -x=1,2"])
def test_a_program_gets_its_flags(tmp_path, written):
    cadical = need(shutil.which("cadical"), "cadical")
    solver = tmp_path / ("my solver" if "'" in written else "solver")
    solver.write_text(f'#!/bin/sh\necho "$1 $2" > {tmp_path}/flags\nexec {cadical} "$1" $3\n')
    solver.chmod(0o755)
    assert solve(EASY, f'sat-unrolled:solver="{written.format(solver)}",seed=1').turns == EASY_TURNS
    assert (tmp_path / "flags").read_text() == "--plain -x=1,2\n"


def test_a_path_with_a_space_needs_no_quotes_and_a_program_on_the_path_no_folder(tmp_path):
    solver = shutil.copy(need(shutil.which("cadical"), "cadical"), tmp_path / "my solver")
    for written in (str(solver), "cadical --unsat"):
        assert solve(EASY, "sat-unrolled", solver=written).turns == EASY_TURNS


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
        ("sat-unrolled:solver=./none.so --plain", "takes no flags"),
        ("sat-unrolled:solver=./none 'open", "not closed"),
        ("sat:solver=./none", "only with sat-unrolled"),
    ],
)
def test_what_is_no_solver(method, cause):
    with pytest.raises(InputError, match=cause):
        solve(EASY, method)
