"""Every command, with what Windows lacks hidden from our code."""

import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec

import psutil
import pytest

from planner.cli.commands import COMMANDS
from tests.support import (
    COMMAND,
    EASY,
    ROOT,
    cli,
    is_gone,
    json_lines,
    method_file,
    need,
    start,
    wait_for,
)
from tests.web.serving import post, serving

HIDDEN = {"PYTHONPATH": str(ROOT / "tests" / "running" / "without_fork")}
STORED = ROOT / "tests" / "stored" / "v1"
USES = {
    "solve": ([EASY, "--cross-check", "--html", "a.html"], "LEFT"),
    "hint": ([EASY], "8 turns left"),
    "check": ([STORED / "layers/level.json", STORED / "layers/plan.txt"], "optimal"),
    "show": ([EASY], "the exit"),
    "convert": ([EASY, "--to", "json"], "molecules"),
    "prove": ([EASY, "--out", "c", "--kind", "drat"], "8 turns"),
    "verify": ([STORED / "layers", STORED / "drat"], "verified"),
    "export": ([EASY, "--format", "dimacs", "--horizon", 1], "p cnf"),
    "decode": ([EASY, "unsat.txt"], "no plan fits"),
    "bot": (["--export", "-"], "def main"),
    "referee": ([EASY, "--turn-timeout", 9, "--memory", 999, "--", *COMMAND, "bot"], "won in 8"),
    "methods": ([], "sat-unrolled"),
    "compare": ([EASY, "--method", "sat", "--method", "bfs", "--out", "s"], "1/1"),
    "report": (["study"], "1/1"),
    "generate": (["--out", "g", "--count", 1, "--molecules", 3, "--turns", "5-9"], "turns"),
    "audit": (["compact", "--levels", 3], "legal moves"),
    "census": (["--enzymes", 0, "--out", "n"], "3,808"),
    "examples": ([], "1-easy.txt"),
    "graph": ([EASY], "positions"),
}


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "play"])
def test_a_command(tmp_path, command):
    need(command != "census" or find_spec("numba"), "the census extra")
    (tmp_path / "unsat.txt").write_text("UNSAT")
    shutil.copytree(STORED / "study", tmp_path / "study")
    arguments, words = USES[command]
    run = cli(command, *arguments, env=HIDDEN, cwd=tmp_path)
    assert run.returncode == (command == "decode"), run.stderr
    assert words in run.stdout + run.stderr


def test_play():
    with serving(env=os.environ | HIDDEN) as (address, _):
        key = post(address, "solves", post(address, "open", EASY.read_bytes())[1])[1]["key"]
        assert (
            len(wait_for(lambda: post(address, f"solves/{key}/wait", {})[1].get("best"))["moves"])
            == 8
        )


def test_a_study_pins_a_users_files_and_runs_from_their_copies(tmp_path):
    (tmp_path / "n.txt").write_text("7")
    method_file(tmp_path, "progress.note(n=int(open('n.txt').read()))\nreturn Answer('unknown')")
    cli("compare", EASY, "--method=method.py", "--out=a", env=HIDDEN, cwd=tmp_path)
    (tmp_path / "n.txt").unlink()
    run = cli("compare", "--like=a", "--out=b", "--trust", env=HIDDEN, cwd=tmp_path)
    assert (run.returncode, "no counter differs" in run.stdout) == (0, True)


def test_a_registered_function_reaches_a_fresh_interpreter():
    script = (
        "import planner, sys\n"
        "def mine(level, progress):\n"
        "    progress.count(forked=int('FORKED' in vars(sys)))\n"
        "    return planner.Answer(planner.Status.UNKNOWN)\n"
        "sys.FORKED = True\n"
        "planner.register_method('mine', mine)\n"
        f"print(planner.solve({str(EASY)!r}, 'mine').counts)"
    )
    for env, forked in (({}, 1), (HIDDEN, 0)):
        output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | env)
        assert output.decode().strip() == str({"forked": forked})


@pytest.mark.parametrize(
    ("work", "flags", "stopped"),
    [
        ("pass", ["--timeout", 1], "timeout"),
        ("heap = b'x' * (300 << 20)", ["--memory", 200], "memory"),
    ],
)
def test_a_limit_keeps_the_bound(tmp_path, work, flags, stopped):
    method = method_file(tmp_path, f"progress.rule_out(4)\n{work}\ntime.sleep(99)")
    (result,) = json_lines(
        cli("solve", EASY, "--json", "--method", method, *flags, env=HIDDEN).stdout
    )
    assert (result["stopped"], result["lower_bound"]) == (stopped, 5)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_process_behind(tmp_path, stop):
    method = method_file(tmp_path, "subprocess.Popen(['sleep', '99'])\n9 ** 9 ** 9")
    with start("solve", EASY, "--method", method, env=os.environ | HIDDEN) as process:
        parent = psutil.Process(process.pid)
        wait_for(lambda: "sleep" in [child.name() for child in parent.children(recursive=True)])
        family = parent.children(recursive=True)
        process.send_signal(stop)
        assert wait_for(lambda: all(is_gone(member.pid) for member in family), 20)
