"""Nothing that a player has made is lost."""

import json
from urllib.parse import quote, urlsplit

import pytest

from planner import load_level, parse_level
from tests.support import EASY, LARGER, ROOT, wait_for
from tests.web.page.player import expect, layout_of
from tests.web.serving import post, serving, slow_level

START = layout_of(load_level(EASY))
AFTER_LEFT = START | {"0": {(3, 2), (4, 2)}}
STORED_ADDRESSES = (ROOT / "tests" / "stored" / "addresses" / "v1.txt").read_text().split()


def with_a_solve_under_way(visit):
    """The player, and the key of the solve."""
    player = visit()
    player.reads("optimum", "8")
    with player.page.expect_response("**/api/solves") as started:
        player.open_text(slow_level())
    return player, started.value.json()["key"]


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
    player, key = with_a_solve_under_way(visit)
    address = player.page.url.partition("#")[0]
    player.page.wait_for_event("request", lambda request: key in request.url)
    player.page.goto("about:blank")

    def why_it_ended():  # asking keeps it from being given up as abandoned
        answer = player.page.request.post(f"{address}api/solves/{key}/wait")
        return answer.json().get("why")

    assert "cancelled" in wait_for(why_it_ended)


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


def test_stop_outlasts_a_reload_until_help_is_asked_for(visit):
    player = visit()
    player.open_text(slow_level())
    player.press("cancel")
    player.reload()
    expect(player["cancel"]).to_be_hidden()
    player.press("hint")
    expect(player["cancel"]).to_be_visible()


def test_an_address_with_an_illegal_move_opens_its_level_and_is_left_to_be_mended(visit, server):
    address = server[0] + STORED_ADDRESSES[0].replace("RIGHT", "LEFT")
    player = visit(address=address)
    player.sees("caption", "The moves of this address are left out")
    assert (player.board(), player.page.url) == (START, address)


def test_a_solve_that_gave_way_while_the_page_slept_begins_again(visit, server):
    player, key = with_a_solve_under_way(visit)
    forgotten = {"status": 404, "json": {"error": "that solve has ended"}}
    with player.page.expect_response("**/api/solves"):
        player.page.route(f"**/{key}/wait", lambda request: request.fulfill(**forgotten))
    post(server[0], f"solves/{key}/cancel", {})
    expect(player["cancel"]).to_be_visible()
    expect(player["caption"]).not_to_have_class("fault")


def test_solving_goes_on_once_the_network_is_back(visit, in_chromium):
    player, key = with_a_solve_under_way(visit)
    with player.page.expect_event("requestfailed"):
        player.page.context.set_offline(True)
    with player.page.expect_response(f"**/{key}/wait"):
        player.page.context.set_offline(False)
    expect(player["cancel"]).to_be_visible()
    expect(player["caption"]).not_to_have_class("fault")
