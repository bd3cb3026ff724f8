import json
import shutil
import subprocess
import sys

import pytest

from planner import legal_turns, load_level, solve
from planner.formats.levels import codingame
from planner.formats.plans import format_plan, parse_plan
from planner.puzzle.rules import is_won, play
from tests.support import (
    COMMAND,
    CROWDED,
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
    need,
    start,
    wait_for,
)

RELAXED_CLOCKS = ["--first-turn-timeout", 60, "--turn-timeout", 10]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "bot.py"
    assert cli("bot", "--export", path).returncode == 0
    assert len(path.read_text()) < 100_000
    return [sys.executable, "-I", "-S", path]


@pytest.fixture(scope="module")
def best():
    return solve(load_level(EASY)).plan


@pytest.mark.parametrize(
    ("path", "turns"), [(MEDIUM, MEDIUM_TURNS), (HARD, HARD_TURNS), (CROWDED, 31)]
)
def test_both_bots_win_with_no_turn_to_spare(exported, path, turns):
    for bot in ([*COMMAND, "bot"], exported):
        run = cli("referee", path, "--max-turns", turns, *RELAXED_CLOCKS, "--", *bot)
        assert (run.returncode, run.stdout) == (0, f"won in {turns} turns; that is optimal\n")


def test_the_bot_plans_again_when_surprised():
    level = load_level(MEDIUM)
    with start("bot") as bot:

        def ask(position):
            bot.stdin.write(codingame.write_cells(level.starting_at(position)))
            bot.stdin.flush()
            return parse_plan(bot.stdout.readline())[0]

        bot.stdin.write(codingame.write_setup(level))
        wanted = ask(level.start)
        position = next(t.after for t in legal_turns(level, level.start) if t.move != wanted)
        for _ in range(solve(level.starting_at(position)).turns):
            position = play(level, position, ask(position)).after
        assert is_won(level, position)
    assert bot.returncode == 0


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        (UNSOLVABLE.read_text(), 1, "no plan exists"),
        ("9\n0\n2\n0 3 3\n", 2, "line 5: the input ends"),
        ("9\nx\n", 2, "line 2: expected 'deadCount'"),
    ],
)
def test_a_bot_that_cannot_play_says_why(text, code, cause):
    run = cli("bot", stdin=text)
    assert (run.returncode, run.stdout) == (code, "")
    assert cause in run.stderr


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("echo 9 LEFT", "turn 1: 9 LEFT is illegal: there is no molecule 9"),
        ("echo 0 left", "turn 1: 'left' is none of"),
        ("echo 0 LEFT; echo 0 UP", "turn 2: 0 UP is illegal: molecule 0 would hit the dead cell"),
        ("echo 0 LEFT; sleep 99", "turn 2: no answer within 0.1 s"),
        ("echo 0 LEFT; while :; do echo noise >&2; done", "turn 2: no answer within 0.1 s"),
        ("exit 7", "turn 1: the bot exited with code 7"),
        ("cat /dev/zero", "turn 1: the bot wrote over 4096 bytes"),
        ("printf '\\033[2J\\n'", "turn 1: expected 'moleculeId DIRECTION'"),
    ],
)
def test_each_way_to_lose(script, verdict):
    run = cli("referee", EASY, "--", "sh", "-c", script)
    assert run.returncode == 1
    assert f"lost on {verdict}" in run.stdout
    assert "\x1b" not in run.stdout


def test_running_out_of_turns_and_saving_the_replay(tmp_path, best):
    flags = ["--max-turns", EASY_TURNS - 1, "--replay", tmp_path / "moves", "--json"]
    run = cli("referee", EASY, *flags, *RELAXED_CLOCKS, "--", "printf", format_plan(best))
    assert (run.returncode, json_lines(run.stdout)[0]["won"]) == (1, False)
    assert "maxTurns is 7" in run.stdout
    assert parse_plan((tmp_path / "moves").read_text()) == best[:-1]


def test_a_bots_children_are_cleaned_up_even_if_they_detach(tmp_path):
    script = (
        "import subprocess as s, sys\n"
        "pids = [s.Popen(['sleep', '99'], start_new_session=new).pid for new in (False, True)]\n"
        "open(sys.argv[1], 'w').write(' '.join(map(str, pids)))\n"
        "print('bye')"
    )
    run = cli("referee", EASY, "--", sys.executable, "-c", script, tmp_path / "pids")
    assert run.returncode == 1
    assert wait_for(
        lambda: all(is_gone(int(p)) for p in (tmp_path / "pids").read_text().split()), 20
    )


def test_a_missing_bot_is_bad_usage(tmp_path):
    assert cli("referee", EASY).returncode == 2
    assert cli("referee", EASY, "--", tmp_path / "nobody").returncode == 2


def test_the_referee_takes_a_folder(tmp_path, best):
    for name, level in (("a.txt", EASY), ("b.txt", MEDIUM)):
        (tmp_path / name).write_text(level.read_text())
    detour = "0 LEFT\n0 RIGHT\n" + format_plan(best)
    run = cli("referee", ".", *RELAXED_CLOCKS, "--", "printf", detour, cwd=tmp_path)
    first, second, total = run.stdout.splitlines()
    assert first == "a.txt: won in 10 turns; that is 2 more than the optimum of 8"
    assert second.startswith("b.txt: lost on turn")
    assert (run.returncode, total) == (1, "won 1 of 2 levels, 0 in the fewest turns")


def test_a_bot_in_c_that_never_flushes(tmp_path, best):
    answers = "".join(f'puts("{move}"); ' for move in best)
    (tmp_path / "bot.c").write_text(
        f"#include <stdio.h>\nint main() {{ {answers} while (getchar() != EOF); }}"
    )
    subprocess.run([need(shutil.which("cc"), "cc"), "bot.c", "-o", "bot"], cwd=tmp_path, check=True)
    assert cli("referee", EASY, "--turn-timeout", 5, "--", tmp_path / "bot").returncode == 0


def test_a_bot_in_node_whose_readline_echoes_to_a_terminal(tmp_path, best):
    (tmp_path / "bot.js").write_text(
        f"const answers = {json.dumps([str(move) for move in best])};\n"
        "const streams = {input: process.stdin, output: process.stdout};\n"
        "require('readline').createInterface(streams).once('line', () => {\n"
        "  for (const answer of answers) console.log(answer);\n"
        "});\n"
    )
    node = need(shutil.which("node"), "node")
    run = cli("referee", EASY, *RELAXED_CLOCKS, "--", node, tmp_path / "bot.js")
    assert (run.returncode, "won in 8" in run.stdout) == (0, True), run.stdout


def test_a_bot_that_echoes_to_a_pipe_as_well_loses():
    run = cli("referee", EASY, "--max-turns", 77, "--", "cat")
    assert (run.returncode, "the bot wrote '77'" in run.stdout) == (1, True), run.stdout


@pytest.mark.parametrize(
    ("heap", "code"), [("mmap.mmap(-1, 4 << 30)", 0), ("b'x' * (200 << 20)", 1)]
)
def test_the_referee_limits_resident_memory_and_not_address_space(best, heap, code):
    script = f"import mmap, sys; heap = {heap}; print({format_plan(best)!r}); sys.stdin.read()"
    run = cli(
        "referee", EASY, "--memory", "100M", *RELAXED_CLOCKS, "--", sys.executable, "-c", script
    )
    assert (run.returncode, "over 100 MiB" in run.stdout) == (code, bool(code))
