"""The page does only what the player has asked for."""

import pytest

from planner import load_level
from tests.support import EASY
from tests.web.page.player import DENSE, DESKTOP, PHONE, expect, layout_of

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


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_five_quick_taps_paint_five_cells(visit, screen):
    player = visit(screen)
    player.press("mode-setup")
    cells = {(x, 3) for x in range(1, 6)}
    points = [player.centre("#clear"), player.centre("#paint-new")]
    with player.slow_answers():
        for point in points + [player.cell(*cell) for cell in cells]:
            player.tap(point)
    assert player.board() == {"0": cells}


def test_a_drag_finds_the_piece_that_is_still_on_its_way(visit):
    player = visit()
    player.press("mode-setup", "clear")
    with player.slow_answers():
        player.drag_by_mouse(player.centre("#box-0"), player.cell(2, 3))
        player.drag_by_mouse(player.cell(2, 3), player.cell(2, 2))
    assert player.board() == {"0": {(2, 2), (3, 2)}}


@pytest.mark.parametrize(
    "second_grip", [(3, 3), (4, 2)], ids=["where-it-will-be", "where-it-shows"]
)
def test_two_quick_drags_in_play_follow_their_whole_paths(visit, second_grip):
    player = visit()
    x, y = second_grip
    with player.slow_answers():
        player.drag_by_mouse(player.cell(4, 2), player.cell(3, 2), player.cell(3, 3))
        player.drag_by_mouse(player.cell(x, y), player.cell(x - 1, y))
    player.reads("turns", "3")
    assert player.board() == START | {"0": {(2, 3), (3, 3)}}


def test_a_button_whose_mode_has_gone_says_so(visit):
    player = visit()
    player.press("mode-setup")
    with player.slow_answers():
        player["mode-play"].click()
        player["clear"].click()
    assert player.board() == START
    player.sees("caption", "Clear was left out")


def test_a_double_click_opens_one_challenge(visit):
    player = visit()
    player.press("show-challenge")
    with player.slow_answers():
        player.page.locator("#grades button").first.dblclick()
    player.travel(-1)
    assert player.board() == START


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_a_typed_limit_is_taken_before_a_drag_from_the_box(visit, screen):
    player = visit(screen)
    player.press("mode-setup")
    player["max-turns"].press_sequentially("12")
    player.drag(player.centre("#box-dead"), player.cell(3, 3))
    player.reload()
    expect(player["max-turns"]).to_have_value("12")
    assert player.board()["dead"] == START["dead"] | {(3, 3)}


def test_a_faulty_limit_stays_in_sight_until_it_is_mended(visit):
    player = visit()
    player.press("mode-setup")
    player["max-turns"].press_sequentially("1e3")
    player.drag(player.centre("#box-dead"), player.cell(3, 3))
    player.sees("caption", 'not "1e3"')
    player.press("mode-play")
    expect(player["max-turns"]).to_have_value("1e3")
    player["max-turns"].fill("")
    player.press("mode-play")
    player.reads("count", "0")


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
