"""The library does what the commands do, and names every type that it returns."""

import inspect
import sys
from typing import get_args, get_type_hints

import pytest
from pysat.solvers import Solver

import planner
from planner import InputError
from planner.methods.sat.options import EncodingLike
from tests.support import COMMAND, EASY, EASY_TURNS, LARGER, MEDIUM, Listener, cli


def our_classes_in(annotation):
    if isinstance(annotation, type) and annotation.__module__.startswith("planner."):
        yield annotation
    for argument in get_args(annotation):
        yield from our_classes_in(argument)


def test_every_type_that_a_call_returns_is_exported():
    public = [getattr(planner, name) for name in planner.__all__]
    names = {"EncodingLike": EncodingLike}  # `solve` imports it only for type checkers
    found = []
    for function in filter(inspect.isfunction, public):
        found += our_classes_in(get_type_hints(function, localns=names)["return"])
    for kind in found:  # it grows by the types of their fields
        fields = () if kind is planner.Method else get_type_hints(kind).values()
        found += {each for field in fields for each in our_classes_in(field)} - set(found)
    assert {planner.Verdict, planner.Hint, planner.Claim, planner.Attempt} <= set(found)
    assert [kind for kind in found if kind not in public] == []


def test_type_checkers_see_the_same_names():
    source = inspect.getsource(planner)
    for home, names in planner._HOMES.items():
        for name in names:
            assert f"from planner.{home} import {name} as {name}\n" in source
    assert source.count(" as ") == len(planner.__all__)


def test_convert(tmp_path):
    remarks = []
    text = planner.convert(MEDIUM, "tray", tmp_path / "tray.txt", watcher=Listener(remarks))
    assert text == (tmp_path / "tray.txt").read_text()
    assert text == cli("convert", MEDIUM, "--to", "tray").stdout
    assert remarks == ["a drawing has no turn limit, so the level's 150 is left out"]
    level = planner.load_level(EASY)
    assert planner.parse_level(planner.convert(level, "json", max_turns=9)) == level.limited_to(9)
    with pytest.raises(InputError, match="input file"):
        planner.convert(tmp_path / "tray.txt", "json", tmp_path / "tray.txt")


def test_decode(tmp_path):
    answer = tmp_path / "answer.txt"
    with Solver(bootstrap_with=planner.Formula(EASY, EASY_TURNS, "compact").cnf) as solver:
        assert solver.solve()
        answer.write_text(f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n")
    assert planner.check(EASY, planner.decode(EASY, answer, encoding="compact").plan).won
    with pytest.raises(InputError, match="no model of this level's formula"):
        planner.decode(EASY, answer)
    for text, is_refuted in (("s UNSATISFIABLE", True), ("s UNKNOWN", False)):
        answer.write_text(text)
        assert planner.decode(EASY, answer) == planner.Decoded(None, is_refuted)


def test_referee(tmp_path):
    replay = tmp_path / "plan.txt"
    game = planner.referee(EASY, [*COMMAND, "bot"], turn_timeout=9, replay=replay)
    assert (game.won, game.turns, game.optimum) == (True, EASY_TURNS, EASY_TURNS)
    assert replay.read_text().splitlines() == list(map(str, game.moves))
    lost = planner.referee(planner.load_level(EASY), [sys.executable, "-c", "print('0 RIGHT')"])
    assert (lost.won, lost.moves, lost.optimum) == (False, (), None)
    assert str(lost).startswith("lost on turn 1: 0 RIGHT is illegal")


@pytest.mark.parametrize(
    ("level", "command", "limit", "cause"),
    [
        (EASY, "python bot.py", 1, "a command is a list"),
        (EASY, [], 1, "a command is a list"),
        (EASY, ["python"], 0, "above 0"),
        (LARGER, ["python"], 1, "another board"),
    ],
)
def test_what_the_referee_refuses(level, command, limit, cause):
    with pytest.raises(InputError, match=cause):
        planner.referee(level, command, turn_timeout=limit)
