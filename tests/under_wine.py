"""Every command in Windows' Python. Only `.ci/windows`, which sets that up, runs these tests."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from planner import format_level, generate
from planner.cli.commands import COMMANDS
from tests.running.test_without_fork import STORED, USES
from tests.support import COMMAND as LINUX_COMMAND
from tests.support import CROWDED, EASY, HARD, ROOT, method_file, wait_for
from tests.web.serving import post

PYTHON = os.environ["WINDOWS_PYTHON"]
COMMAND = ["wine", PYTHON, "-m", "planner"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command):
    ended = subprocess.run(
        list(map(str, command)), input="", capture_output=True, encoding="utf-8", timeout=200
    )
    assert "Traceback" not in ended.stderr, ended.stderr
    return ended


def cli(*arguments):
    return run(*COMMAND, *arguments)


def windows_script(text):
    """For redirections that only a Windows process can make. `command` starts ours."""
    head = "import subprocess, sys; command = [sys.executable, '-m', 'planner']"
    return run("wine", PYTHON, "-c", f"{head}; {text}")


def has_library(name):
    script = f"from ctypes import windll; sys.exit(not windll.kernel32.LoadLibraryW({name!r}))"
    return windows_script(script).returncode == 0


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "play"])
def test_a_command(tmp_path, command):
    (tmp_path / "unsat.txt").write_text("UNSAT")
    shutil.copytree(STORED / "study", tmp_path / "study")
    arguments, words = USES[command]
    ended = cli(command, *[PYTHON if each == LINUX_COMMAND[0] else each for each in arguments])
    assert ended.returncode == (command == "decode"), ended.stdout + ended.stderr
    assert words in ended.stdout + ended.stderr


def test_play():
    with subprocess.Popen([*COMMAND, "play", "--no-browser"], text=True, **PIPES) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            key = post(address, "solves", post(address, "open", EASY.read_bytes())[1])[1]["key"]
            assert (
                len(
                    wait_for(lambda: post(address, f"solves/{key}/wait", {})[1].get("best"))[
                        "moves"
                    ]
                )
                == 8
            )
        finally:
            server.kill()


@pytest.mark.parametrize("method", ["sat-probing", "sat-unrolled", "search", "bfs", "bdd", "asp"])
def test_a_method(method):
    if method == "bdd" and not has_library("bcryptprimitives"):
        pytest.skip("OxiDD needs Windows' bcryptprimitives.dll, which this Wine lacks")
    ended = cli("solve", EASY, "--json", "--method", method)
    assert ended.returncode == 0, ended.stderr
    assert json.loads(ended.stdout)["turns"] == 8


@pytest.mark.parametrize("method", ["sat", "beam", "sat-parallel"])
def test_a_plan_on_a_dense_board_survives_a_limit(method):
    (made,) = generate(source="dense", side=10, fill=55, count=1)
    Path("dense.json").write_text(format_level(made.level))
    ended = cli("solve", "dense.json", "--json", "--method", method, "--timeout", 6)
    result = json.loads(ended.stdout)
    assert (ended.returncode, result["stopped"]) == (3, "timeout")
    assert 0 < result["lower_bound"] < result["upper_bound"]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_stream_that_goes_to_nul(stream):
    arguments = ["solve", str(HARD), "--method", "sat-probing", "--max-turns", "30"]
    call = f"subprocess.call(command + {arguments}, {stream}=open('NUL', 'w'))"
    assert windows_script(f"sys.exit({call})").returncode == 1


def test_a_reader_that_has_gone():
    arguments = ["export", str(HARD), "--format", "dimacs", "--horizon", "50"]
    start = f"child = subprocess.Popen(command + {arguments}, stdout=subprocess.PIPE)"
    ended = windows_script(f"{start}; child.stdout.close(); sys.exit(child.wait())")
    assert (ended.returncode, ended.stderr) == (141, "")


def test_arrows_go_through_a_pipe_and_load_again(tmp_path):
    hint = cli("hint", EASY, "--view", "tray").stdout
    assert set(hint) & set("↖↗↘↙")
    (tmp_path / "plan.txt").write_text(cli("solve", EASY, "--steps", "--view", "tray").stdout)
    assert "optimal" in cli("check", EASY, "plan.txt").stdout


def test_the_solver_that_unrolls_pauses_on_time():
    script = (
        "import itertools as it, planner, planner.methods.sat.backends.table as backends; "
        "from planner.methods.sat.backends.pysat_core import PySatCore; "
        "solver = PySatCore(backends.PAUSING_DEFAULT, planner.Progress()); "
        "pigeons = [range(9 * n + 1, 9 * n + 10) for n in range(10)]; solver.add(pigeons); "
        "solver.add([-a, -b] for hole in zip(*pigeons) for a, b in it.combinations(hole, 2)); "
        "print(solver.solve_within(100), solver.effort()['conflicts'] < 200)"
    )
    assert windows_script(script).stdout.split() == ["None", "True"]
    assert json.loads(cli("solve", CROWDED, "--json").stdout)["turns"] == 31


@pytest.mark.parametrize(
    ("work", "flags", "stopped"),
    [
        ("pass", ["--timeout", 5], "timeout"),
        ("heap = b'x' * (300 << 20)", ["--memory", 200], "memory"),
    ],
)
def test_a_limit_keeps_the_bound(tmp_path, work, flags, stopped):
    method = method_file(tmp_path, f"progress.rule_out(4)\n{work}\ntime.sleep(99)")
    result = json.loads(cli("solve", EASY, "--json", "--method", method.name, *flags).stdout)
    assert (result["stopped"], result["lower_bound"]) == (stopped, 5)


@pytest.mark.parametrize("kind", ["layers", "lrat"])
def test_a_bundle_is_written_resumed_and_checked_on_both_systems(tmp_path, kind):
    (tmp_path / "levels").mkdir()
    for name in ("1.txt", "é.txt"):
        shutil.copy(EASY, tmp_path / "levels" / name)
        assert cli("prove", "levels", "--out", "b", "--kind", kind).stdout.startswith("1 new")
    for checker in (
        [*COMMAND, "verify"],
        ["wine", PYTHON, "b/check.py"],
        [*LINUX_COMMAND, "verify"],
    ):
        assert subprocess.run([*checker, "b"], **PIPES).returncode == 0
    assert not [*tmp_path.rglob("*.bak"), *tmp_path.rglob(".unfinished*")]


def test_a_certificate_from_linux_is_finished(tmp_path):
    shutil.copytree(ROOT / "tests/stored/cubes-v1", tmp_path / "c")
    shutil.copy(tmp_path / "c/level.json", tmp_path)
    proved = cli("prove", "level.json", "--out", "c", "--kind=lrat", "--encoding=pruned", "-v")
    assert "horizon 3 refuted" in proved.stderr
    assert "4 turns and no fewer" in run(*LINUX_COMMAND, "verify", "c").stdout


def test_only_a_file_that_is_not_ours_gets_a_backup(tmp_path):
    (tmp_path / "a.svg").write_text("mine")
    for level in (EASY, HARD):
        assert cli("show", level, "--svg", "a.svg").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.svg", "a.svg.bak"]
