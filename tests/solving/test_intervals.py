"""An answer is an interval, with a plan."""

import re
import resource
import signal
from functools import partial
from random import Random

import pytest

from planner import (
    InputError,
    Status,
    check,
    compare,
    format_level,
    hint,
    is_won,
    legal_turns,
    solve,
)
from planner.bots.bot import THINKING_SECONDS
from planner.formats.plans import parse_plan
from planner.methods.explicit.grid import Grid
from planner.puzzle.rules import require_win
from planner.solving import confirming
from planner.solving.polish import without_needless_moves
from tests.running.test_measuring import outside
from tests.support import (
    COMMAND,
    EASY,
    UNSOLVABLE,
    cli,
    csv_rows,
    json_lines,
    method_file,
    on_a_terminal,
    random_level,
    sketch,
    start,
    wait_for,
)

LEVEL = sketch("E...0", " ....", " ..1.")
SHORTEST = "0 LEFT, 0 LEFT, 0 LEFT, 0 LEFT"
DETOUR = "0 DOWN, 0 LEFT, 0 UP, 0 LEFT, 0 LEFT, 0 LEFT"
# Polish cannot shorten this one: nothing of it can be left out, alone or with its undoing.
BLOCKED = sketch("E.1.0", " .1..", " ....", " .#..")
ROUNDABOUT = "0 DOWN, 0 DOWN, 0 LEFT, 0 LEFT, 0 LEFT, 0 UP, 0 UP, 0 LEFT"
WAIT = "time.sleep(99)"


def found(plan):
    return f"progress.found(parse_plan({plan!r}))"


@pytest.fixture
def method(tmp_path):
    first = "from planner.formats.plans import parse_plan"
    return lambda *lines: str(method_file(tmp_path, "\n".join([first, *lines])))


@pytest.fixture
def blocked(tmp_path):
    (tmp_path / "level.json").write_text(format_level(BLOCKED))
    return tmp_path / "level.json"


def test_a_plan_survives_a_limit_and_is_not_called_shortest(method):
    result = solve(BLOCKED, method("progress.rule_out(2)", found(ROUNDABOUT), WAIT), timeout=1)
    assert (result.status, result.stopped) == (Status.UNKNOWN, "timeout")
    assert (result.lower_bound, result.upper_bound, result.plan, result.turns) == (3, 8, None, None)
    require_win(BLOCKED, result.best_plan)


def test_a_plan_survives_ctrl_c(method, blocked, tmp_path):
    ready = tmp_path / "ready"
    body = method(found(ROUNDABOUT), f"open({str(ready)!r}, 'w').close()", WAIT)
    with start("solve", blocked, "--json", "--method", body) as process:
        wait_for(ready.exists)
        process.send_signal(signal.SIGINT)
        (result,) = json_lines(process.communicate(timeout=30)[0])
    assert (process.returncode, result["upper_bound"], len(result["best_plan"])) == (130, 8, 8)


@pytest.mark.parametrize("order", [1, -1])
def test_bounds_that_meet_end_the_method(method, order):
    result = solve(LEVEL, method(*["progress.rule_out(3)", found(SHORTEST)][::order], WAIT))
    assert (result.status, result.turns, result.best_plan) == (Status.OPTIMAL, 4, result.plan)


def test_a_worse_plan_does_not_replace_a_better_one(method):
    body = method(found(SHORTEST), found(DETOUR), "return Answer(Status.UNKNOWN)")
    assert solve(LEVEL, body, polish=False).upper_bound == 4


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([found("0 LEFT")], "fails on replay"),
        (["progress.found(['0 LEFT'])"], "not a sequence of Move"),
        (["progress.rule_out(5)", found(SHORTEST)], "ruled out"),
        ([found(SHORTEST), "return Answer(Status.UNSOLVABLE)"], "had found a plan of 4"),
    ],
)
def test_a_false_or_contradicted_plan_is_a_fault(method, lines, cause):
    result = solve(LEVEL, method(*lines))
    assert (result.status, result.stopped, result.lower_bound) == (Status.UNKNOWN, "invalid", 0)
    assert cause in result.error


def test_the_method_gets_its_plan_back_polished(method):
    body = method(f"progress.count(got=len({found(DETOUR)}))", "return Answer(Status.UNKNOWN)")
    polished, own = solve(LEVEL, body), solve(LEVEL, body, polish=False)
    assert (polished.counts["got"], polished.upper_bound) == (4, 4)
    assert (own.counts["got"], own.best_plan) == (6, parse_plan(DETOUR))


def test_polish_keeps_a_win_and_drops_most_of_a_random_walk():
    before = after = 0
    for level, walk in winning_walks():
        plan = without_needless_moves(Grid(level), walk)
        require_win(level, plan)
        before, after = before + len(walk), after + len(plan)
    assert 0 < 5 * after < before


def winning_walks():
    for seed in range(150):
        level, random, walk = random_level(seed, 5), Random(seed), []
        position = level.start
        while len(walk) < 200 and not is_won(level, position):
            if not (turns := list(legal_turns(level, position))):
                break
            walk.append((turn := random.choice(turns)).move)
            position = turn.after
        if walk and is_won(level, position):
            yield level, tuple(walk)


@pytest.mark.parametrize(
    ("flags", "code", "lines", "stopped"),
    [
        ("--gap 5", 0, 8, "gap"),
        ("--gap any", 0, 8, "gap"),
        ("--gap 4 --timeout 1", 3, 8, "timeout"),
        ("--gap any --max-turns 7 --timeout 1", 3, 8, "timeout"),
        ("--timeout 1", 3, 0, "timeout"),
    ],
)
def test_the_gap_decides_when_to_stop_and_what_a_pipe_gets(
    method, blocked, flags, code, lines, stopped
):
    body = method("progress.rule_out(2)", found(ROUNDABOUT), WAIT)
    command = ["solve", blocked, "--method", body, *flags.split()]
    run, (result,) = cli(*command), json_lines(cli(*command, "--json").stdout)
    assert (run.returncode, len(run.stdout.splitlines())) == (code, lines)
    assert "3 to 8 turns" in run.stderr
    assert ("and is not proved shortest" if lines else "add --gap N") in run.stderr
    assert (result["status"], result["stopped"], result["plan"]) == ("unknown", stopped, None)
    is_over = "--max-turns" in flags
    assert result["best_plan_exceeds_max_turns"] == ("over the limit of 7" in run.stderr) == is_over


@pytest.mark.parametrize("flags", ["--gap -1", "--gap some", "--gap 1 --all 2"])
def test_a_bad_gap(flags):
    run = cli("solve", EASY, *flags.split())
    assert (run.returncode, run.stdout) == (2, "")


@pytest.mark.parametrize("gap", [-1, 1.5, True, "all"])
def test_a_bad_gap_in_a_program(gap):
    with pytest.raises(InputError, match="gap is a whole number"):
        solve(EASY, gap=gap)


def test_a_terminal_shows_the_interval_and_then_the_best_plan(method, blocked):
    body = method("progress.rule_out(2)", found(ROUNDABOUT), WAIT)
    code, shown = on_a_terminal("solve", blocked, "--method", body, "--timeout", 1.5)
    assert code == 3
    assert b" s, 3 to 8 turns" in shown
    assert b"0 DOWN" in shown and b"not proved shortest" in shown


def test_the_cross_check_uses_both_ends(method):
    unsure = "return Answer(Status.UNKNOWN)"
    too_high = solve(
        BLOCKED, method("progress.rule_out(6)", found(ROUNDABOUT), unsure), cross_check=True
    )
    around = solve(
        BLOCKED, method("progress.rule_out(2)", found(ROUNDABOUT), unsure), cross_check=True
    )
    assert (too_high.cross_check, around.cross_check) == ("disagreed", "did not finish")


def test_a_study_keeps_plans_and_sets_them_against_the_others_bounds(method, blocked, tmp_path):
    liar = method_file(tmp_path, "progress.rule_out(8)\nreturn Answer(Status.UNKNOWN)", "liar.py")
    finder = method(found(ROUNDABOUT), "return Answer(Status.UNKNOWN)")
    runs = compare(blocked, [finder], tmp_path / "one")
    assert len(runs[0]["best_plan"]) == 8
    assert csv_rows(tmp_path / "one" / "results.csv")[0]["upper_bound"] == "8"
    run = cli("compare", blocked, "--method", finder, "--method", liar, "--out", tmp_path / "two")
    assert run.returncode == 4


def test_a_hint_at_a_limit(method, blocked):
    body = method(found(ROUNDABOUT), WAIT)
    run = cli("hint", blocked, "--method", body, "--timeout", 1)
    assert (run.returncode, run.stdout.splitlines()[0]) == (3, "0 DOWN")
    assert "not proved shortest" in run.stdout and "left" not in run.stdout
    answer = hint(BLOCKED, method=body, timeout=1)
    assert (str(answer.move), answer.turns_left) == ("0 DOWN", None)


def test_check_claims_no_optimum_from_an_unproved_plan(method):
    checked = check(
        BLOCKED, parse_plan(ROUNDABOUT), method=method(found(ROUNDABOUT), WAIT), timeout=1
    )
    assert (checked.won, checked.optimum) == (True, None)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["progress.rule_out(2)"], "a shortest plan has 3 to 6 turns"),
        (["progress.rule_out(2)", found(SHORTEST)], "a shortest plan has 3 to 4 turns"),
        (["progress.rule_out(5)"], "a plan of 4 turns, which your method"),
    ],
)
def test_a_plan_that_was_checked_is_an_upper_bound(method, tmp_path, lines, words):
    (tmp_path / "level.json").write_text(format_level(LEVEL))
    body = method(*lines, "return Answer(Status.UNKNOWN)")
    run = cli("check", tmp_path / "level.json", "-", "--method", body, stdin=DETOUR)
    assert words in run.stdout + run.stderr


def test_a_plan_that_was_checked_may_meet_the_bound(method):
    body = method("progress.rule_out(3)", "return Answer(Status.UNKNOWN)")
    assert check(LEVEL, solve(LEVEL).plan, method=body).optimum == 4


def test_a_plan_that_was_checked_may_refute_an_unconfirmed_bound(method, monkeypatch):
    monkeypatch.setattr(confirming, "METHOD", "bfs:max_positions=1")  # it does not finish
    body = method("progress.rule_out(6)", "return Answer(Status.UNKNOWN)")
    assert "but these moves win" in check(LEVEL, parse_plan(DETOUR), method=body).best.error


def test_a_checked_plan_replaces_a_longer_one_of_the_method(method):
    body = method(found(ROUNDABOUT), "return Answer(Status.UNKNOWN)")
    shortest = solve(BLOCKED).plan
    best = check(BLOCKED, shortest, method=body).best
    assert (best.upper_bound, best.upper_bound_from) == (len(shortest), "check")


def test_a_replay_shows_the_best_plan_and_its_standing(method, blocked, tmp_path):
    page = tmp_path / "page.html"
    cli("solve", blocked, "--html", page)
    assert "a shortest plan, of" in page.read_text()
    body = method("progress.rule_out(2)", found(ROUNDABOUT), WAIT)
    assert cli("solve", blocked, "--method", body, "--timeout", 1, "--html", page).returncode == 3
    unproved = page.read_text()
    assert "not proved shortest; a shortest plan has 3 to 8 turns" in unproved
    assert "<h1>level.json</h1>" in unproved and tmp_path.name not in unproved
    run = cli("solve", UNSOLVABLE, "--html", page)
    assert ("nothing is written" in run.stderr, page.read_text()) == (True, unproved)


def test_a_narrow_terminal_keeps_the_interval(method, blocked):
    body = method(found(ROUNDABOUT), WAIT)  # with no bound, whose check would draw the last line
    _, shown = on_a_terminal("solve", blocked, "--method", body, "--timeout", 1.5, columns=40)
    lines = re.findall(r"\r([^\r\x1b]+)\x1b\[K", shown.decode())
    assert lines[-1].endswith(" s, 0 to 8 turns")
    assert max(map(len, lines)) < 40


@pytest.mark.parametrize("hard", [2, resource.RLIM_INFINITY], ids=["hard", "soft"])
@pytest.mark.parametrize("spin", ["while True: pass", outside(99) + "\nraise OSError"])
def test_the_systems_limit_on_cpu_time_is_like_any_other(method, blocked, hard, spin):
    body = method("progress.rule_out(2)", found(ROUNDABOUT), spin)
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (2, hard))
    run = cli("solve", blocked, "--method", body, "--gap", 0, preexec_fn=limit)
    assert (run.returncode, parse_plan(run.stdout)) == (3, parse_plan(ROUNDABOUT))
    assert "3 to 8 turns" in run.stderr


def test_a_study_scores_the_methods_own_plan(method, tmp_path):
    finder = method(found(DETOUR), "return Answer(Status.UNKNOWN)")
    compare(LEVEL, finder, tmp_path / "out")
    (row,) = csv_rows(tmp_path / "out" / "results.csv")
    assert (row["upper_bound"], row["polished_turns"], row["quality"]) == ("6", "4", "0.6667")


def test_the_bot_plays_its_best_plan_when_its_time_is_up(method):
    body = method("progress.found(solve(level).plan)", WAIT)
    clocks = ["--first-turn-timeout", THINKING_SECONDS + 50, "--turn-timeout", 10]
    run = cli("referee", EASY, *clocks, "--", *COMMAND, "bot", "--method", body)
    assert (run.returncode, "won in 8" in run.stdout) == (0, True)
