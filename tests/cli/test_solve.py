import os
import pty
import signal
import subprocess
import time

import psutil
import pytest

from planner import Status, format_level, graph, load_level, solve
from planner.formats.plans import parse_plan
from planner.puzzle.rules import require_win
from planner.puzzle.slides import slides_of
from planner.solving.slides import with_few_slides
from tests.support import (
    COMMAND,
    EASY,
    EASY_TURNS,
    HARD,
    HARD_TURNS,
    MEDIUM,
    MEDIUM_TURNS,
    UNSOLVABLE,
    cli,
    is_gone,
    json_lines,
    method_file,
    on_a_terminal,
    sketch,
    start,
    wait_for,
)


def test_a_plan_alone_goes_to_stdout():
    run = cli("solve", "-", stdin=EASY.read_text())
    assert (run.returncode, run.stderr, len(run.stdout.splitlines())) == (0, "", EASY_TURNS)
    require_win(load_level(EASY), parse_plan(run.stdout))


def test_several_levels_come_in_order_with_the_highest_exit_code(tmp_path):
    run = cli("solve", HARD, "--json", UNSOLVABLE, EASY, "--max-turns", 20, "--cross-check")
    assert run.returncode == 1
    assert [
        (r["level"], r["status"], r["turns"], r["cross_check"]) for r in json_lines(run.stdout)
    ] == [
        (str(HARD), "exceeds_max_turns", None, "agreed"),
        (str(UNSOLVABLE), "unsolvable", None, "agreed"),
        (str(EASY), "optimal", EASY_TURNS, "agreed"),
    ]
    run = cli("solve", tmp_path / "missing", MEDIUM, "--json")
    assert (run.returncode, json_lines(run.stdout)[0]["turns"]) == (2, MEDIUM_TURNS)
    assert run.stderr.count("\n") == 1
    assert "missing: cannot read it" in run.stderr


def test_a_wrong_method_fails_the_cross_check(tmp_path):
    liar = method_file(tmp_path, "print('noise')\nreturn Answer(Status.UNSOLVABLE)")
    run = cli("solve", EASY, "--method", liar, "--cross-check", "--json")
    assert (run.returncode, json_lines(run.stdout)[0]["cross_check"]) == (4, "disagreed")


def test_a_cross_check_against_no_answer_did_not_finish():
    assert solve(load_level(HARD), "bfs:max_positions=9", cross_check=True).cross_check == (
        "did not finish"
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return Answer.optimal([Move(0, Direction.LEFT)])", "fails on replay"),
        (
            "plan = solve(level).plan\nprogress.rule_out(8)\nreturn Answer.optimal(plan)",
            "ruled out",
        ),
        ("return None", "did not return an Answer"),
        ("return 1 / 0", 'method.py", line 5, in run'),
        ("os.kill(os.getpid(), 9)", "the process died"),
    ],
)
def test_a_faulty_method_shows_no_plan(tmp_path, body, cause):
    run = cli("solve", EASY, "--method", method_file(tmp_path, body), traceback="1 / 0" in body)
    assert (run.returncode, run.stdout) == (4, "")
    assert cause in run.stderr


def test_a_timeout_stops_a_solver_that_cannot_be_interrupted():
    result = solve(load_level(UNSOLVABLE).limited_to(None), "sat-unrolled", timeout=1.5)
    assert (result.status, result.stopped) == (Status.UNKNOWN, "timeout")
    assert result.lower_bound > 0
    assert not psutil.Process().children()


def test_the_memory_limit_keeps_the_bound(tmp_path):
    hog = method_file(tmp_path, "progress.rule_out(4)\nheap = b'x' * (300 << 20)\ntime.sleep(99)")
    run = cli("solve", EASY, "--method", hog, "--memory", "200M", "--json")
    (result,) = json_lines(run.stdout)
    assert (run.returncode, result["stopped"], result["lower_bound"]) == (3, "memory", 5)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_process_behind(tmp_path, stop):
    body = "progress.rule_out(6)\nsubprocess.run(['sleep', '99'])"
    with start("solve", EASY, "--json", "--method", method_file(tmp_path, body)) as process:
        parent = psutil.Process(process.pid)
        wait_for(lambda: "sleep" in [child.name() for child in parent.children(recursive=True)])
        family = parent.children(recursive=True)
        process.send_signal(stop)
        output, _ = process.communicate(timeout=30)
    wait_for(lambda: all(is_gone(member.pid) for member in family), 20)
    if stop != signal.SIGKILL:
        assert (process.returncode, json_lines(output)[0]["lower_bound"]) == (130, 7)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_repeated_signal_keeps_the_bound(tmp_path, stop):
    ready = tmp_path / "ready"
    body = f"progress.rule_out(6)\nopen({str(ready)!r}, 'w').close()\ntime.sleep(99)"
    with start("solve", EASY, "--method", method_file(tmp_path, body)) as process:
        wait_for(ready.exists)
        for _ in range(20):
            process.send_signal(stop)
            time.sleep(0.0005)
        _, remarks = process.communicate(timeout=30)
    assert "at least 7 turns" in remarks


@pytest.mark.parametrize("ending", ["time.sleep(99)", "return Answer(Status.UNKNOWN)"])
@pytest.mark.parametrize("forks", [1, 2])
def test_a_detached_child_is_killed_too(tmp_path, forks, ending):
    pid_file = tmp_path / "pid"
    body = f"""if not os.fork():
    os.setsid()
    if {forks} == 2 and os.fork():
        os._exit(0)
    os.closerange(0, 99)
    with open({str(pid_file)!r}, "w") as file:
        file.write(str(os.getpid()))
    time.sleep(99)
    os._exit(0)
time.sleep(0.5)
{ending}"""
    assert (
        cli("solve", EASY, "--method", method_file(tmp_path, body), "--timeout", 2).returncode == 3
    )
    assert wait_for(lambda: is_gone(int(pid_file.read_text())), 10)


def test_a_terminal_gets_progress_and_a_summary(tmp_path):
    body = "progress.rule_out(3)\ntime.sleep(0.6)\nreturn Answer.optimal(solve(level).plan)"
    code, shown = on_a_terminal("solve", HARD, "--method", method_file(tmp_path, body))
    assert code == 0
    assert b"horizon 3 ruled out" in shown
    assert f"optimal, {HARD_TURNS} turns".encode() in shown


@pytest.mark.parametrize(
    "flags", [["--timeout", "nan"], ["--memory", "lots"], ["--max-turns", "-1"], ["--solver", "x"]]
)
def test_bad_usage(flags):
    run = cli("solve", EASY, *flags)
    assert (run.returncode, run.stdout) == (2, "")


def test_a_terminal_gets_the_same_plan_in_slides():
    screen, terminal = pty.openpty()
    subprocess.run([*COMMAND, "solve", MEDIUM, "--view", "tray"], stdout=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    for descriptor in (screen, terminal):
        os.close(descriptor)
    piped = cli("solve", MEDIUM, "--view", "tray").stdout
    assert (
        parse_plan(shown) == parse_plan(piped) == parse_plan(cli("solve", MEDIUM, "--json").stdout)
    )
    assert "up-left" in shown and "LEFT" in piped
    assert shown.count("\n") == len(slides_of(parse_plan(piped))) < MEDIUM_TURNS


def test_few_slides_are_preferred():
    level = sketch("E.1.0", " .1..", " ...2")
    zigzag = parse_plan("1 DOWN, 0 LEFT, 0 LEFT, 0 LEFT, 0 LEFT")
    assert with_few_slides(level, zigzag) == zigzag
    assert with_few_slides(level, (zigzag[1], zigzag[0], *zigzag[2:])) == zigzag


@pytest.mark.parametrize(
    "level", [sketch("E...", "  .0"), sketch("E01", ".10"), sketch("E.11.0", " .22..", "  ....")]
)
def test_all_shortest_plans(level):
    count, text = graph(level)["optimal_plans"], format_level(level)
    for most, complete in ((count + 1, True), (count, True), (count - 1, False)):
        (result,) = json_lines(cli("solve", "-", "--json", "--all", most, stdin=text).stdout)
        assert (len(set(map(tuple, result["plans"]))), result["all_plans"]) == (
            min(most, count),
            complete,
        )
        assert {len(plan) for plan in result["plans"]} == {result["turns"]}
    assert cli("solve", "-", "--all", count, stdin=text).stdout.endswith("those are all\n")
