"""All that we print as a level or a plan loads again, and so does what people paste."""

import json
import re
import shutil
import subprocess
import tracemalloc
from itertools import permutations, product
from random import Random

import pytest

from planner import Board, InputError, Level, Molecule, format_level, load_level, parse_level, solve
from planner.formats.levels.pictures import legend
from planner.formats.plans import format_plan, load_plan, parse_plan
from planner.formats.text import decoded
from planner.views.terminal import draw, draw_steps
from tests.support import (
    CROWDED,
    DEEPEST,
    EASY,
    HARD,
    LARGER,
    MEDIUM,
    cli,
    json_lines,
    need,
    random_level,
)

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
        ("2→↑", "2 RIGHT;2 UP"),
        ("2 → RIGHT", "2 RIGHT"),
        ("2 RIGHT → 0 LEFT", "2 RIGHT;0 LEFT"),
        ("2 UP, →, 0 LEFT 3 →", "2 UP;2 RIGHT;0 LEFT;3 RIGHT"),
        ("2→ 0 LEFT", "2 RIGHT;0 LEFT"),
        ("“2 RIGHT”\n“2 UP”", "2 RIGHT;2 UP"),
        ("Solution: 2→ 2↑\n0←", "2 RIGHT;2 UP;0 LEFT"),
        ("```2 RIGHT\n2 UP```", "2 RIGHT;2 UP"),
        ("```text\n`2 RIGHT`\n**2 UP**\n```", "2 RIGHT;2 UP"),
        ("Move #1: 2 RIGHT\nMove #2: 2 UP", "2 RIGHT;2 UP"),
        ("0 2 RIGHT\n1 2 UP", "2 RIGHT;2 UP"),
        ("1 0 LEFT ×2\n3 2 UP", "0 LEFT;0 LEFT;2 UP"),
        ("1 0 LEFT\n# 2 0 UP\n3 2 UP", "0 LEFT;2 UP"),
        ("turn,id,direction\n1,2,RIGHT", "2 RIGHT"),
        ("0 L\n2u, 3 R x2", "0 LEFT;2 UP;3 RIGHT;3 RIGHT"),
        ("0 LEFT x 4", "0 LEFT;0 LEFT;0 LEFT;0 LEFT"),
        ("0 LEFT * 2\n1 UP*2", "0 LEFT;0 LEFT;1 UP;1 UP"),
        ("* 0 LEFT * 2 UP", "0 LEFT;2 UP"),
        ("Warm-up 2\nDéfi 12 d'expert\n** 3 **\nSolution: 8 turns\n0 LEFT", "0 LEFT"),
        ("# plan 1\n0 LEFT\n# 1 shortest plan; those are all", "0 LEFT"),
        ("# opening\n0 LEFT\n# endgame\n0 UP", "0 LEFT;0 UP"),
        ("Answer: 1\nmove(0,left,2) move(2,up,1)\nSATISFIABLE", "2 UP;0 LEFT"),
        ("Answer: 1\n\nSATISFIABLE", ""),
    ],
)
def test_a_pasted_plan(text, moves):
    assert ";".join(format_plan(parse_plan(text)).splitlines()) == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 up left", "a hyphen for one move on the tray, or a comma"),
        ("0 LEFT\n2. LEFT", "line 2: .* id is missing"),
        ("0 LEFT 4", "write x4 for a repeat, or give molecule 4 a direction"),
        ("0 LEFT, 2", "direction is missing"),
        ("1 2 3 LEFT", "too many numbers"),
        ("#1 0 LEFT\n#2 0 SIDEWAYS", "line 2"),
        ("0 U L", "a hyphen for one move"),
        ("2 UP → 0 LEFT", "as RIGHT if it is a move"),
        ("2 → UP", "as RIGHT if it is a move"),
        ("1 → 2 UP", "as RIGHT if it is a move"),
        ("2 → ↖ up-left", "as RIGHT if it is a move"),
        ("#2 RIGHT\n#2 UP", "line 1: '#2 RIGHT' is in doubt"),
        ("0 2 RIGHT\n2 UP", "line 1: .* count up"),
        ("1 2 RIGHT\n2 UP", "line 1: .* count up"),
        ("2 UP\n0 2 RIGHT", "line 2: .* count up"),
        ("1 0 UP\n2 0 UP\n4 0 UP", "line 3: .* count up"),
        ("Best so far 2→ 2↑\n0←", "line 1"),
        ("Try #2: 0 LEFT\n0 UP", "line 1"),
        ("Solution: 2 RIHGT\n2 UP", "line 1"),
        ("* 2 ?\n* 2 UP", "line 1"),
        ("0 LEFT, pushing 1, 0 UP", "a semicolon"),
        ("2 turns left: 0 LEFT, 0 LEFT", "a semicolon"),
        ("0 LEFT *2 UP", "write a repeat as x2"),
        ("0 LEFT x2 x2", "line 1"),
        ("0 LEFT x0", "0 times"),
        ("Turn 1 of 2: 0 LEFT\n. . 2 .\n←", "line 3"),
        ("Answer: 1\nmove(0,left,1)\nAnswer: 2\nmove(0,up,1)", "line 4: a second plan"),
        ("move(0,left,1) move(0,left,3)", "no move for turn 2"),
        ("move(0,left,1) move(0,north,2)", "expected clingo's"),
        ("Solving...\nUNSATISFIABLE", "no plan"),
        ('{"plan": null}', "holds no plan"),
        ('0 LEFT\n{"plan": ["0 UP"]}', "both here and in the JSON"),
    ],
)
def test_a_plan_in_doubt(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_plan(text)


@pytest.mark.parametrize(
    "arguments",
    [
        [EASY, "--all", 3],
        [EASY, MEDIUM],
        [EASY, MEDIUM, "--json"],
        [EASY, "--all", 2, "--steps"],
    ],
)
def test_several_plans_are_not_read_as_one(arguments):
    with pytest.raises(InputError, match="a second plan begins"):
        parse_plan(cli("solve", *arguments).stdout)


def test_indented_json():
    (result,) = json_lines(cli("solve", EASY, "--json").stdout)
    assert list(map(str, parse_plan(json.dumps(result, indent=2)))) == result["plan"]


@pytest.mark.parametrize("flags", [[], ["--outf=2"], ["-V0"]])
def test_clingos_answer_to_our_export(flags):
    clingo = need(shutil.which("clingo"), "clingo")
    program = cli("export", EASY, "--format", "asp").stdout
    answer = subprocess.run([clingo, *flags], input=program, capture_output=True, text=True).stdout
    assert cli("check", EASY, "-", stdin=answer).stdout == "won in 8 turns; that is optimal\n"


def test_codingames_console_holds_a_plan_and_may_hold_the_level():
    level, plan = load_level(MEDIUM), solve(MEDIUM).plan
    log = f"Standard Error Stream:\n{format_level(level, 'codingame')}"
    for number, move in enumerate(plan, 1):
        log += f"Standard Output Stream:\n{move}\n{number:02}\n{len(plan)}\n"
        log += (
            "Game information:\nMolecule 3 was pushed LEFT\nStandard Error Stream:\ntrying 1 UP\n"
        )
    assert (parse_plan(log), parse_level(log)) == (plan, level)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_plans_are_never_decoded_as_something_else(tmp_path, encoding):
    for bullet, arrow, rest in product(["", "* ", "• "], "←↑→↓↖↗↘↙", ["", "\n", "\n* 2 UP\n"]):
        text = f"{bullet}2 {arrow}{rest}"
        (tmp_path / "plan").write_bytes(text.encode(encoding))
        assert load_plan(tmp_path / "plan") == parse_plan(text) != ()


def test_any_valid_utf_8_is_read_as_that():
    random = Random(0)
    alphabet = [*map(chr, range(32, 127)), *"\n\t·é“”→↘×−關卡🦠"]  # noqa: RUF001
    for _ in range(1000):
        text = "".join(random.choices(alphabet, k=random.choice([1, 2, 3, 5, 9, 40])))
        assert decoded(text.encode()) == text


def test_a_megabyte_of_repeats_is_refused_in_little_memory():
    tracemalloc.start()
    with pytest.raises(InputError, match="line 251: the plan is too long"):
        parse_plan("0←×999\n" * 100_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 << 20


DRAWING = EASY.read_text()
NUMBERS = format_level(load_level(MEDIUM), "codingame")
FORMS = {
    "drawing": DRAWING,
    "letters": format_level(load_level(HARD), "tray").translate(str.maketrans("012345", "VABCDE")),
    "numbers": NUMBERS,
    "one line": " ".join(format_level(load_level(CROWDED), "codingame").split()) + "\n",
    "json": format_level(load_level(LARGER)),
    "steps": draw_steps(load_level(DEEPEST), (), "diamond", in_colour=False) + "\n",
}


@pytest.mark.parametrize(("first", "second"), list(permutations(FORMS, 2)))
def test_a_second_level_is_refused(first, second):
    assert parse_level(FORMS[first]) != parse_level(FORMS[second])
    with pytest.raises(InputError):
        parse_level(f"{FORMS[first]}\nAnother one\n{FORMS[second]}")


def test_a_second_level_that_looks_like_a_later_turn():
    with pytest.raises(InputError, match="line 6: a second level"):
        parse_level("9\n0\n2\n0 1 3\n0 2 3\n" + "2\n0\n2\n0 2 3\n0 3 3\n")


def test_a_drawing_may_illustrate_the_same_level():
    assert parse_level(DRAWING + format_level(load_level(EASY))) == load_level(EASY)


@pytest.mark.parametrize(
    "text",
    [
        "maxTurns: 5\n" + DRAWING,
        DRAWING + "Turn limit = 5.\n",
        "Level 3 (max turns 5)\n" + DRAWING,
        "maxTurns: 5\n" + format_level(load_level(EASY)),
        "maxTurns: 5\n" + draw(load_level(EASY)),
    ],
)
def test_a_turn_limit_beside_a_level(text):
    assert parse_level(text) == load_level(EASY).limited_to(5)


@pytest.mark.parametrize("title", ["maxTurns: five\n", "maxTurns: 5\nmaxTurns: 6\n"])
def test_a_turn_limit_in_doubt(title):
    with pytest.raises(InputError, match="turn limit"):
        parse_level(title + DRAWING)


@pytest.mark.parametrize(
    "comment", ["  # 2 is in the way", " // 2", "\n# a line of its own", " #note"]
)
def test_comments_in_a_drawing(comment):
    for name in ("drawing", "letters"):
        assert parse_level(FORMS[name].replace("\n", comment + "\n")) == parse_level(FORMS[name])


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
