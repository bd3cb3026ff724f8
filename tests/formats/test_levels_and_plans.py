import json
import re

import pytest

from planner import InputError, format_level, load_level, parse_level
from planner.formats.levels import FORMATS
from planner.formats.plans import format_plan, parse_plan
from tests.support import EASY, LARGER, MEDIUM, cli, random_level

TEXT = "9\n1\n3 0\n4\n0 2 3\n0 3 3\n7 1 3\n7 2 2\n"
LEVEL = parse_level(TEXT)


@pytest.mark.parametrize("name", FORMATS)
def test_round_trip(name):
    levels = [random_level(seed).limited_to(30) for seed in range(100)]
    fitting = [each for each in levels if each.board == LEVEL.board and max(each.ids) < 10]
    assert len(fitting) > 10
    for level in levels if name == "json" else fitting:
        expected = level if name in ("json", "codingame") else level.limited_to(None)
        assert parse_level(format_level(level, name)) == expected


def test_the_two_drawings():
    diamond = ["#", "...", ".7...", "..700...", ".....", "...", "."]
    tray = [".", "...#", "77.", ".0..", ".0.", "....", "...", "...."]
    assert parse_level("\n".join(diamond)) == parse_level("\n".join(tray)) == LEVEL.limited_to(None)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "title": lambda text: f"Défi 12 (expert)\n=======\n{text}".encode("cp1252"),
    "heading": lambda text: f"# Level 12\n```\n{text}```\n".encode(),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("habit", SAVED_AS)
def test_a_file_as_people_save_it(tmp_path, name, habit):
    text = format_level(LEVEL, name)
    (tmp_path / "level").write_bytes(SAVED_AS[habit](text))
    assert load_level(tmp_path / "level") == parse_level(text)


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace(" ", ","),
        re.sub(r"(\d) (\d)\n", r"(\1, \2)\n", TEXT),
        re.sub(r"(\d) (\d)\n", r"[\1;\2]\n", TEXT),
        TEXT.replace("9\n", "9  # maxTurns\n"),
        TEXT.replace("\n", " "),
        TEXT + "7 UP\n4\n0 2 3\n0 3 3\n7 1 2\n7 2 1\n",
    ],
)
def test_codingame_text_as_people_type_it(text):
    assert parse_level(text) == LEVEL


def test_json_with_decimal_points():
    assert parse_level(re.sub(r"(\d)", r"\1.0", format_level(LEVEL))) == LEVEL


def as_json(**changes):
    return json.dumps(json.loads(format_level(LEVEL)) | changes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.replace("7 1 3", "7 2 3"), "line 7: cell (2, 3) of molecule 7 overlaps molecule 0"),
        (TEXT.replace("7 1 3", "7 0 0"), "line 7: cell (0, 0) of molecule 7 is off the board"),
        (TEXT.replace("7 1 3", "7 3 0"), "line 7: cell (3, 0) of molecule 7 is on a dead cell"),
        (TEXT.replace("\n0 ", "\n1 "), "line 5: there is no Virus"),
        (TEXT.replace("\n4\n", "\n5\n"), "line 4: cellCount is 5, but"),
        (TEXT.replace("\n4\n", "\n3\n"), "line 4: cellCount is 3, but"),
        (TEXT.replace("\n1\n", "\n2\n"), "line 2: deadCount is 2, but"),
        (TEXT.replace("0 3 3", "0 3 x"), "line 6: expected 'moleculeId x y'"),
        (TEXT.replace("9\n", "9.5\n"), "line 1: expected maxTurns"),
        (TEXT + TEXT, "line 9: found '9' after the 4 cells"),
        ("9\n", "line 1: the file ends before deadCount"),
        ("hello", "line 1: this is not a level"),
        ("", "line 1: the file is empty"),
        ("\x89PNG\r\n\x1a\n\0\0\0", "binary data"),
        (" " * (1 << 20) + TEXT, "over 1 MiB"),
        (".\n...\n....\n..00....\n.....\n...\n.", "line 3: this row of the diamond needs 5"),
        (".\n...\n..x..\n..00....\n.....\n...\n.", "line 3: 'x' is none of"),
        ('{"version": 1,\n "molecules": [}', "line 2: bad JSON"),
        ('{"a":' + "[" * 100_000, "nests too deeply"),
        (as_json(version=2), "reads up to version 1"),
        (as_json(maxturns=3), "unknown field `maxturns`"),
        (as_json(dead=[[1, True]]), "dead[0][1]: expected `int`, got `bool`"),
        (
            as_json(molecules=[{"id": 0, "cells": []}]),
            "molecules[0].cells: expected `array` of length >= 1",
        ),
    ],
    ids=lambda value: value[:30].encode("unicode_escape").decode(),
)
def test_bad_input_names_the_place_and_the_cause(tmp_path, content, message):
    (tmp_path / "bad").write_text(content)
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        load_level(tmp_path / "bad")
    assert str(raised.value).startswith(str(tmp_path / "bad"))


@pytest.mark.parametrize("name", FORMATS)
def test_damage_never_raises_anything_else(name):
    text, refused = format_level(LEVEL, name), 0
    for index in range(len(text)):
        for insert in ("", "-", "9", "\n", "{", "²"):
            try:
                parse_level(text[:index] + insert + text[index + 1 :])
            except InputError:
                refused += 1
    assert refused > len(text)


def test_plans_as_people_write_them():
    plan = parse_plan("My try\n1. 0 left\n2) 12 Up\nTurn 3: 4 RIGHT # stuck?\n4 7,down\n\n3 ↖\n")
    assert format_plan(plan) == "0 LEFT\n12 UP\n4 RIGHT\n7 DOWN\n3 LEFT\n"
    for bad in ("0 LEFT\n0 SIDEWAYS", "0 LEFT\nLEFT", "\nnonsense"):
        with pytest.raises(InputError, match="line 2"):
            parse_plan(bad)


def test_convert(tmp_path):
    converted = cli("convert", "-", "--to", "json", stdin=MEDIUM.read_text())
    assert parse_level(converted.stdout) == load_level(MEDIUM)
    refused = cli("convert", LARGER, "--to", "tray")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "only the standard board" in refused.stderr
    with pytest.raises(InputError, match="ids up to 9"):
        format_level(parse_level(TEXT.replace("7 ", "12 ")), "diamond")
    (tmp_path / "mine").write_text(EASY.read_text())
    assert cli("convert", tmp_path / "mine", "--to", "json", "--out", tmp_path / "mine").returncode
    assert (tmp_path / "mine").read_text() == EASY.read_text()
