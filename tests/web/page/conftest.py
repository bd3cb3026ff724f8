import pytest

from tests.support import EASY, chromium
from tests.web.serving import serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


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
        page = browser.new_page(**{"reduced_motion": "reduce"} | screen | settings)
        pages.append(page)
        site = address.partition("#")[0]
        page.on("pageerror", troubles.append)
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
