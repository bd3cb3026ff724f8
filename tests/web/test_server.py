"""The server of `virus-planner play`, by HTTP. `tests/web/page/` tries its page in a browser."""

import http.client
import json
import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

from planner import format_level, load_level
from planner.formats.text import MAX_BYTES
from planner.puzzle.board import STANDARD_BOARD
from planner.web import app, deadline, guards, solves
from planner.web.server import listening
from tests.support import EASY, EASY_TURNS, LARGER, MEDIUM, cli, wait_for
from tests.web.serving import post, serving, slow_level


@pytest.fixture(scope="module")
def server():
    with serving(EASY) as served:
        yield served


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


def test_solves_are_few(server):
    address, process = server
    slow = post(address, "open", slow_level().encode())[1]
    started = [post(address, "solves", slow) for _ in range(solves.AT_ONCE + 1)]
    assert [status for status, _ in started] == [200] * solves.AT_ONCE + [429]
    for _, answer in started[:-1]:
        post(address, f"solves/{answer['key']}/cancel", {})
    assert wait_for(lambda: not process.children())


def test_each_route_answers_with_what_the_page_reads(server):
    address, _ = server
    opened = post(address, "open", EASY.read_text().encode("utf-16"))[1]
    easy = {"draft": opened["draft"], "view": "tray"}
    picture = post(address, "picture", easy)[1]
    assert {"figure", "problem", "marks", "box", "directions"} <= picture.keys()
    assert {"id", "cells", "figure"} <= picture["box"][0].keys()
    story = post(address, "story", easy | {"moves": [["0", "LEFT"]]})[1]["story"]
    assert story["frames"][0].keys() == {"caption", "won", "shifts", "next"}
    assert story["slides"][0]["text"] == "0 ↖ up-left"
    refused = post(address, "story", easy | {"moves": [["0", "RIGHT"]]})[1]
    assert refused.keys() == {"refusal", "marks"}
    saved = post(address, "save", easy | {"format": "json"})[1]
    assert saved["text"] == format_level(load_level(EASY))
    assert post(address, "challenge", {"turns": 5})[1]["draft"]["molecules"]
    report = finished_solve(address, easy)
    assert (report["status"], report["bound"]) == ("optimal", EASY_TURNS)
    assert len(report["best"]["moves"]) == EASY_TURNS


def finished_solve(address, question):
    key = post(address, "solves", question)[1]["key"]
    wait_for(lambda: post(address, f"solves/{key}/wait", {})[1]["status"] != "running")
    return post(address, f"solves/{key}/wait", {})[1]


@pytest.mark.parametrize(("size", "status"), [(MAX_BYTES, 200), (MAX_BYTES + 1, 413)])
def test_a_chunked_body_is_never_cut(server, size, status):
    padded = EASY.read_bytes().ljust(size)  # still the same level, wherever it is cut
    connection = http.client.HTTPConnection(urlsplit(server[0]).netloc)
    connection.request("POST", "/api/open", iter([padded[:1000], padded[1000:]]))
    assert connection.getresponse().status == status


def test_what_is_too_long_for_a_level_is_refused_unread(server):
    address, _ = server
    endless = json.dumps({"version": 1, "molecules": [{"id": 1, "cells": [[0, 0]] * 100_000}]})
    with ThreadPoolExecutor(8) as senders:
        answers = senders.map(lambda body: post(address, "open", body), [endless.encode()] * 8)
    assert {(status, answer["error"][:28]) for status, answer in answers} == {
        (400, "this is too long for a level")
    }
    for roomy in (slow_level(), LARGER.read_text()):
        assert post(address, "open", json.dumps(json.loads(roomy), indent=8).encode())[0] == 200


@pytest.fixture
def own_server():
    """In this process, so that a test can change its limits."""
    with listening(None, 0, lan=False) as site, ThreadPoolExecutor(1) as thread:
        thread.submit(site.server.serve_forever)
        yield site.address()
        site.server.shutdown()


def half_sent(address, beginning):
    place = urlsplit(address)
    connection = socket.create_connection((place.hostname, place.port))
    connection.sendall(f"POST /api/open HTTP/1.1\r\nHost: {place.netloc}\r\n{beginning}".encode())
    return connection


def test_slow_senders_keep_nobody_waiting(own_server, monkeypatch):
    monkeypatch.setattr(deadline, "SECONDS_TO_ARRIVE", 600)
    with ExitStack() as opened:
        for _ in range(2 * guards.REQUESTS_AT_WORK):
            opened.enter_context(half_sent(own_server, "Content-Length: 9999\r\n\r\n"))
        assert [post(own_server, "picture", {})[0] for _ in range(5)] == [200] * 5


@pytest.mark.parametrize(
    ("beginning", "answer"),
    [
        ("Endless-Header: ", b""),
        ("Content-Length: 99999\r\n\r\n", b"408"),
        ("Transfer-Encoding: chunked\r\n\r\nfffff\r\n", b"408"),
    ],
    ids=["head", "body", "chunk"],
)
def test_a_request_has_one_deadline_in_all(own_server, monkeypatch, beginning, answer):
    monkeypatch.setattr(deadline, "SECONDS_TO_ARRIVE", 1)
    with half_sent(own_server, beginning) as connection:
        wait_for(lambda: select.select([connection], [], [], 0.2)[0] or connection.sendall(b" "))
        received = b""
        with suppress(ConnectionResetError):  # if it ended just as a byte was on its way
            received = connection.recv(12)
    assert received[9:] == answer


def test_only_a_few_requests_are_at_work(own_server, monkeypatch):
    address, at_work, may_end = own_server, [], threading.Event()

    def parse_slowly(text):
        at_work.append(text)
        may_end.wait()

    monkeypatch.setattr(guards, "SECONDS_IN_LINE", 0.1)
    monkeypatch.setattr(app, "parse_level", parse_slowly)
    with ThreadPoolExecutor(guards.REQUESTS_AT_WORK) as senders, ExitStack() as at_the_end:
        at_the_end.callback(may_end.set)
        for _ in range(guards.REQUESTS_AT_WORK):
            senders.submit(post, address, "open", b"")
        wait_for(lambda: len(at_work) == guards.REQUESTS_AT_WORK)
        assert post(address, "picture", {})[0] == 503
        assert post(address, "solves/none/cancel", {})[0] == 404  # a cancel needs no turn
    wait_for(lambda: post(address, "picture", {})[0] == 200)


def test_a_solve_that_nobody_asks_about_goes_on_until_another_comes(own_server, monkeypatch):
    monkeypatch.setattr(solves, "ABANDONED_AFTER", 0)
    medium = post(own_server, "open", MEDIUM.read_bytes())[1]
    assert finished_solve(own_server, medium)["status"] == "optimal"
    slow = post(own_server, "open", slow_level().encode())[1]
    keys = [post(own_server, "solves", slow)[1]["key"] for _ in range(solves.AT_ONCE + 1)]
    statuses = [post(own_server, f"solves/{key}/cancel", {})[0] for key in keys]
    assert statuses == [404] * solves.AT_ONCE + [200]
    wait_for(lambda: post(own_server, f"solves/{keys[-1]}/wait", {})[1]["status"] != "running")


def test_a_challenge_leaves_its_exit_in_sight(server):
    drafts = [post(server[0], "challenge", {"turns": 6})[1]["draft"] for _ in range(60)]
    assert len({json.dumps(draft) for draft in drafts}) > 5
    covered = {tuple(cell) for each in drafts for m in each["molecules"] for cell in m["cells"]}
    assert STANDARD_BOARD.exit not in covered
    assert "1 to 148 turns" in post(server[0], "challenge", {"turns": 149})[1]["error"]
