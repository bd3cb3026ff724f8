"""A study measures the method, not the machine, and records what ran."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import psutil
import pytest

import planner
from planner.running.local import LocalPool
from planner.running.meter import Meter
from planner.running.process_tree import MeterReading, read_tree
from planner.running.tasks import Limits, Prepared, Task, Watcher
from tests.support import EASY, csv_rows, json_lines, method_file, start, wait_for

TABLE = "table = b'x' * (150 << 20)"


def burning(seconds):
    """The source of a program that uses so much CPU time."""
    return f"import time\nwhile time.process_time() < {seconds}: pass"


def outside(seconds):
    return f"subprocess.run([{sys.executable!r}, '-c', {burning(seconds)!r}])"


def runs_in(folder):
    return json_lines((folder / "runs.jsonl").read_text())


def test_the_cpu_limit_counts_an_outside_solver_and_no_sleep(tmp_path):
    endless = method_file(tmp_path, outside(99), "endless.py")
    brief = method_file(tmp_path, f"{outside(0.3)}\nreturn Answer(Status.UNSOLVABLE)", "brief.py")
    asleep = method_file(tmp_path, "time.sleep(1.5)\nreturn Answer(Status.UNSOLVABLE)", "nap.py")
    methods = map(str, [endless, brief, asleep])
    endless, brief, asleep = planner.compare(EASY, methods, tmp_path / "out", cpu_limit=1)
    assert (endless["stopped"], endless["cpu_limit"]) == ("timeout", 1)
    assert 1 <= endless["cpu_seconds"] < 9
    assert (brief["stopped"], brief["cpu_seconds"] >= 0.3) == (None, True)
    assert (asleep["stopped"], asleep["seconds"] >= 1.5) == (None, True)
    assert asleep["cpu_seconds"] < 0.5


def test_a_bound_is_dated_with_the_time_of_a_program_that_still_runs(tmp_path):
    program = burning(0.8) + "\nprint(flush=True)\ntime.sleep(99)"
    body = (
        f"solver = subprocess.Popen([{sys.executable!r}, '-c', {program!r}], stdout=-1)\n"
        "solver.stdout.readline()\ntime.sleep(1)\nprogress.rule_out(2)\n"
        "return Answer(Status.UNKNOWN)"
    )
    (run,) = planner.compare(EASY, str(method_file(tmp_path, body)), tmp_path / "out")
    ((_, cpu_seconds, lower, upper),) = run["bounds"]
    assert (lower, upper) == (3, None)
    assert 0.7 < cpu_seconds <= run["cpu_seconds"] + 0.001


def test_the_default_limit_is_one_of_cpu_time(tmp_path):
    (run,) = planner.compare(EASY, "search", tmp_path)
    assert (run["cpu_limit"], run["timeout"]) == (60, 180)


@pytest.mark.parametrize("paused", ["the run", "the command"])
def test_a_suspended_run_is_flagged_and_counts(tmp_path, paused):
    pid_file, go, out = tmp_path / "pid", tmp_path / "go", tmp_path / "out"
    body = (
        f"open({str(pid_file)!r}, 'w').write(str(os.getpid()))\n"
        f"while not os.path.exists({str(go)!r}): time.sleep(0.01)\n"
        "return Answer(Status.UNKNOWN)"
    )
    with start("compare", EASY, "--method", method_file(tmp_path, body), "--out", out) as study:
        pid = int(wait_for(lambda: pid_file.exists() and pid_file.read_text()))
        victim = pid if paused == "the run" else study.pid
        os.kill(victim, signal.SIGSTOP)
        wait_for(lambda: psutil.Process(victim).status() == psutil.STATUS_STOPPED)
        time.sleep(1.5)
        go.touch()
        os.kill(victim, signal.SIGCONT)
        assert "once more" not in study.communicate()[1]
    assert "1 run got starved or suspended" in (out / "report.html").read_text()
    assert [run["disturbed"] for run in runs_in(out)] == ["suspended"]


def test_a_run_has_its_own_seconds_however_late_its_messages_are_read(tmp_path):
    go, done = tmp_path / "go", tmp_path / "done"

    @contextmanager
    def preparation(_):
        wait_for(go.exists)
        yield lambda _: time.sleep(0.2)
        done.touch()

    task = Task("nap", Prepared(preparation))
    with closing(LocalPool(Limits(), 1, Watcher(), inherited=[task])) as pool:
        pool.add(0, task)
        assert not list(pool.ended(within=0))
        go.touch()
        wait_for(done.exists)
        time.sleep(0.7)
        ((_, outcome),) = wait_for(lambda: list(pool.ended(within=1)))
    assert 0.2 <= outcome.seconds < 0.9


def test_a_run_that_the_wall_limit_cuts_short_is_repeated_and_then_counts(tmp_path):
    attempts, out = tmp_path / "attempts", tmp_path / "out"
    body = f"open({str(attempts)!r}, 'a').write('x')\nos.kill(os.getpid(), {signal.SIGSTOP:d})"
    methods = {"frozen": str(method_file(tmp_path, body)), "search": "search"}
    planner.compare(EASY, methods, out, timeout=1)
    assert attempts.read_text() == "xxx"
    summary = (out / "summary.md").read_text()
    assert "| frozen | 0/1 | 2.000 |" in summary
    assert "1 run timed out before using up the CPU time" in summary
    assert csv_rows(out / "pairs.csv")[0]["first_at_limit"] == "1"


def test_a_disturbed_run_that_has_had_its_cpu_time_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr(Meter, "disturbance", lambda *_: "starved")
    attempts, out = tmp_path / "attempts", tmp_path / "out"
    method = method_file(tmp_path, f"open({str(attempts)!r}, 'a', 1).write('x\\n')\n9 ** 9 ** 9")
    (run,) = planner.compare(EASY, str(method), out, cpu_limit=0.3)
    assert (attempts.read_text(), run["disturbed"], run["stopped"]) == ("x\n", "starved", "timeout")
    assert "| 0/1 | 0.600 |" in (out / "summary.md").read_text()


def test_loading_a_method_is_neither_timed_nor_limited(tmp_path):
    method = method_file(tmp_path, "return Answer(Status.UNSOLVABLE)")
    method.write_text(f"import time\ntime.sleep(1.5)\n{method.read_text()}")
    (run,) = planner.compare(EASY, str(method), tmp_path / "out", timeout=1)
    assert (run["status"], run["seconds"] < 1) == ("unsolvable", True)


def test_a_method_that_works_in_a_second_thread_is_seen_at_work():
    program = (
        "import threading\n"
        "def spin():\n    print(flush=True)\n    while True: pass\n"
        "thread = threading.Thread(target=spin)\nthread.start()\nthread.join()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        wait_for(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        time.sleep(0.2)
        states = read_tree(process.pid).states
        process.kill()
    assert "running" in states


@pytest.mark.parametrize(("in_each_fork", "stopped"), [("pass", "gave up"), (TABLE, "memory")])
def test_a_page_that_forks_share_counts_once(tmp_path, in_each_fork, stopped):
    body = (
        f"{TABLE}\n"
        "for _ in range(3):\n"
        f"    if not os.fork(): {in_each_fork}; time.sleep(99)\n"
        "time.sleep(2)\nreturn Answer(Status.UNKNOWN)"
    )
    assert planner.solve(EASY, str(method_file(tmp_path, body)), memory_mib=400).stopped == stopped


@pytest.mark.parametrize(
    ("state", "share", "seconds", "verdict"),
    [
        ("running", 0.97, 30, None),
        ("running", 0.5, 3, "starved"),
        ("running", 0.5, 0.5, None),
        ("running", 4, 3, None),
        ("sleeping", 0, 3, None),
        ("stopped", 0, 0.7, "suspended"),
    ],
)
def test_only_time_that_a_task_wanted_is_lost(state, share, seconds, verdict):
    meter = Meter(cpu_before=5)
    for tick in range(1, round(10 * seconds) + 1):
        meter.note_reading(tick / 10, MeterReading(5 + share * tick / 10, {}, 0, {state}))
    assert meter.cpu_seconds == pytest.approx(share * seconds)
    assert meter.disturbance(seconds) == verdict


def test_programs_that_have_ended_count_where_the_system_forgets_them():
    meter = Meter(cpu_before=0)
    meter.note_reading(0.5, MeterReading(0.5, {1: 0.1, 2: 0.4}, 0, {"running"}))
    meter.note_reading(1.0, MeterReading(0.6, {1: 0.1, 3: 0.5}, 0, {"running"}))
    assert meter.cpu_seconds == pytest.approx(1.0)
