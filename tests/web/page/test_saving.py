"""Save writes what the player means, and says what that was."""

from planner import format_level, load_level, parse_level
from tests.support import EASY, LARGER, MEDIUM
from tests.web.page.player import layout_of


def test_pasted_text_is_what_is_saved_and_is_never_replaced(visit):
    player = visit()
    player.press("show-files")
    player["text"].fill(MEDIUM.read_text())
    assert player.saved() == load_level(MEDIUM)
    player.sees("file-note", "Saved the text above")
    player["subject"].select_option("level")
    assert player.saved() == load_level(EASY)
    player.press("show-text")
    player.sees("file-note", "would replace what you have typed")
    player.close_dialog()
    player.press("show-files")
    assert player["text"].input_value() == MEDIUM.read_text()
    player["text"].fill("nonsense")
    player.press("save")
    player.sees("file-note", "not a level")


def test_pasted_text_is_no_longer_what_is_saved_once_another_level_is_opened(visit):
    player = visit()
    player.press("show-files")
    player["text"].fill(MEDIUM.read_text())
    player.close_dialog()
    player.open_file(LARGER)
    player.press("show-files")
    assert player.saved() == load_level(LARGER)
    player["subject"].select_option(label="the text above")
    assert player.saved() == load_level(MEDIUM)


def test_pasted_text_is_shown_in_another_format_and_stays_the_players(visit):
    player = visit()
    player.press("show-files")
    player["text"].fill(MEDIUM.read_text())
    player["format"].select_option("json")
    player.press("show-text")
    player.sees("file-note", "your text in that format")
    player.close_dialog()
    player.press("show-files")
    assert player["text"].input_value() == format_level(load_level(MEDIUM), "json")


def test_save_is_done_though_the_dialog_closes_before_its_turn(visit, in_chromium):
    player = visit()
    player.press("show-files")
    with player.page.expect_download() as download, player.slow_answers():
        player["show-text"].click()
        player["save"].click()
        player.close_dialog()
    assert load_level(download.value.path()) == load_level(EASY)


def test_a_text_that_was_shown_does_not_outlive_its_level(visit):
    player = visit()
    player.press("show-files", "show-text")
    assert parse_level(player["text"].input_value()) == load_level(EASY)
    player.close_dialog()
    player.new_challenge(9)
    player.press("show-files")
    assert player["text"].input_value() == ""


def test_a_game_offers_its_start_and_its_position_in_a_format_that_holds_them(visit):
    player = visit()
    player.open_file(LARGER)
    player.follow_a_hint()
    here = player.board()
    player.press("show-files")
    assert player.saved() == load_level(LARGER)
    player.sees("file-note", "Saved the level's start as level.json")
    player["subject"].select_option(label="the position now")
    position = player.saved()
    assert layout_of(position) == here
    assert position.max_turns == load_level(LARGER).max_turns - 1
