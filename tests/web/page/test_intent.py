"""The page does only what the player has asked for."""

import pytest

from planner import load_level
from tests.support import EASY, MEDIUM
from tests.web.page.player import DENSE, DESKTOP, PHONE, layout_of

START = layout_of(load_level(EASY))


@pytest.mark.parametrize("mode", ["mode-play", "mode-setup"])
def test_a_pinch_on_a_piece_zooms_and_moves_nothing(visit, in_chromium, mode):
    player = visit(PHONE)
    player.press(mode)
    on_the_virus = player.cell(4, 2), player.cell(2, 2)
    player.pinch(on_the_virus, (player.cell(4, 3), player.cell(4, 5)))
    assert player.page.evaluate("visualViewport.scale") > 1
    assert player.board() == START


def test_the_arrows_move_the_piece_that_shows_as_chosen(visit):
    player = visit()
    player.press("mode-setup")
    player.type("1", "Delete")
    player.press("mode-play")
    assert player.chosen() == "0"
    player.type("ArrowLeft")
    assert player.board()["0"] == {(3, 2), (4, 2)}


def test_a_click_between_two_digits_makes_them_two_numbers(visit):
    player = visit()
    player.open_file(DENSE)
    title = player.centre("h1")
    player.page.keyboard.press("5")
    player.page.mouse.click(*title)
    player.type("7")
    assert player.chosen() == "7"


def test_a_tap_during_a_slow_answer_is_left_out(visit):
    player = visit()
    player.press("mode-setup", "clear", "box-0")
    first, second = player.cell(2, 3), player.cell(3, 5)
    with player.slow_answers():
        player.page.mouse.click(*first)
        player.page.mouse.click(*second)
    assert player.board() == {"0": {(2, 3), (3, 3)}}
    player.sees("caption", "left out")


def test_an_arrow_that_is_tapped_for_one_level_does_not_play_the_next(visit):
    player = visit()
    player.open_file(MEDIUM)
    with player.slow_answers():
        player["undo"].click()
        player["go-LEFT"].click()
    assert player.board() == START
    player.press("redo")
    player.reads("title", MEDIUM.name)


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_a_stroke_that_starts_on_the_painted_piece_paints(visit, screen):
    player = visit(screen)
    player.press("mode-setup", "clear", "paint-new")
    player.press_at(player.cell(1, 3))
    player.drag(player.cell(1, 3), player.cell(3, 3), player.cell(4, 4))
    assert player.board() == {"0": {(1, 3), (2, 3), (3, 3), (4, 4)}}
    player.press_at(player.cell(4, 4))
    assert player.board() == {"0": {(1, 3), (2, 3), (3, 3)}}


def test_a_quick_stroke_skips_no_cell_and_is_one_step(visit):
    player = visit()
    player.press("mode-setup", "clear", "paint-new")
    start, end = player.cell(1, 3), player.cell(6, 3)
    player.page.mouse.move(*start)
    player.page.mouse.down()
    player.page.mouse.move(*end)
    player.page.mouse.up()
    assert player.board() == {"0": {(x, 3) for x in range(1, 7)}}
    player.press("undo")
    assert player.board() == {}
