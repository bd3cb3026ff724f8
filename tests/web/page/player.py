"""A person at the page of `virus-planner play`, who sees only what is on the screen."""

import re
from contextlib import contextmanager

import pytest

from planner import parse_level
from tests.support import ROOT

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

DENSE = ROOT / "examples" / "dense-20x20.json"

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
SIDEWAYS = PHONE | {"viewport": {"width": 667, "height": 340}}
on_every_screen = pytest.mark.parametrize(
    "screen", [DESKTOP, PHONE, SIDEWAYS], ids=["desktop", "phone", "sideways"]
)

# For each thing on the board, the cells over which its digits or its cross are drawn.
_THINGS_ON_CELLS = """() => {
  const centre = (shape) => {
    const { x, y, width, height } = shape.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const wells = [...document.querySelectorAll("#board .well, #board .exit")].map((well) => (
    { cell: well.parentNode.dataset.cell.split(",").map(Number), at: centre(well),
      radius: well.getBoundingClientRect().width / 2 }));
  const cellUnder = ([x, y]) =>
    wells.find(({ at, radius }) => Math.hypot(at[0] - x, at[1] - y) < radius)?.cell;
  return [...document.querySelectorAll("#board [data-id]")].map((thing) => [
    thing.dataset.id,
    [...thing.querySelectorAll(thing.matches(".dead") ? "path" : "text")]
      .map((shape) => cellUnder(centre(shape))).filter(Boolean),
  ]);
}"""

_HOLD_ANSWERS = """() => {
  const { promise, resolve } = Promise.withResolvers();
  const send = window.fetch;
  window.fetch = (...request) => promise.then(() => send(...request));
  window.releaseAnswers = resolve;
}"""

_DELAY_ANSWERS = """(ms) => {
  const send = window.fetch;
  const delay = () => new Promise((resolve) => setTimeout(resolve, ms));
  window.fetch = (...request) => delay().then(() => send(...request));
}"""

_TRAVEL = """(entries) => new Promise((resolve, reject) => {
  addEventListener("popstate", () => resolve(), { once: true });
  setTimeout(reject, 20_000, new Error("the browser has no such entry"));
  history.go(entries);
})"""

_KEEP_DOWNLOAD = """() => {
  const addressOf = URL.createObjectURL;
  window.download = null;
  URL.createObjectURL = (blob) => addressOf((window.download = blob));
}"""


def _steps(start, end):
    (x, y), (to_x, to_y) = start, end
    return [(x + (to_x - x) * step / 8, y + (to_y - y) * step / 8) for step in range(1, 9)]


def layout_of(level):
    """What `Player.board` should give."""
    pieces = {str(molecule.id): set(molecule.cells) for molecule in level.molecules}
    return pieces | ({"dead": set(level.dead)} if level.dead else {})


class Player:
    """Each action waits until the page has dealt with it."""

    def __init__(self, page, has_touch):
        self.page, self._has_touch = page, has_touch

    def __getitem__(self, id_):
        return self.page.locator(f"#{id_}")

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def reload(self):
        self.page.reload()
        self.wait()

    def sees(self, id_, text):
        expect(self[id_]).to_contain_text(text)

    def reads(self, id_, text):
        expect(self[id_]).to_have_text(text)

    def board(self):
        """The cells of each piece, and the dead cells, as drawn."""
        self.wait()
        seen = {}
        for id_, cells in self.page.evaluate(_THINGS_ON_CELLS):
            seen.setdefault(id_.split("-")[0], set()).update(map(tuple, cells))
        return seen

    def centre(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def cell(self, x, y):
        return self.centre(f'#board [data-cell="{x},{y}"] :is(.well, .exit)')

    def is_in_window(self, selector):
        box, window = self.page.locator(selector).first.bounding_box(), self.page.viewport_size
        fits_across = box["x"] >= 0 and box["x"] + box["width"] <= window["width"]
        return fits_across and box["y"] >= 0 and box["y"] + box["height"] <= window["height"]

    def press(self, *ids):
        for id_ in ids:
            (self[id_].tap if self._has_touch else self[id_].click)()
            self.wait()

    def tap(self, point):
        """It does not wait for the page."""
        (self.page.touchscreen.tap if self._has_touch else self.page.mouse.click)(*point)

    def press_at(self, point):
        self.tap(point)
        self.wait()

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def drag(self, *points):
        """By a finger if there is a touch screen, else by the mouse."""
        (self._drag_by_finger if self._has_touch else self.drag_by_mouse)(*points)
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.wait()

    def drag_by_mouse(self, first, *others):
        """It does not wait for the page."""
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point, steps=5)
        self.page.mouse.up()

    def _drag_by_finger(self, first, *others):
        strokes = zip([first, *others], others, strict=False)
        self._touch([first], *[[point] for stroke in strokes for point in _steps(*stroke)])

    def pinch(self, first_stroke, second_stroke):
        starts = [first_stroke[0], second_stroke[0]]
        self._touch(starts, *zip(_steps(*first_stroke), _steps(*second_stroke), strict=True))
        self.wait()

    def _touch(self, *moments):
        """Through the browser's own input, so that it scrolls unless the page prevents it."""
        browser = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y, "id": id_} for id_, (x, y) in enumerate(fingers)]
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    @contextmanager
    def slow_answers(self):
        """The page gets no answer until the block ends."""
        self.page.evaluate(_HOLD_ANSWERS)
        yield
        self.page.evaluate("releaseAnswers()")
        self.wait()

    def slow_link(self, ms):
        self.page.evaluate(_DELAY_ANSWERS, ms)

    def travel(self, entries):
        """Back or Forward. It waits for the browser, but not for the page."""
        self.page.evaluate(_TRAVEL, entries)

    def return_to(self, title):
        self.press("show-files", "show-earlier")
        self["earlier-levels"].get_by_text(title).click()
        self.wait()

    def chosen(self):
        return self.page.locator("#board .selected").get_attribute("data-id")

    def saved(self):
        """The level in the file that Save writes."""
        self.page.evaluate(_KEEP_DOWNLOAD)
        self.press("save")
        return parse_level(self.page.evaluate("download.text()"))

    def close_dialog(self):
        self.page.click("dialog[open] .close")

    def open_text(self, text):
        self.press("show-files")
        self["text"].fill(text)
        self.press("open-text")

    def open_file(self, path):
        self.press("show-files")
        with self.page.expect_file_chooser() as picker:
            self.press("open-file")
        picker.value.set_files(path)
        self.reads("title", path.name)
        self.wait()

    def new_challenge(self, turns):
        self.press("show-challenge")
        self["depth"].clear()  # in Firefox, `fill` adds to a number
        self["depth"].fill(str(turns))
        self["depth"].press("Enter")
        self.reads("title", re.compile(f"A challenge of {turns} turn"))
        self.wait()

    def level(self):
        """As Show as text gives it."""
        self.press("show-files")
        self["format"].select_option("json")
        self.press("show-text")
        text = self["text"].input_value()
        self.close_dialog()
        return parse_level(text)

    def advised_move(self):
        return self.page.locator("#board .arrow").get_attribute("data-move").split()

    def follow_a_hint(self):
        self.press("hint")
        self.press("go-" + self.advised_move()[1])
