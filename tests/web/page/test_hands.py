"""The page under a finger, a mouse and a keyboard."""

import shutil

import pytest

from planner import Level, Molecule, format_level, load_level, parse_level
from tests.support import EASY, LARGER
from tests.web.page.player import DENSE, DESKTOP, PHONE, expect, layout_of, on_every_screen
from tests.web.serving import serving, slow_level

START = layout_of(load_level(EASY))
SHORT_PHONE = PHONE | {"viewport": {"width": 390, "height": 420}}  # too short, so the page scrolls
with_either_hand = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["mouse", "finger"])


def scrolled(player):
    return player.page.evaluate("scrollY")


@with_either_hand
@pytest.mark.parametrize("tilts", [0, 1])
def test_a_drag_moves_a_piece_along_its_path_and_pushes_others(visit, screen, tilts):
    player = visit(screen)
    player.press(*["view"] * tilts)
    player.drag(*[player.cell(*cell) for cell in ((4, 2), (3, 2), (3, 3), (0, 3))])
    player.reads("turns", "4")  # and no more, since piece 2 cannot give way
    assert player.board() == START | {"0": {(1, 3), (2, 3)}}
    assert player.page.locator("#board .mark").count() == 1
    player.drag(player.cell(1, 2), player.cell(2, 2))
    assert player.board() == START | {"0": {(2, 3), (3, 3)}, "2": {(2, 2), (1, 3)}}


def test_a_finger_on_a_piece_drags_it_and_elsewhere_scrolls(visit, in_chromium):
    player = visit(SHORT_PHONE)
    player.press("view")
    player.type("ArrowLeft", "ArrowDown")
    player.drag(player.cell(3, 3), player.cell(3, 2))
    player.reads("turns", "3")
    assert scrolled(player) == 0
    player.drag(player.cell(2, 5), player.cell(2, 1))
    assert scrolled(player) > 0


def test_a_swipe_in_set_up_takes_nothing_off(visit, in_chromium):
    player = visit(SHORT_PHONE)
    player.press("mode-setup")
    x, y = player.cell(4, 5)
    player.drag((x, y), (x, 2))
    assert player.board() == START
    player.sees("caption", "unless you press Take off")


@pytest.mark.parametrize("dead", [(4, 3), (3, 2)])
@pytest.mark.parametrize("drift", [-3, 0, 3])
def test_a_sideways_drag_takes_the_diagonal_that_is_free(visit, dead, drift):
    player = visit()
    level = Level((Molecule(0, ((3, 3),)),), frozenset([dead]))
    player.open_text(format_level(level))
    (x, y), (far_x, _) = player.cell(3, 3), player.cell(4, 2)
    player.drag((x, y), (far_x, y + drift))
    assert player.board()["0"] == {(4, 2)}
    player.reads("turns", "2")


def test_a_refused_move_marks_what_blocks_it(visit):
    player = visit()
    player.type("ArrowLeft", "ArrowUp")
    player.sees("caption", "dead cell (marked)")
    assert player.centre("#board .mark") == pytest.approx(player.cell(3, 1), abs=3)
    player.reads("turns", "1")


def test_quick_keys_are_all_played_in_order(visit):
    player = visit()
    player.type("ArrowLeft", "ArrowDown", *["ArrowLeft", "ArrowRight"] * 8, "u", "ArrowLeft")
    player.reads("turns", "18")
    assert player.board()["0"] == {(1, 3), (2, 3)}


def test_typing_12_chooses_piece_12(visit):
    player = visit()
    player.type("1", "2")
    assert player.chosen() == "2"  # this level has no piece of two digits
    player.open_file(DENSE)
    player.type("1", "2")
    assert player.chosen() == "12"
    player.type("y", "9", "9")
    player.sees("caption", "There is no piece 99")


def test_keys_work_after_the_file_picker(visit, tmp_path):
    player = visit()
    player.open_file(shutil.copy(EASY, tmp_path / "again.txt"))
    player.type("ArrowLeft")
    player.reads("turns", "1")


def test_a_level_is_set_up_by_keyboard_alone(visit):
    player = visit()
    player.press("mode-setup", "clear")
    for button in ("box-0", "box-dead"):
        player[button].focus()
        player.type("Enter")
    assert player.board() == {"0": {(3, 3), (4, 3)}, "dead": {(2, 3)}}
    player.type("0", "r", "d", "ArrowLeft", "ArrowUp")
    assert player.board() == {"0": {(3, 3), (3, 4)}, "dead": {(1, 2)}}
    player.type("Delete")
    assert player.board() == {"0": {(3, 3), (3, 4)}}


def places_of_controls(player):
    return player.page.evaluate(
        """() => Object.fromEntries(
          [...document.querySelectorAll("button[id], #board svg")]
            .filter((each) => each.checkVisibility() && !each.closest(".card"))
            .map((each) => [each.id, JSON.stringify(each.getBoundingClientRect())]))"""
    )


@on_every_screen
def test_controls_never_move(visit, screen):
    player = visit(screen)
    first_seen = places_of_controls(player)

    def press(*buttons):
        for button in buttons:
            player.press(button)
            for id_, place in places_of_controls(player).items():
                assert first_seen.setdefault(id_, place) == place, f"{id_} after {button}"

    press("go-RIGHT", "hint", "go-LEFT", "solution", "solution-play", "solution-play")
    press("solution-forward", "solution", "mode-setup", "paint", "box-dead", "clear", "undo")
    player.open_text(slow_level())
    first_seen = places_of_controls(player)  # the arrows have turned with the board
    press("hint", "cancel", "solution", "cancel")


@on_every_screen
def test_a_second_click_on_hint_plays_no_move(visit, screen):
    player = visit(screen)
    player.open_text(slow_level())
    place = player.centre("#hint")
    player.press_at(place)
    player.press_at(place)
    assert player.board() == layout_of(parse_level(slow_level()))
    player.reads("turns", "0")


@with_either_hand
def test_setting_up_and_saving(visit, screen):
    player = visit(screen)
    player.press("mode-setup", "clear")
    expect(player["mode-play"]).to_be_disabled()
    for piece, cell in (("0", (2, 3)), ("1", (3, 3))):
        player.drag(player.centre(f"#box-{piece}"), player.cell(*cell))
    player.sees("caption", "overlaps piece 0")
    player.drag(player.cell(4, 3), player.cell(5, 3))
    player.reads("caption", "Ready to play.")
    player.press("turn", "box-dead")
    player.press_at(player.cell(3, 0))
    player.press("paint-new")
    for cell in ((3, 5), (2, 4)):
        player.press_at(player.cell(*cell))
    player.press("paint", "show-files")
    player["format"].select_option("json")
    assert player.saved() == parse_level("#\n...\n.....\n...001..\n.2.1.\n.2.\n.")


def test_the_mouse_takes_a_piece_off_by_dragging_it_away(visit):
    player = visit()
    player.press("mode-setup")
    player.drag(player.cell(4, 5), player.centre("h1"))
    assert player.board().keys() == {"0", "2", "dead"}


@with_either_hand
def test_a_drag_after_painting_moves_and_does_not_reshape(visit, screen):
    player = visit(screen)
    player.press("mode-setup", "paint-new")
    player.drag(player.cell(2, 3), player.cell(4, 3))
    painted = START | {"3": {(2, 3), (3, 3), (4, 3)}}
    assert player.board() == painted
    player.drag(player.cell(4, 2), player.cell(3, 2))
    assert player.board() == painted | {"0": {(3, 2), (4, 2)}}
    expect(player["paint"]).to_have_attribute("aria-pressed", "false")
    player.press("undo", "undo")
    assert player.board() == START


def test_a_piece_dropped_on_another_lies_on_top_and_both_show(visit):
    player = visit()
    player.press("mode-setup", "clear")
    for piece in ("1", "0"):  # two of one shape
        player.drag(player.centre(f"#box-{piece}"), player.cell(2, 3))
    player.sees("caption", "overlaps")
    assert player["molecule-0"].bounding_box()["y"] < player["molecule-1"].bounding_box()["y"] - 5
    player.drag(player.cell(2, 3), player.cell(2, 2))
    assert player.board() == {"0": {(2, 2), (3, 2)}, "1": {(2, 3), (3, 3)}}


@on_every_screen
def test_a_piece_that_sticks_out_of_the_board_lies_under_no_button(visit, screen):
    player = visit(screen)
    player.press("mode-setup")
    for grabbed, dropped in (((5, 4), (3, 6)), ((3, 6), (6, 3)), ((3, 6), (3, 0))):
        player.drag(player.cell(*grabbed), player.cell(*dropped))
        player.sees("caption", "off the board")
        for ball in player.page.locator("#molecule-1 text").all():
            ball.click(trial=True)  # fails if anything else would get the click
            expect(ball).to_be_in_viewport(ratio=1)
        player.press("undo")


@on_every_screen
def test_errors_of_open_and_save_show_in_the_window_and_do_not_stay(visit, screen):
    player = visit(screen)
    player.open_text("nonsense")
    player.sees("file-note", "not a level")
    assert player.is_in_window("#file-note")
    assert player["text"].input_value() == "nonsense"
    player["text"].fill(LARGER.read_text())
    player.reads("file-note", "")
    player.press("open-text", "show-files")
    player["format"].select_option("tray")
    player.press("save")
    player.sees("file-note", "only the standard board")
    player.close_dialog()
    expect(player["caption"]).not_to_have_class("fault")
    player.press("show-files")
    player.reads("file-note", "")


def test_clear_gives_the_standard_board_and_take_all_off_keeps_this_one(visit):
    player = visit()
    wells = player.page.locator("#board [data-cell]")
    standard = wells.count()
    player.open_file(LARGER)
    player.press("mode-setup", "take-all-off")
    assert (player.board(), wells.count()) == ({}, len(load_level(LARGER).board.cells))
    player.press("undo", "clear")
    assert (player.board(), wells.count()) == ({}, standard)
    player.reads("title", "")
    assert player["max-turns"].input_value() == ""


def test_saving_a_drawing_says_that_the_turn_limit_is_left_out(visit, in_chromium):
    player = visit()
    player.press("mode-setup")
    player["max-turns"].fill("twelve")
    player.press("mode-play")
    player.sees("caption", 'not "twelve"')
    player["max-turns"].fill("12")
    player.press("mode-play", "show-files")
    player["format"].select_option("tray")
    with player.page.expect_download() as download:
        player.press("save")
    player.sees("file-note", "the level's 12 is left out")
    assert download.value.path().read_text() == format_level(load_level(EASY), "tray")


def test_a_title_is_the_files_name_and_stays_text(visit, tmp_path):
    name = "<img src=x onerror=alert(1)> {{7}}.txt"
    with serving(shutil.copy(EASY, tmp_path / name)) as (address, _):
        player = visit(address=address)
        player.reads("title", name)
        player.reads("optimum", "8")
        assert tmp_path.name not in player.page.url
