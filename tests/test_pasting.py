"""All that we print as a level or a plan loads again, and so does what people paste."""

import re

import pytest

from planner import Board, InputError, Level, Molecule, format_level, load_level, parse_level, solve
from planner.formats.pictures import legend
from planner.formats.plans import format_plan, parse_plan
from planner.views.terminal import draw, draw_steps
from tests.support import EASY, MEDIUM, cli, random_level

VIEWS = pytest.mark.parametrize("view", ["diamond", "tray"])


@VIEWS
@pytest.mark.parametrize("in_colour", [False, True])
def test_a_picture_loads_again(view, in_colour):
    for seed in range(150):
        level = random_level(seed, 7).limited_to(seed or None)
        assert parse_level(f"{draw(level, view, in_colour)}\n\n{legend(level, view)}") == level
    level = load_level(MEDIUM).limited_to(None)
    assert parse_level("\n".join(map(str.strip, draw(level, view).splitlines()))) == level


def test_a_damaged_picture_is_no_other_board():
    with pytest.raises(InputError, match="line 5: this row of the diamond needs 5"):
        parse_level(draw(load_level(EASY)).replace("2   .   .   0", "2       .   0"))


@VIEWS
def test_steps_and_hints_load_again(view):
    level, plan = load_level(MEDIUM), solve(MEDIUM).plan
    steps = draw_steps(level, plan, view, in_colour=False)
    captions = "\n".join(re.findall(r"(?m)^Turn.*", steps))
    assert (parse_plan(steps), parse_plan(captions), parse_level(steps)) == (plan, plan, level)
    assert parse_plan(cli("hint", MEDIUM, "--view", view).stdout) == plan[:1]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("#1 0 LEFT\n#2 0 LEFT", "0 LEFT;0 LEFT"),
        ("My try\n#1: 0 LEFT # good", "0 LEFT"),
        ("#1 0 LEFT\n3 UP", "3 UP"),
        ("# 0 LEFT\n#2 UP", ""),
        ("0 LEFT, 0 LEFT", "0 LEFT;0 LEFT"),
        ("0↖↖ 12↙", "0 LEFT;0 LEFT;12 DOWN"),
        ("0 ↖ up-left\n2 turns left, counting this one", "0 LEFT"),
        ("0 LEFT ←, pushing 1, 2", "0 LEFT"),
        ("1. 0 ↖ up-left ×2, ↖ up-left\n2) 3 DOWN, LEFT", "0 LEFT;0 LEFT;0 LEFT;3 DOWN;3 LEFT"),
        ("> 1 0 left\n> 2 4 up", "0 LEFT;4 UP"),
        ('["0 LEFT", "1 UP"]', "0 LEFT;1 UP"),
        ("1 - 0 LEFT\n- 2 UP\nStep 3 4 down", "0 LEFT;2 UP;4 DOWN"),
    ],
)
def test_a_pasted_plan(text, moves):
    assert ";".join(format_plan(parse_plan(text)).splitlines()) == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 up left", "a hyphen for one move on the tray, or a comma"),
        ("0 LEFT\n2. LEFT", "line 2: .* id is missing"),
        ("0 LEFT 2", "direction is missing"),
        ("1 2 3 LEFT", "too many numbers"),
        ("#1 0 LEFT\n#2 0 SIDEWAYS", "line 2"),
    ],
)
def test_a_plan_in_doubt(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_plan(text)


def test_a_pasted_level():
    level = Level((Molecule(0, ((1, 3), (2, 3))),), board=Board.diamond(3), max_turns=10)
    for text in (
        "maxTurns: 10\ndeadCount: 0\ncellCount: 2\n0 1 3\n0 2 3",
        "max_turns = 10\ndead count 0\ncells=2\nid=0 x=1 y=3\nid=0 x=2 y=3",
        "maxTurns: 99\n10\n0\n2\n0 1 3\n0 2 3",
    ):
        assert parse_level(text) == level
    for name in ("codingame", "diamond", "tray", "json"):
        text = format_level(load_level(EASY), name)
        assert parse_level("Sam wrote:\n" + re.sub("(?m)^", "> ", text)) == parse_level(text)


@VIEWS
@pytest.mark.parametrize("marks", ["-012", "_012", ".VAB", "-vdk", ".V12", "·0AB"])
def test_a_drawing_with_other_marks(view, marks):
    text = format_level(load_level(EASY), view).translate(str.maketrans(".012", marks))
    assert parse_level(f"Level A\n-------\n{text}Have fun") == load_level(EASY)


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        (".RAB", "write the Virus as V"),
        (".VAX", "dead cell"),
        (".01l", "are digits"),
        (".VAa", "both cases"),
    ],
)
def test_letters_in_doubt(marks, cause):
    with pytest.raises(InputError, match=cause):
        parse_level(EASY.read_text().translate(str.maketrans(".012", marks)))
