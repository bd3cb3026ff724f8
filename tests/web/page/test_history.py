"""Back and Forward go through the levels. Undo goes through the moves, or the edits, of one."""

import pytest

from planner import load_level
from tests.support import EASY, LARGER, MEDIUM
from tests.web.page.player import PHONE, expect, layout_of

START = layout_of(load_level(EASY))
AFTER_LEFT = START | {"0": {(3, 2), (4, 2)}}


def place_by_hand(player):
    player.press("mode-setup", "clear")
    for piece, cell in (("0", (2, 3)), ("dead", (3, 5))):
        player.drag(player.centre(f"#box-{piece}"), player.cell(*cell))
    placed = {"0": {(2, 3), (3, 3)}, "dead": {(3, 5)}}
    assert player.board() == placed
    return placed


@pytest.mark.parametrize(
    ("discard", "way_back"),
    [
        (lambda player: player.new_challenge(12), "back-to-level"),
        (lambda player: player.open_text(LARGER.read_text()), "back-to-level"),
        (lambda player: player.press("clear"), "undo"),
        (lambda player: player.press("take-all-off"), "undo"),
    ],
    ids=["challenge", "open", "clear", "take-all-off"],
)
def test_a_level_placed_by_hand_comes_back_by_touch_even_after_a_reload(visit, discard, way_back):
    player = visit(PHONE)
    placed = place_by_hand(player)
    discard(player)
    other = player.board()
    assert other != placed
    player.reload()
    player.press(way_back)
    assert player.board() == placed
    expect(player["box"]).to_be_visible()
    if way_back == "undo":
        player.press("redo")
    else:
        player.travel(-1)
    assert player.board() == other


def test_undo_never_leaves_a_level_but_the_caption_offers_the_whole_game_before_it(visit):
    player = visit()
    expect(player["back-to-level"]).to_be_hidden()
    player.type("ArrowLeft")
    player.open_file(LARGER)
    player.type("u")
    player.follow_a_hint()
    expect(player["back-to-level"]).to_be_hidden()
    player.type("u", "u", "u")
    assert player.board() == layout_of(load_level(LARGER))
    expect(player["back-to-level"]).to_have_attribute("title", f"Back to {EASY.name}")
    player.press("back-to-level")
    assert player.board() == AFTER_LEFT
    assert player.level() == load_level(EASY)
    player.reads("title", EASY.name)
    player.reads("turns", "1")


def test_undo_in_play_leaves_the_pieces_of_a_level_that_back_has_led_to(visit):
    player = visit()
    placed = place_by_hand(player)
    player.new_challenge(5)
    player.travel(-1)
    player.press("mode-play")
    player.type(*"u" * 8)
    assert player.board() == placed


def test_an_edit_that_is_undone_leaves_the_game_in_progress(visit):
    player = visit()
    player.type("ArrowLeft")
    player.press("mode-setup", "mode-play")
    assert player.board() == AFTER_LEFT
    player.press("mode-setup")
    player.drag(player.cell(3, 1), player.cell(3, 3))
    player.reads("title", f"{EASY.name} (edited)")
    player.press("undo", "mode-play")
    assert player.board() == AFTER_LEFT
    player.reads("title", EASY.name)
    player.press("undo")
    assert player.board() == START


def test_after_restart_the_caption_and_redo_bring_the_moves_back(visit):
    player = visit()
    player.type("ArrowLeft", "ArrowDown")
    played = player.board()
    player.press("restart")
    assert player.board() == START
    expect(player["undo"]).to_be_disabled()
    player.reads("back-to-turn", "Back to turn 2")
    player.press("back-to-turn")
    assert player.board() == played != START
    player.press("restart")
    player.reload()
    player.press("redo", "redo")
    assert player.board() == played


def test_a_game_that_a_line_of_the_solution_replaces_is_offered_back(visit):
    player = visit()
    player.press("solution")
    player.type("0", "ArrowLeft", "ArrowDown")
    own = player.board()
    player.page.locator("#slides button").first.click()
    player.press("solution-forward")
    assert player.board() != own
    player.press("back-to-turn")
    assert player.board() == own


def test_back_returns_to_the_previous_level_and_its_moves(visit):
    player = visit()
    player.type("ArrowLeft")
    player.open_file(MEDIUM)
    player.follow_a_hint()
    player.follow_a_hint()
    later = player.board()
    player.travel(-1)
    assert player.board() == AFTER_LEFT
    player.reads("title", EASY.name)
    player.travel(1)
    assert player.board() == later
    player.reads("title", MEDIUM.name)


def test_back_twice_before_an_answer_goes_back_two_levels_and_keeps_forward(visit):
    player = visit()
    player.open_file(MEDIUM)
    player.open_text(LARGER.read_text())
    with player.slow_answers():
        player.travel(-1)
        player.travel(-1)
    assert player.board() == START
    for level in (MEDIUM, LARGER):
        player.travel(1)
        assert player.board() == layout_of(load_level(level))


def test_a_move_between_back_and_forward_is_played_in_the_level_between(visit):
    player = visit()
    player.open_file(MEDIUM)
    with player.slow_answers():
        player["view"].click()
        player.travel(-1)
        player.page.keyboard.press("ArrowLeft")
        player.travel(1)
    assert player.board() == layout_of(load_level(MEDIUM))
    player.travel(-1)
    assert player.board() == AFTER_LEFT


def test_a_level_whose_entry_the_browser_has_dropped_is_among_the_earlier_ones(visit):
    player = visit(PHONE)
    player.open_file(MEDIUM)
    placed = place_by_hand(player)
    player.travel(-1)
    player.new_challenge(4)
    player.reload()
    player.return_to("your own level")
    assert player.board() == placed


def test_back_works_from_the_addresses_alone_if_the_storage_is_full(visit):
    player = visit()
    player.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")
    player.type("ArrowLeft")
    player.open_file(MEDIUM)
    player.reload()
    player.travel(-1)
    assert player.board() == AFTER_LEFT
    player.travel(1)
    player.reads("title", MEDIUM.name)


@pytest.mark.parametrize("undo", [lambda p: p.type("u"), lambda p: p.press_at(p.centre("#undo"))])
def test_undo_in_play_stops_at_turn_0_and_in_set_up_takes_back_edits(visit, undo):
    player = visit(PHONE)
    placed = place_by_hand(player)
    player.press("mode-play", "go-LEFT", "go-RIGHT")
    for _ in range(5):
        undo(player)
    expect(player["undo"]).to_be_disabled()
    player.reads("turns", "0")
    assert player.board() == placed
    player.press("go-UP", "mode-setup", "undo")
    assert player.board() == {"0": placed["0"]}
    player.press("redo", "mode-play")
    player.reads("turns", "1")


def test_a_step_that_changes_nothing_needs_no_undo(visit):
    player = visit()
    player.press("mode-setup", "clear", "clear", "undo")
    assert player.board() == START


def test_moves_can_still_be_undone_after_a_change_of_the_turn_limit(visit):
    player = visit()
    player.type("ArrowLeft")
    player.press("mode-setup")
    player["max-turns"].fill("12")
    player.press("mode-play", "undo")
    player.reads("count", "0/12")
    assert player.board() == START
