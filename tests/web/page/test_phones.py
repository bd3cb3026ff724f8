"""A phone can read all of the page, and of the documents that we write."""

import base64
import re
import shutil
from xml.etree import ElementTree

import pytest

from planner import Level, Molecule, compare, format_level, load_level, prove_all
from tests.support import EASY, MEDIUM
from tests.web.page.player import DENSE, NARROW, PHONE, expect
from tests.web.serving import serving

LEGIBLE_PX = 10

# What is cut short or runs out of its box, and what lies beyond the window's right edge.
_CLIPPED = """(selector) => [...document.querySelectorAll(selector)]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => (each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    || each.getBoundingClientRect().right > document.documentElement.clientWidth)
  .map((each) => each.id || each.textContent)"""


def clipped(page, selector="button, #score, #score div"):
    return page.evaluate(_CLIPPED, selector)


def test_nothing_is_cut_on_a_narrow_phone(visit):
    with serving() as (address, _):
        player = visit(NARROW, address=address)
        assert not clipped(player.page)
        player.open_text(format_level(load_level(DENSE).limited_to(150)))
        player.sees("optimum", " to ")
        player.press("solution")
        player.page.locator("#slides button").nth(9).click()
        player.wait()
        assert int(player["turns"].inner_text()) >= 10
        expect(player["cancel"]).to_be_visible()
        assert not clipped(player.page)
        for dialog in ("show-challenge", "show-files", "show-help"):
            player.press(dialog)
            assert not clipped(player.page)
            player.close_dialog()
        player.press("mode-setup")
        assert not clipped(player.page)


def test_the_mark_of_a_move_off_the_board_is_on_the_screen(visit):
    player = visit(NARROW)
    player.open_text(format_level(Level((Molecule(0, ((6, 3),)),), frozenset())))
    for button in ("go-RIGHT", "view", "go-RIGHT"):
        player.press(button)
        assert button == "view" or player.is_in_window("#board .mark")


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    compare([EASY, MEDIUM], ["sat-unrolled", "search"], folder / "study")
    (folder / "levels").mkdir()
    for level in (EASY, MEDIUM):
        shutil.copy(level, folder / "levels")
    prove_all(folder / "levels", folder / "bundle")
    return folder


@pytest.mark.parametrize("name", ["study/report.html", "bundle/README.html"])
def test_a_document_is_legible_without_zooming_or_scrolling_sideways(browser, documents, name):
    with browser.new_page(viewport=PHONE["viewport"]) as page:
        page.goto((documents / name).as_uri())
        assert page.locator("td:visible").count() > 10
        assert not clipped(page, "td, a, pre, .scroll, img")
        for picture in page.locator("img").all():
            svg = base64.b64decode(picture.get_attribute("src").partition(",")[2]).decode()
            width = float(ElementTree.fromstring(svg).get("viewBox").split()[2])
            sizes = map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", svg))
            assert min(sizes) * picture.bounding_box()["width"] / width >= LEGIBLE_PX
