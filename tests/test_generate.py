import pytest

from planner import load_level, solve
from tests.support import cli, csv_rows


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("flags", "molecules", "cells"),
    [
        ("--molecules 4", 4, 26),
        ("--molecules 3 --singles 1", 4, 26),
        ("--molecules 3 --shapes random --size 3-5 --radius 4", 3, 42),
    ],
)
def test_levels_fit_the_request_and_have_the_stated_optimum(tmp_path, flags, molecules, cells):
    request = ["--count", 3, "--turns", "9-12", "--dead", 2, *flags.split()]
    assert cli("generate", "--out", tmp_path, *request).returncode == 0
    rows = csv_rows(tmp_path / "expected.csv")
    levels = [load_level(tmp_path / row["level"]) for row in rows]
    assert len(set(levels)) == 3
    for row, level in zip(rows, levels, strict=True):
        assert 9 <= solve(level, "sat").turns == int(row["turns"]) <= 12
        assert (len(level.ids), len(level.dead), len(level.board.cells)) == (molecules, 2, cells)


def test_the_seed_decides(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        request = ["--count", 2, "--seed", seed, "--molecules", 4]
        cli("generate", "--out", tmp_path / name, *request, env={"PYTHONHASHSEED": str(ord(name))})
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "a")["1.txt"] != contents(tmp_path / "c")["1.txt"]
    assert cli("generate", "--out", tmp_path / "a").returncode == 2


def test_a_request_that_cannot_be_met(tmp_path):
    run = cli("generate", "--out", tmp_path, "--molecules", 1, "--turns", "90-99", "--timeout", 0.5)
    assert run.returncode == 3
    assert "made 0 of 10" in run.stderr
    for flags in ("--turns 9-3", "--molecules 12", "--radius 1", "--dead 99"):
        assert cli("generate", "--out", tmp_path, *flags.split()).returncode == 2
