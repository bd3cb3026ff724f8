"""`virus-planner play`, by HTTP and in a real browser."""

import http.client
import json
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from planner import format_level, load_level, parse_level, solve
from planner.web import solves
from tests.support import EASY, LARGER, UNSOLVABLE, browser_page, cli, start, wait_for

TITLE = "<img src=x onerror=alert(1)> {{7}}.txt"


@contextmanager
def serving(*arguments, **options):
    with start("play", *arguments, "--no-browser", **options) as process:
        try:
            yield process.stdout.readline().strip(), psutil.Process(process.pid)
        finally:
            process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    shutil.copy(EASY, (home := tmp_path_factory.mktemp("play")) / TITLE)
    with serving(TITLE, cwd=home) as served:
        yield served


def post(address, path, body, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    data = body if isinstance(body, bytes) else json.dumps(body)
    connection.request("POST", f"/api/{path}", data, {"Content-Type": "application/json"} | headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def slow_level():
    """Plain enough to draw, and far too long a plan on too open a board to solve soon."""
    cells = [[x, y] for x in range(20) for y in range(20)]
    pairs = [[[x, y], [x + 1, y + 1]] for x in range(0, 18, 2) for y in range(0, 18, 2)]
    molecules = [{"id": id_, "cells": pair} for id_, pair in enumerate([[[19, 19]], *pairs])]
    return json.dumps(
        {"version": 1, "board": {"cells": cells, "exit": [-1, 0]}, "molecules": molecules}
    )


def test_the_server_refuses_what_is_not_its_pages(server):
    address, _ = server
    assert post(address, "picture", {}, Origin=address.rstrip("/"))[0] == 200
    for header in (
        {"Host": "elsewhere.invalid"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "null"},
    ):
        assert post(address, "picture", {}, **header)[0] == 403
    assert post(address, "picture", {}, **{"Content-Type": "text/plain"})[0] == 415
    assert post(address, "open", b"", **{"Content-Length": str(2 << 20)})[0] == 413
    assert "not a level" in post(address, "open", str(EASY).encode())[1]["error"]
    for body in (
        {"method": "a.py"},
        {"draft": {"dead": [[1, 10**9]]}},
        {"moves": [["x", "UP"]]},
        [],
        b"\xff",
    ):
        assert post(address, "solves", body)[0] == 400
    assert cli("play", "--no-browser", "--port", urlsplit(address).port).returncode == 2


def test_a_hint_gives_away_one_move_and_solves_are_few(server):
    address, process = server
    easy = post(address, "open", EASY.read_text().encode("utf-16"))[1]
    key = post(address, "solves", easy | {"purpose": "hint"})[1]["key"]
    assert len(wait_for(lambda: post(address, f"solves/{key}/wait", {})[1].get("moves"))) == 1
    slow = post(address, "open", slow_level().encode())[1]
    started = [post(address, "solves", slow) for _ in range(solves.AT_ONCE + 1)]
    assert [status for status, _ in started] == [200] * solves.AT_ONCE + [429]
    for _, answer in started[:-1]:
        post(address, f"solves/{answer['key']}/cancel", {})
    assert wait_for(lambda: not process.children())


def centre(page, selector):
    page.wait_for_selector("body[aria-busy=false]")
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cell(page, x, y):
    return centre(page, f'#board [data-cell="{x},{y}"] rect')


def drag(page, source, target):
    page.mouse.move(*source)
    page.mouse.down()
    page.mouse.move(*target, steps=4)
    page.mouse.up()


def as_text(page, expect, name):
    page.evaluate("document.getElementById('files').open = true")
    page.fill("#text", "")
    page.select_option("#format", name)
    page.click("#show-text")
    expect(page.locator("#text")).not_to_have_value("")
    return page.input_value("#text")


@pytest.mark.parametrize("view", ["tray", "diamond"])
def test_playing_to_the_win(server, view):
    with browser_page(server[0]) as (page, expect):
        caption, turns = page.locator("#caption"), page.locator("#turns")
        expect(page.locator("h1")).to_have_text(f"The Virus: {TITLE}")
        expect(page.locator("#optimum")).to_have_text("8")
        page.click(f"#view-{view}")
        expect(page.locator("body")).to_have_class(f"play {view}")
        drag(page, cell(page, 4, 2), cell(page, 3, 2))
        expect(turns).to_have_text("1")
        page.keyboard.press("ArrowUp")
        expect(caption).to_contain_text(
            "dead cell (marked)" if view == "tray" else "dead cell (3, 1)"
        )
        assert centre(page, ".mark") == pytest.approx(cell(page, 3, 1), abs=3)
        page.click("#undo")
        expect(turns).to_have_text("0")
        page.keyboard.press("r")
        expect(turns).to_have_text("1")
        page.reload()
        expect(turns).to_have_text("1")
        for turn in range(2, 9):
            page.click("#hint")
            molecule, direction = page.locator(".arrow").get_attribute("data-move").split()
            assert page.locator("#slides li").count() < turn
            page.keyboard.press(molecule)
            page.click(f"#go-{direction}")
            expect(turns).to_have_text(str(turn))
        expect(caption).to_contain_text("out after 8 turns, the fewest possible")
        page.keyboard.press("0")
        page.keyboard.press("ArrowLeft")
        expect(caption).to_contain_text("Won in 8 turns")
        page.click("#restart")
        page.click("#solution")
        expect(caption).to_contain_text("out after 8 turns", timeout=30_000)


def test_setting_up(server):
    with browser_page(server[0]) as (page, expect):
        caption = page.locator("#caption")
        page.click("#mode-setup")
        page.click("#clear")
        expect(page.locator("#mode-play")).to_be_disabled()
        for piece, (x, y) in (("0", (2, 3)), ("1", (3, 3))):
            drag(page, centre(page, f"#box-{piece}"), cell(page, x, y))
            expect(page.locator(f"#molecule-{piece}")).to_be_visible()
        expect(caption).to_contain_text("overlaps molecule 0")
        assert centre(page, ".mark") == pytest.approx(cell(page, 3, 3), abs=3)
        drag(page, cell(page, 4, 3), cell(page, 5, 3))
        expect(caption).to_have_text("Ready to play.")
        page.click("#turn")
        page.click("#box-dead")
        page.mouse.click(*cell(page, 3, 0))
        page.click("#paint-new")
        for place in ((3, 5), (2, 4)):
            page.mouse.click(*cell(page, *place))
        page.click("#paint")
        expected = parse_level("#\n...\n.....\n...001..\n.2.1.\n.2.\n.")
        assert parse_level(as_text(page, expect, "tray")) == expected
        page.reload()
        drag(page, cell(page, 3, 5), centre(page, "h1"))
        expect(page.locator("#molecule-2")).to_have_count(0)
        assert parse_level(as_text(page, expect, "json")) == expected.keeping([0, 1])
        with page.expect_download() as download:
            page.click("#save")
        assert load_level(download.value.path()) == expected.keeping([0, 1])


def test_levels_come_and_go_on_a_phone(server):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
    with browser_page(server[0], errors=2, **phone) as (page, expect):
        caption, optimum = page.locator("#caption"), page.locator("#optimum")
        expect(optimum).to_have_text("8")
        page.touchscreen.tap(*cell(page, 1, 2))
        page.tap("#go-RIGHT")
        expect(caption).to_contain_text("Turn 1: 2 ↘")
        page.fill("#depth", "33")
        page.tap("#challenge button")
        expect(optimum).to_have_text("33")
        assert solve(parse_level(as_text(page, expect, "codingame")), "search").turns == 33
        page.set_input_files("#file", LARGER)
        expect(optimum).to_have_text("20")
        assert as_text(page, expect, "json") == format_level(load_level(LARGER))
        page.select_option("#format", "tray")
        page.tap("#save")
        expect(page.locator("#file-note")).to_contain_text("only the standard board")
        for text, place, words in (
            ("nonsense", "#file-note", "not a level"),
            (UNSOLVABLE.read_text(), "#caption", "Unsolvable"),
            (slow_level(), "#bound", "at least"),
        ):
            page.fill("#text", text)
            page.tap("#open-text")
            expect(page.locator(place)).to_contain_text(words, timeout=30_000)
        page.tap("#cancel")
        expect(caption).to_contain_text("cancelled; any plan needs at least")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
