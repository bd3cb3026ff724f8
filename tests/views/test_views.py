import os
import re
import shutil
from contextlib import redirect_stdout
from xml.etree import ElementTree

import pytest

from planner import load_level
from planner.cli.console import use_colour
from planner.views.terminal import draw
from tests.support import EASY, EASY_TURNS, LARGER, MEDIUM, browser_page, cli, sketch


def test_lines_join_each_molecule_without_colour():
    assert draw(sketch("E00.12", "  3#21", "  3")).splitlines() == [
        "[ ]  0---0   .   1   2",
        "                   X",
        "         3   #   2   1",
        "         |",
        "         3",
    ]


@pytest.mark.parametrize("view", ["diamond", "tray"])
def test_colour_adds_nothing_but_colour(view):
    level = load_level(MEDIUM)
    coloured = draw(level, view, in_colour=True)
    assert "\x1b[" in coloured
    assert re.findall(r"\d", re.sub("\x1b.*?m", "", coloured)) == re.findall(
        r"\d", draw(level, view)
    )


def test_colour_needs_a_terminal_and_consent(monkeypatch):
    assert "\x1b" not in cli("show", EASY).stdout
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    keyboard, screen = os.openpty()
    with os.fdopen(keyboard), os.fdopen(screen, "w") as terminal, redirect_stdout(terminal):
        assert use_colour()
        monkeypatch.setenv("NO_COLOR", "1")
        assert not use_colour()


def test_steps_say_who_was_pushed_and_turn_the_arrows():
    steps = cli("solve", EASY, "--steps", "--view", "tray")
    assert "↖ up-left" in steps.stdout
    assert "pushing" in cli("solve", MEDIUM, "--steps").stdout


def test_the_figure_labels_every_cell(tmp_path):
    assert cli("show", LARGER, "--svg", tmp_path / "a.svg").returncode == 0
    labels = [text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    ids = [str(m.id) for m in load_level(LARGER).molecules for _ in m.cells]
    assert sorted(labels) == sorted([*ids, "EXIT"])


@pytest.mark.parametrize("view", ["diamond", "tray"])
def test_the_replay_page_steps_to_the_win(tmp_path, view):
    level = shutil.copy(EASY, tmp_path / "<img src=x onerror=alert(1)> $frames.txt")
    assert cli("solve", level, "--html", tmp_path / "a.html", "--view", view).returncode == 0
    with browser_page((tmp_path / "a.html").as_uri()) as (page, expect):
        caption = page.locator("#caption")

        def virus_is_on_the_exit():
            def centre(locator):
                box = locator.bounding_box()
                return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

            out = centre(page.locator("svg text", has_text="EXIT"))
            cells = page.locator("#molecule-0 text").all()
            return any(centre(cell) == pytest.approx(out, abs=8) for cell in cells)

        expect(page.locator("h1")).to_have_text(level.name)
        for _ in range(EASY_TURNS):
            assert not virus_is_on_the_exit()
            page.keyboard.press("ArrowRight")
        assert virus_is_on_the_exit()
        page.click("#back")
        expect(caption).to_contain_text("Turn 7 of 8")
        page.fill("#slider", "5")
        expect(caption).to_contain_text("Turn 5 of 8")
        page.click("#play")
        expect(caption).to_contain_text("The Virus is out", timeout=30_000)
        expect(page.locator("#play")).to_have_text("Play")
        page.click("#slides li:first-child button")
        expect(page.locator("#slides li:first-child")).to_have_attribute("aria-current", "step")
        assert (page.locator(".arrow").count(), page.locator(".coordinates").count()) == (1, 26)
