"""`sat` sees at once that a large level with few positions has no plan."""

import pytest

from planner import Board, Level, Molecule, Progress, Status, load_level, solve
from planner.methods.sat.frontier.jams import FIRST_LEASH, is_jammed
from tests.support import SHARED, answer_of, random_level, sketch


def jammed(level):
    return is_jammed(level, Progress(), "minisat22")


def test_it_agrees_with_bfs():
    levels = [random_level(seed) for seed in range(120)]
    unsolvable = [answer_of("bfs", level).status is Status.UNSOLVABLE for level in levels]
    assert 10 < sum(unsolvable) < 110
    assert list(map(jammed, levels)) == unsolvable


def test_a_win_beyond_the_first_leash_is_not_missed():
    corridor = "." * 5 * FIRST_LEASH
    assert not jammed(sketch(f"E{corridor}0"))
    assert jammed(sketch(f"E1{corridor}0"))


def packed(side):
    """Pairs fill the board, but for the exit and one cell."""
    cells = [(x, y) for y in range(side) for x in range(side)]
    pairs = list(zip(cells[::2], cells[1::2], strict=True))[::-1]
    molecules = [Molecule(id_, pair) for id_, pair in enumerate(pairs)]
    return Level(tuple(molecules), board=Board(frozenset(cells), (-1, side // 2)))


def test_sat_builds_only_the_clauses_near_the_start():
    result = solve(packed(12))
    assert (result.status, result.route) == (Status.UNSOLVABLE, "frontier")
    assert result.counts["clauses"] < 50_000


def test_the_reference_level_with_two_positions():
    path = SHARED / "inputs" / "large-two-positions.json"
    if not path.exists():
        pytest.skip("needs the reference levels")
    result = solve(load_level(path))
    assert (result.status, result.counts["positions"]) == (Status.UNSOLVABLE, 2)
    assert result.counts["clauses"] < 50_000
