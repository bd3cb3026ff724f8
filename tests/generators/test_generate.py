import pytest

from planner import generate, load_level, solve
from tests.support import cli, csv_rows, visible_in


def contents(folder):
    return {name: (folder / name).read_text() for name in visible_in(folder)}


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


def test_a_request_that_cannot_be_met(tmp_path):
    run = cli("generate", "--out", tmp_path, "--molecules", 1, "--turns", "90-99", "--timeout", 0.5)
    assert run.returncode == 3
    assert "made 0 of 10" in run.stderr
    for flags in ("--turns 9-3", "--molecules 12", "--radius 1", "--dead 99"):
        assert cli("generate", "--out", tmp_path, *flags.split()).returncode == 2


def test_dense_levels_are_as_full_as_asked_and_have_no_answers(tmp_path):
    request = ["--source", "dense", "--side", 9, "--fill", 50, "--count", 3]
    for name in "ab":
        run = cli(
            "generate", "--out", tmp_path / name, *request, env={"PYTHONHASHSEED": str(ord(name))}
        )
        assert run.returncode == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert sorted(contents(tmp_path / "a")) == ["1.json", "2.json", "3.json"]
    levels = {load_level(path) for path in tmp_path.glob("a/*.json")}
    assert len(levels) == 3
    for level in levels:
        assert 41 <= sum(len(molecule.cells) for molecule in level.molecules) <= 43
        assert (len(level.dead), level.board.exit) == (3, (-1, 4))


def test_side_and_fill_take_ranges():
    levels = [made.level for made in generate(source="dense", side="6-8", fill=(20, 50), count=20)]
    squares = [len(level.board.cells) - 1 for level in levels]
    covered = [sum(len(molecule.cells) for molecule in level.molecules) for level in levels]
    fills = [100 * cells / square for cells, square in zip(covered, squares, strict=True)]
    assert set(squares) == {36, 49, 64}
    assert 20 <= min(fills) < 30 and 40 < max(fills) < 58  # the last enzyme may overshoot


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--side 9", "go with --source dense"),
        ("--source dense --side 21", "side is from 4 to 20"),
        ("--source dense --side 8-21 --count 1", "side is from 4 to 20, not 21"),
        ("--source dense --fill 100", "fill is from 0 to 90"),
        ("--source dense --turns 5", "alone"),
    ],
)
def test_a_bad_request_for_dense_levels(tmp_path, flags, cause):
    run = cli("generate", "--out", tmp_path / "set", *flags.split())
    assert (run.returncode, cause in run.stderr) == (2, True)
