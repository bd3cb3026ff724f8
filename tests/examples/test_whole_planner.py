"""examples/whole_planner.py, against `bfs`."""

import runpy
import subprocess
import sys

import pytest

from planner import format_level, parse_level
from planner.formats.plans import parse_plan
from planner.puzzle.board import STANDARD_BOARD
from planner.puzzle.rules import require_win
from tests.support import MEDIUM, MEDIUM_TURNS, ROOT, answer_of, random_level

SCRIPT = ROOT / "examples" / "whole_planner.py"

# If 1 and 2 could push each other aside while the Virus steps, seven turns would do.
INTERLOCKED = """
        .
      . . .
    . 1 2 . .
. . . 2 1 . . .
    . . # . 0
      # . .
        .
"""


@pytest.fixture
def plan_for(tmp_path, monkeypatch, capsys):
    def plan_for(level):
        (tmp_path / "level.txt").write_text(format_level(level, "codingame"))
        monkeypatch.setattr(sys, "argv", ["whole_planner.py", str(tmp_path / "level.txt")])
        try:
            runpy.run_path(str(SCRIPT))
        except SystemExit:
            return None
        return parse_plan(capsys.readouterr().out)

    return plan_for


def test_it_agrees_with_bfs(plan_for):
    levels = [random_level(seed).limited_to(7) for seed in range(250)]
    lengths = []
    for level in (level for level in levels if level.board == STANDARD_BOARD):
        shortest = answer_of("bfs", level).plan
        plan = plan_for(level)
        assert (plan is None) == (shortest is None), level
        if plan is not None:
            require_win(level, plan)
            assert len(plan) == len(shortest), level
        lengths.append(plan and len(plan))
    assert {None, 3, 5, 7} <= set(lengths)


def test_interlocked_molecules_do_not_move_by_themselves(plan_for):
    level = parse_level(INTERLOCKED).limited_to(9)
    plan = plan_for(level)
    require_win(level, plan)
    assert len(plan) == len(answer_of("bfs", level).plan) == 8


def test_it_needs_nothing_of_ours():
    without_planner = (
        f"import runpy, sys; sys.modules['planner'] = None; runpy.run_path({str(SCRIPT)!r})"
    )
    run = subprocess.run([sys.executable, "-c", without_planner, MEDIUM], capture_output=True)
    assert len(run.stdout.splitlines()) == MEDIUM_TURNS


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples" / "levels").iterdir()), ids=lambda p: p.name
)
def test_it_solves_an_example_or_says_what_it_reads(path, tmp_path):
    text = path.read_text()
    is_numbers = "." not in text and path.suffix == ".txt"
    if is_numbers:  # with a turn limit of 1, which is quick
        text = "1\n" + text.partition("\n")[2]
    (tmp_path / "level").write_text(text)
    run = subprocess.run(
        [sys.executable, SCRIPT, tmp_path / "level"], capture_output=True, text=True
    )
    (line,) = run.stderr.splitlines()
    assert ("no plan has 1 turns" if is_numbers else "convert --to codingame") in line
