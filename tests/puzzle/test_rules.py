import pytest

from planner import Board, Direction, InputError, Level, Molecule, Move, is_won
from planner.puzzle.rules import IllegalMove, play, replay
from tests.support import sketch

LEFT, UP, RIGHT, DOWN = Direction


def after(level, molecule, direction):
    return level.starting_at(play(level, level.start, Move(molecule, direction)).after)


def test_a_push_runs_down_the_chain_and_spares_bystanders():
    assert after(sketch("E012.3"), 0, RIGHT) == sketch("E.0123")


def test_a_molecule_bumped_twice_moves_once():
    assert after(sketch("E013..", " 023.."), 0, RIGHT) == sketch("E.013.", " .023.")


def test_an_interlocked_pair_moves_together_when_one_is_chosen():
    level = sketch("E0.12.", "  .21.")
    assert after(level, 2, RIGHT) == sketch("E0..12", "  ..21")
    assert after(level, 0, RIGHT) == sketch("E.012.", "  .21.")


@pytest.mark.parametrize(
    ("rows", "move", "cause"),
    [
        (["E.01"], Move(0, RIGHT), r"molecule 1 would leave the board at \(4, 0\)"),
        (["E#10"], Move(0, LEFT), r"molecule 1 would hit the dead cell \(1, 0\)"),
        (["E.0."], Move(5, LEFT), "no molecule 5"),
    ],
)
def test_an_illegal_move_names_the_molecule_and_the_cell(rows, move, cause):
    with pytest.raises(IllegalMove, match=cause):
        replay(sketch(*rows), [move])


def test_the_virus_wins_when_pushed_out_and_an_enzyme_on_the_exit_does_not():
    pushed = after(sketch("E01"), 1, LEFT)
    assert is_won(pushed, pushed.start)
    blocked = after(sketch("E10"), 0, LEFT)
    assert not is_won(blocked, blocked.start)


def test_no_move_follows_the_win():
    with pytest.raises(IllegalMove, match=r"turn 2 .* already won"):
        replay(sketch("E0"), [Move(0, LEFT), Move(0, RIGHT)])


def test_levels_and_boards_built_in_code_are_checked():
    with pytest.raises(InputError, match="overlaps"):
        Level((Molecule(0, ((3, 3),)), Molecule(1, ((3, 3),))))
    with pytest.raises(InputError, match="the most is 400"):
        Board.diamond(14)
