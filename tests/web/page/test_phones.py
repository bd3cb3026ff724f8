"""A phone can read all of the page, and of the documents that we write."""

import base64
import io
import re
import shutil
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from planner import Level, Molecule, compare, format_level, load_level, prove_all
from tests.support import EASY, MEDIUM
from tests.web.page.player import DENSE, NARROW, PHONE, SIDEWAYS, expect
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


# The buttons that are too low for a finger, or whose label is too small to read.
_TOO_SMALL = """() => [...document.querySelectorAll("button:not(#slides *, #box *)")]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => each.offsetHeight < 44 || parseFloat(getComputedStyle(each).fontSize) < 13)
  .map((each) => each.id || each.textContent)"""


@pytest.mark.parametrize("screen", [PHONE, NARROW, SIDEWAYS], ids=["phone", "narrow", "sideways"])
def test_buttons_suit_a_finger_and_an_eye(visit, screen):
    player = visit(screen)
    player.new_challenge(3)
    for button in ("hint", "solution", "mode-setup", "show-files", "show-earlier"):
        player.press(button)
        assert not player.page.evaluate(_TOO_SMALL)
        assert not clipped(player.page)


def brightness(picture, box):
    """The relative luminance of each pixel in a box of the screen."""
    left, top, right, bottom = box
    colours = picture[round(top) : round(bottom), round(left) : round(right), :3]
    return ((colours + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


def test_the_numbers_of_faded_pieces_can_be_read_in_the_dark(visit, in_chromium):
    scale = 3
    player = visit(PHONE, color_scheme="dark", device_scale_factor=scale)
    player.open_file(DENSE)
    player.press("hint")
    expect(player.page.locator(".faded").first).to_be_visible()
    centres = player.page.evaluate(
        """[...document.querySelectorAll(".faded text:last-of-type")]
          .map((number) => number.getBoundingClientRect())
          .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])"""
    )
    picture = imread(io.BytesIO(player.page.screenshot()))
    contrasts = []
    for x, y in centres:
        pixels = brightness(picture, [scale * edge for edge in (x - 2, y - 2, x + 2, y + 2)])
        contrasts.append((pixels.max() + 0.05) / (pixels.min() + 0.05))
    assert len(contrasts) > 50
    assert min(contrasts) >= 4.5  # as WCAG asks of text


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
