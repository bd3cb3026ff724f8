"""Nothing that a player has made is lost."""

import json
from urllib.parse import quote, urlsplit

import pytest

from planner import load_level, parse_level
from tests.support import EASY, LARGER, MEDIUM, ROOT, wait_for
from tests.web.page.player import PHONE, expect, layout_of
from tests.web.serving import serving, slow_level

START = layout_of(load_level(EASY))
AFTER_LEFT = START | {"0": {(3, 2), (4, 2)}}
STORED_ADDRESSES = (ROOT / "tests" / "stored" / "addresses" / "v1.txt").read_text().split()


def place_by_hand(player):
    player.press("mode-setup", "clear")
    for piece, cell in (("0", (2, 3)), ("dead", (3, 5))):
        player.drag(player.centre(f"#box-{piece}"), player.cell(*cell))
    placed = {"0": {(2, 3), (3, 3)}, "dead": {(3, 5)}}
    assert player.board() == placed
    return placed


def test_reloads_during_a_long_solve_keep_the_level_and_leave_one_solve(visit, server):
    player, (_, process) = visit(), server
    player.open_text(slow_level())
    for _ in range(5):
        wait_for(process.children)
        player.reload()
        assert player.board() == layout_of(parse_level(slow_level()))
        player.sees("caption", "Slide the red Virus")
    wait_for(lambda: len(process.children()) == 1)


def test_a_page_that_is_left_cancels_its_solves(visit):
    player = visit()
    player.reads("optimum", "8")
    with player.page.expect_response("**/api/solves") as started:
        player.open_text(slow_level())
    key = started.value.json()["key"]
    address = player.page.url.partition("#")[0]
    player.page.wait_for_event("request", lambda request: key in request.url)
    player.page.goto("about:blank")

    def why_it_ended():  # asking keeps it from being given up as abandoned
        answer = player.page.request.post(f"{address}api/solves/{key}/wait")
        return answer.json().get("why")

    assert "cancelled" in wait_for(why_it_ended)


@pytest.mark.parametrize(
    "discard",
    [
        lambda player: player.new_challenge(12),
        lambda player: player.open_text(LARGER.read_text()),
        lambda player: player.press("clear"),
        lambda player: player.press("take-all-off"),
    ],
    ids=["challenge", "open", "clear", "take-all-off"],
)
def test_a_level_placed_by_hand_comes_back_by_touch_even_after_a_reload(visit, discard):
    player = visit(PHONE)
    placed = place_by_hand(player)
    discard(player)
    other = player.board()
    assert other != placed
    player.reload()
    player.press("undo")
    assert player.board() == placed
    expect(player["box"]).to_be_visible()
    player.press("redo")
    assert player.board() == other


def test_u_after_open_brings_back_the_whole_game_before_it(visit):
    player = visit()
    player.type("ArrowLeft")
    player.open_file(LARGER)
    player.type("u")
    assert player.board() == AFTER_LEFT
    assert player.level() == load_level(EASY)
    player.reads("title", EASY.name)
    player.reads("turns", "1")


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


def test_restart_is_one_step(visit):
    player = visit()
    player.type("ArrowLeft", "ArrowDown")
    played = player.board()
    player.press("restart")
    assert player.board() == START
    player.press("undo")
    assert player.board() == played != START


def test_back_returns_to_the_previous_level_and_its_moves(visit):
    player = visit()
    player.type("ArrowLeft")
    player.open_file(MEDIUM)
    player.follow_a_hint()
    player.follow_a_hint()
    later = player.board()
    player.page.go_back()
    player.reads("title", EASY.name)
    assert player.board() == AFTER_LEFT
    player.page.go_forward()
    player.reads("title", MEDIUM.name)
    assert player.board() == later


def test_nothing_changes_while_the_server_is_down(visit):
    with serving(EASY) as (address, _):
        player = visit(address=address)
        player.reads("optimum", "8")
        player.type("ArrowLeft")
    before = player.page.url, player.cell(4, 2)
    for button in ("view", "go-DOWN", "undo", "restart"):
        player.press(button)
        player.sees("caption", "does not answer, so nothing has changed")
        assert (player.page.url, player.cell(4, 2)) == before
    with serving("--port", urlsplit(address).port):
        player.press("go-DOWN")
        assert player.board() == START | {"0": {(3, 3), (4, 3)}}
        player.press("view", "undo")
        assert player.board() == AFTER_LEFT
        assert player.cell(4, 2) != before[1]


def test_an_address_carries_the_game_to_another_tab(visit):
    first = visit()
    first.type("ArrowLeft")
    second = visit(address=first.page.url)
    assert second.board() == AFTER_LEFT
    second.press("undo")
    assert second.board() == START


def test_the_addresses_of_the_last_release_open_whole(visit, server):
    played, empty, overlapping, larger, bare = [
        visit(address=server[0] + address) for address in STORED_ADDRESSES
    ]
    played.reads("turns", "3")
    played.reads("title", EASY.name)
    expect(played.page.locator("body")).to_contain_class("tray")
    played.press(*["redo"] * 5)
    played.sees("rank", "8 turns, the fewest possible")
    assert empty.board() == bare.board() == {}
    expect(empty.page.locator("body")).to_have_class("setup diamond")
    assert overlapping.board() == {"0": {(2, 3), (3, 3)}, "1": {(3, 3), (4, 3)}}
    overlapping.sees("caption", "overlaps")
    assert larger.level() == load_level(LARGER)
    larger.reads("limit", "/150")


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (STORED_ADDRESSES[0][:200], "cut short"),
        ("#" + quote(json.dumps({"version": 2, "draft": {}})), "its version is 2"),
        ("#" + quote(json.dumps({"draft": {"dead": [[1, "x"]]}})), "dead"),
        ("#null", "needs a draft"),
    ],
    ids=["cut", "newer", "mistyped", "null"],
)
def test_a_faulty_address_is_named_and_left_to_be_mended(visit, server, address, cause):
    player = visit(address=server[0] + address)
    player.sees("caption", "This address does not hold a level")
    player.sees("caption", cause)
    assert player.page.url == server[0] + address
    assert player.board() == START


def test_a_faulty_address_does_not_take_the_game_away(visit, server):
    player = visit()
    player.type("ArrowLeft")
    player.page.goto(server[0] + "#oops")
    player.sees("caption", "does not hold a level")
    player.reload()
    assert player.board() == AFTER_LEFT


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


def test_undo_does_not_run_out_of_a_level_that_has_been_played(visit):
    player = visit()
    player.open_file(MEDIUM)
    player.follow_a_hint()
    player.type("u", "u", "u")
    assert player.board() == layout_of(load_level(MEDIUM))


def test_a_step_that_changes_nothing_needs_no_undo(visit):
    player = visit()
    player.press("mode-setup", "clear", "clear", "undo")
    assert player.board() == START


def test_stop_outlasts_a_reload_until_help_is_asked_for(visit):
    player = visit()
    player.open_text(slow_level())
    player.press("cancel")
    player.reload()
    expect(player["cancel"]).to_be_hidden()
    player.press("hint")
    expect(player["cancel"]).to_be_visible()


def test_moves_can_still_be_undone_after_a_change_of_the_turn_limit(visit):
    player = visit()
    player.type("ArrowLeft")
    player.press("mode-setup")
    player["max-turns"].fill("12")
    player.press("mode-play", "undo")
    player.reads("count", "0/12")
    assert player.board() == START
