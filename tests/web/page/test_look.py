"""What a visitor sees."""

import re
from itertools import combinations

import pytest

from planner import load_level, solve
from tests.support import SHARED
from tests.web.page.player import DENSE, PHONE, SIDEWAYS, expect, on_every_screen
from tests.web.serving import serving


def all_words(player):
    """Of the page and of each dialog, as far as they show."""
    words = player.page.inner_text("body")
    for button in ("show-help", "show-files", "show-challenge"):
        player.press(button)
        words += player.page.inner_text("dialog[open]")
        player.close_dialog()
    return words


def test_a_first_visit_tells_the_rules_and_leads_from_win_to_win(visit):
    with serving() as (address, _):
        player = visit(PHONE, address=address)
        for words in ("Virus to the exit", "push each other", "dead cell"):
            player.sees("welcome", words)
        player.press("first-challenge")
        player.reads("optimum", "6")
        for _ in range(6):
            player.follow_a_hint()
        player.sees("rank", "with help on all of them")
        player.reads("stars", "")
        player.press("go-LEFT")  # the board game slides the Virus on out
        player.reload()
        expect(player["win"]).to_be_in_viewport(ratio=1)
        player.sees("rank", "6 turns, the fewest possible")
        player.press("next-challenge")
        expect(player["win"]).to_be_hidden()
        player.reads("optimum", "8")
        assert solve(player.level(), "bfs").turns == 8


@on_every_screen
def test_the_board_and_the_controls_fit_one_screen(visit, screen):
    player = visit(screen)
    for button in ("hint", "solution", "mode-setup"):
        player.press(button)
        for control in player.page.locator("button[id]:visible, #board [data-cell]").all():
            expect(control).to_be_in_viewport(ratio=0.99)
        size = player.page.evaluate(
            "({scrollWidth: width, scrollHeight: height} = document.body, {width, height})"
        )
        assert size == screen["viewport"]
        assert player["name"].evaluate("name => name.scrollWidth <= name.clientWidth")


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_is_told_of_no_keys(visit, in_chromium, screen):
    assert "arrow keys" in all_words(visit())
    player = visit(screen)
    for mode in ("mode-play", "mode-setup"):
        player.press(mode)
        assert not re.search(r"\bkeys?\b|\bType\b|undoes", all_words(player))


def test_a_piece_is_always_called_a_piece(visit):
    player = visit()
    player.type("2", "ArrowUp", "ArrowUp")
    player.sees("caption", "piece 2")
    words = all_words(player)
    player.press("mode-setup")
    player.drag(player.cell(1, 2), player.cell(4, 2))
    player.sees("caption", "The marked cell of piece 2")
    assert not re.search("(?i)molecule|enzyme", words + all_words(player))


def test_it_follows_dark_mode(visit, in_chromium):
    def lightness(player, part):
        colour = player.page.evaluate(f"getComputedStyle(document.body).{part}")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    by_day, by_night = visit(color_scheme="light"), visit(color_scheme="dark")
    assert lightness(by_day, "color") < 80 < 180 < lightness(by_day, "backgroundColor")
    assert lightness(by_night, "backgroundColor") < 80 < 180 < lightness(by_night, "color")


@on_every_screen
def test_a_large_board_opens_upright_and_fills_the_window(visit, screen):
    player = visit(screen)
    player.open_file(DENSE)
    assert player.cell(0, 5)[1] == pytest.approx(player.cell(19, 5)[1])
    tray, room = player.page.locator(".tray-top").bounding_box(), player["board"].bounding_box()
    assert max(tray["width"] / room["width"], tray["height"] / room["height"]) > 0.9
    assert min(room["width"], room["height"]) > 0.85 * min(screen["viewport"].values())


@pytest.mark.skipif(not SHARED.exists(), reason="needs the reference levels")
def test_a_mutation_board_opens_upright(visit):
    player = visit()
    player.open_file(min((SHARED / "levels" / "mutation").iterdir()))
    side = player.page.locator(".well").first.bounding_box()["width"]
    player.press("view")
    assert player.page.locator(".well").first.bounding_box()["width"] < side


def test_neighbours_differ_in_colour(visit):
    player = visit()
    player.open_file(DENSE)
    colour_of = player.page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("#board .molecule")]
          .map((piece) => [piece.dataset.id, piece.dataset.colour]))"""
    )
    for first, second in combinations(load_level(DENSE).molecules, 2):
        if any(abs(x - u) <= 1 >= abs(y - v) for x, y in first.cells for u, v in second.cells):
            assert colour_of[str(first.id)] != colour_of[str(second.id)]


def test_a_missing_virus_is_a_fault(visit):
    player = visit()
    player.press("mode-setup")
    player.type("0", "Delete")
    player.sees("caption", "Virus is missing")
    expect(player["caption"]).to_have_class("fault")
    expect(player["box-0"]).to_contain_class("missing")
