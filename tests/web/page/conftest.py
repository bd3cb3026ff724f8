import pytest

from tests.support import EASY, launched
from tests.web.serving import serving


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with launched(request.param) as started:
        yield started


@pytest.fixture
def in_chromium(browser):
    """For a test that needs what Playwright cannot do in Firefox."""
    if browser.browser_type.name != "chromium":
        pytest.skip("needs a finger, a device's traits or a download")


@pytest.fixture(scope="module")
def server():
    with serving(EASY) as served:
        yield served


@pytest.fixture
def visit(browser, server):
    """Opens the page. No script may fail on it, and it may load nothing from elsewhere."""
    from tests.web.page.player import DESKTOP, Player

    pages, troubles = [], []

    def visit(screen=DESKTOP, *, address=server[0], **settings):
        if browser.browser_type.name != "chromium":  # there, a phone is a small window
            screen = {"viewport": screen["viewport"]}
        page = browser.new_page(**{"reduced_motion": "reduce"} | screen | settings)
        pages.append(page)
        site = address.partition("#")[0]
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda line: "Failed to load" in line.text or troubles.append(line.text))
        page.on("request", lambda request: site in request.url or troubles.append(request.url))
        page.goto(address)
        player = Player(page, screen.get("has_touch", False))
        player.wait()
        return player

    yield visit
    for page in pages:
        page.goto("about:blank")  # which ends its solves at once
        page.close()
    assert not troubles
