"""Help for somebody who plays a level."""

import re

import pytest

from planner import solve
from planner.formats.plans import format_plan
from tests.support import (
    EASY,
    EASY_TURNS,
    UNSOLVABLE,
    cli,
    json_lines,
)


@pytest.fixture(scope="module")
def best():
    return solve(EASY).plan


def test_check(best):
    def verdict(text, *flags):
        run = cli("check", EASY, "-", *flags, stdin=text)
        return run.returncode, run.stdout.strip()

    numbered = "".join(f"{n}. {move}\n".lower() for n, move in enumerate(best, 1))
    assert verdict(numbered) == (0, "won in 8 turns; that is optimal")
    detour = "0 LEFT\n0 RIGHT\n" + format_plan(best)
    assert verdict(detour) == (0, "won in 10 turns; that is 2 more than the optimum of 8")
    assert verdict(detour, "--max-turns", 9)[0] == 1
    assert verdict("0 LEFT")[0] == 1
    assert verdict("0 LEFT\n0 UP") == (
        1,
        "illegal: turn 2 (0 UP): molecule 0 would hit the dead cell (3, 1)",
    )
    assert verdict("0 LEFT\n0 NORTH") == (2, "")


def test_following_the_hints_wins():
    played = ""
    for left in range(EASY_TURNS, 0, -1):
        move, rest = cli("hint", EASY, "--after", "-", stdin=played).stdout.splitlines()
        assert rest.startswith(f"{left} turn")
        played += move + "\n"
    assert cli("hint", EASY, "--after", "-", stdin=played).stdout == "the Virus is already out\n"
    assert cli("hint", UNSOLVABLE).returncode == 1


def test_the_tray_view_speaks_of_the_tray(best):
    for command in (["check", EASY, "-"], ["hint", EASY, "--after", "-"]):
        run = cli(*command, "--view", "tray", stdin="0 up-left\n0 up-right")
        assert "turn 2 (0 ↗ up-right): molecule 0 would hit the dead cell (marked)" in run.stdout
        assert ">#<" in run.stdout
        assert "LEFT" not in cli(*command, "--view", "tray", stdin="0 sideways").stderr
    assert "> <" in cli("check", EASY, "-", "--view", "tray", stdin="0 up-right").stdout
    bad = cli("show", "-", "--view", "tray", stdin="9\n0\n2\n0 3 3\n1 3 3").stderr
    assert ("(3, 3)" in bad, ">.<" in bad) == (False, True)
    slid_out = format_plan(best) + "0 up-left ×2"
    run = cli("check", EASY, "-", "--view", "tray", stdin=slid_out)
    assert (run.returncode, run.stdout) == (0, "won in 8 turns; that is optimal\n")
    assert "not counted" in run.stderr
    assert cli("check", EASY, "-", stdin=slid_out).returncode == 1
    assert (
        cli("check", EASY, "-", "--view", "tray", stdin=format_plan(best) + "0 RIGHT").returncode
        == 1
    )


def as_json(*arguments, stdin=""):
    run = cli(*arguments, "--json", stdin=stdin)
    (fields,) = json_lines(run.stdout)
    return run.returncode, fields


@pytest.mark.parametrize(
    ("moves", "code", "wanted"),
    [
        ("2 R, U; 0 L, D, L x4", 0, {"won": True, "turns": 8, "optimum": 8, "fault": None}),
        ("0 L, R; 2 R, U; 0 L, D, L x4", 0, {"turns": 10, "lower_bound": 8, "upper_bound": 8}),
        ("2 RIGHT", 1, {"won": False, "turns": 1, "optimum": None, "fault": None}),
    ],
)
def test_check_as_json(moves, code, wanted):
    found_code, fields = as_json("check", EASY, "-", stdin=moves)
    assert (found_code, fields) == (code, fields | wanted | {"version": 1})
    assert fields["verdict"] + "\n" == cli("check", EASY, "-", stdin=moves).stdout


def test_a_hint_as_json_gives_away_one_move():
    code, fields = as_json("hint", EASY, "--after", "-", stdin="2 RIGHT")
    assert (code, fields["turns_left"], fields["turns_played"]) == (0, 7, 1)
    assert re.findall(r"\d [A-Z]+", str(fields)) == [fields["move"]]
    code, stuck = as_json("hint", UNSOLVABLE)
    assert (code, stuck["status"], stuck["move"]) == (1, "unsolvable", None)


@pytest.mark.parametrize("command", [("check", EASY, "-"), ("hint", EASY, "--after", "-")])
def test_an_illegal_move_as_json(command):
    code, fields = as_json(*command, stdin="0 RIGHT")
    assert (code, fields["fault"].startswith("turn 1 (0 RIGHT)")) == (1, True)
    assert fields.keys() == as_json(*command, stdin="2 RIGHT")[1].keys()
