"""`sat` shares its work by how the layers grow, whatever the size of the level."""

import pytest

from planner import Board, Level, Molecule, Status, generate, solve
from planner.puzzle.geometry import distances, is_large
from tests.support import SHARED

with_reference_levels = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference levels")


def packed(side):
    """Pairs fill the board, but for the exit."""
    cells = [(x, y) for y in range(side) for x in range(side)]
    pairs = list(zip(cells[::2], cells[1::2], strict=True))[::-1]
    molecules = [Molecule(id_, pair) for id_, pair in enumerate(pairs)]
    return Level(tuple(molecules), board=Board(frozenset(cells), (-1, side // 2)))


def test_a_jammed_level_needs_only_the_clauses_of_the_placements_that_it_reaches():
    result = solve(packed(12), "sat:unroll=off,bound=0")
    assert (result.status, result.route) == (Status.UNSOLVABLE, "frontier")
    level = packed(12)
    placements = sum(len(distances(level, molecule)) for molecule in level.molecules)
    assert result.counts["clauses"] < placements * len(level.molecules)  # each against each other
    assert solve(packed(12)).route == "frontier"


@pytest.mark.parametrize("method", ["sat", "sat:beam=off", "sat-flow"])
def test_a_large_level_may_be_won_at_the_start(method):
    level = packed(12)
    board = Board(level.board.cells, exit=level.molecules[0].least_cell)
    assert solve(Level(level.molecules, board=board), method).turns == 0


def test_where_the_layers_stay_narrow_the_frontier_answers_alone():
    levels = [made.level for made in generate(source="dense", side=8, fill=80, count=6, seed=1)]
    few = [level for level in levels if solve(level, "bfs:max_positions=1000").status != "unknown"]
    assert len(few) > 2 and all(map(is_large, few))
    for level in few:
        result = solve(level)
        assert (result.route, result.counts["conflicts"]) == ("frontier", 0)


@with_reference_levels
@pytest.mark.parametrize("name", ["full-7x7-no-plan", "full-with-plan", "large-two-positions"])
def test_the_full_reference_boards_need_no_unrolling(name):
    level = SHARED / "inputs" / f"{name}.json"
    result, truth = solve(level), solve(level, "search")
    assert (result.status, result.turns) == (truth.status, truth.turns)
    assert result.counts["conflicts"] == 0


@with_reference_levels
def test_where_they_grow_slowly_the_frontier_overtakes_unrolling():
    result = solve(SHARED / "dense" / "8-62.json")
    assert (result.turns, result.lower_bound_from) == (24, "bounded-frontier")


@with_reference_levels
def test_where_they_grow_fast_unrolling_answers_before_the_frontier_gets_far():
    level = SHARED / "levels" / "large" / "1.json"
    result = solve(level)
    assert (result.turns, result.lower_bound_from) == (11, "unrolled")
    two_layers = solve(level, "sat-frontier:propagate=on", max_turns=2).counts["positions"]
    assert result.counts["positions"] < two_layers
