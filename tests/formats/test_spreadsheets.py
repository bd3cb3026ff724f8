"""Plans that have been through a spreadsheet or pandas, and the numbers that lines begin with."""

import pytest

import planner
from planner import InputError
from planner.formats.plans import load_plan
from tests.support import EASY, MEDIUM, cli


def read(tmp_path, text):
    (tmp_path / "plan").write_text(text, encoding="utf-8")
    return ";".join(map(str, load_plan(tmp_path / "plan")))


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("2.0,LEFT", "2 LEFT"),
        ("0.0,LEFT", "0 LEFT"),
        ("id,direction\n2.0,LEFT\n2.0,UP\n0.0,LEFT\n12.00,UP", "2 LEFT;2 UP;0 LEFT;12 UP"),
        ("1.0\tLEFT\n2.0\tUP\n1.0\tUP", "1 LEFT;2 UP;1 UP"),
        (",id,direction\n0,2.0,LEFT\n1,3.0,UP", "2 LEFT;3 UP"),
        ("1.0,2.0,LEFT\n2.0,3.0,UP", "2 LEFT;3 UP"),
        ("1.0 LEFT\n2.2 UP\n3.0 LEFT", "0 LEFT;2 UP;0 LEFT"),
        ("1. 0 LEFT\n2. 0 LEFT\n4. 2 UP", "0 LEFT;0 LEFT;2 UP"),
        ("1. 0 LEFT\n1. 2 UP", "0 LEFT;2 UP"),
        ("sep=;\nMy plan;\nid;direction\n2;UP\n\n#3;UP\n# so,so\n0;LEFT", "2 UP;0 LEFT"),
        ("My plan,\n,\nid,direction\n2,UP", "2 UP"),
        ("My plan,\n2,UP", "2 UP"),
        ("id;direction\n2,0;UP\n2,0;LEFT", "2 UP;2 LEFT"),
        ("Level 3, second try\nid,direction\n2,UP", "2 UP"),
    ],
)
def test_ids_and_numbering(tmp_path, text, moves):
    assert read(tmp_path, text) == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.0,LEFT", "line 1: .* molecule 1, or the Virus in move number 1"),
        ("2.0,LEFT\n3.0,UP", "line 1: .* molecule 2, or the Virus in move number 2"),
        ("0.0,LEFT\n1.0,UP", "line 2: .* molecule 1, or the Virus"),
        ("1,0;LEFT\n2,0;UP", "line 1: .* molecule 1, or the Virus"),
        (",\n2,UP", "line 1: .* holds no move"),
        ("2.5,LEFT", "line 1: .* count up"),
        ("1. 2 UP\n5.0 LEFT", "line 2: .* count up"),
        ("3. 0 LEFT\n2. 0 UP", "line 2: .* after number 3"),
        ("2) 0 LEFT\n2) 0 UP", "line 2: .* after number 2"),
    ],
)
def test_a_number_in_doubt(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("row", [",", '"",""', "NaN,NaN", "#N/A,#N/A", "#REF!,UP", "2,", ",UP"])
@pytest.mark.parametrize("line", [2, 3, 4])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_row_without_a_move(tmp_path, row, line, separator):
    rows = ["id,direction", "2.0,RIGHT", "2.0,UP"]
    rows.insert(line - 1, row)
    with pytest.raises(InputError, match=f"line {line}: "):
        read(tmp_path, "\n".join(rows).replace(",", separator))


def test_an_empty_cell_in_a_single_column(tmp_path):
    with pytest.raises(InputError, match=r"line 3: .* holds no move"):
        read(tmp_path, 'move\n2 RIGHT\n""\n2 UP')


def test_a_hint_after_moves_that_pandas_wrote():
    hint = cli("hint", EASY, "--after", "-", stdin="2 RIGHT")
    assert hint.returncode == 0
    assert cli("hint", EASY, "--after", "-", stdin="2.0,RIGHT").stdout == hint.stdout
    rows = "".join(f"{m.molecule}.0,{m.direction.name}\n" for m in planner.solve(MEDIUM).plan)
    assert cli("check", MEDIUM, "-", stdin=rows).stdout == "won in 22 turns; that is optimal\n"


@pytest.mark.parametrize(
    ("piece", "cause"),
    [("0 LEFT\n", "over 300,000 lines"), ("0 L, ", "over 250,000 moves"), ("←", "250,000 moves")],
)
def test_a_huge_plan_is_refused_before_its_first_line_is_parsed(piece, cause):
    run = cli("check", EASY, "-", stdin="0 SIDEWAYS\n" + piece * 2_000_000)
    assert (run.returncode, cause in run.stderr) == (2, True)


@pytest.mark.parametrize("line", ["\n", ".\r", "1\r\n"])
def test_a_huge_level_is_refused_by_its_lines(line):
    with pytest.raises(InputError, match="over 30,000 lines"):
        planner.parse_level(line * 300_000)
