"""`play --lan`. Each test talks only to a server that it has started, and by the loopback."""

import http.client
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import segno

from planner.cli import play
from planner.web.networks import own_addresses
from planner.web.server import listening
from tests.support import EASY
from tests.web.serving import post, serving, under_name


@pytest.fixture(scope="module")
def address():
    with serving(EASY, "--lan") as (printed, _):
        yield under_name("127.0.0.1", printed)


def answer_to(address, path, method="GET"):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request(method, path)
    response = connection.getresponse()
    return response.status, response.read()


@pytest.mark.parametrize("route", ["", "api/first", "board.js", "static/main.js"])
def test_nothing_is_answered_without_the_token(address, route):
    token = urlsplit(address).path.strip("/")
    assert answer_to(address, f"/{token}/{route}")[0] == 200
    for wrong in ("", token[:-1], token + "0", token.upper() + "X", "%C3%A9", ".."):
        for method in ("GET", "POST", "OPTIONS"):
            assert answer_to(address, f"/{wrong}/{route}", method) == (403, b"")


def test_the_token_does_not_let_another_site_in(address):
    phone = {"Host": "laptop.test", "Origin": "http://laptop.test"}
    assert post(address, "picture", {}, **phone)[0] == 200
    assert post(address, "picture", {}, **phone | {"Origin": "http://elsewhere.invalid"})[0] == 403


def test_only_lan_listens_beyond_this_machine_and_each_start_has_a_long_new_token():
    def started(lan):
        with listening(None, 0, lan=lan) as site, site.server:
            return site.server.socket.getsockname()[0], site.token

    assert started(lan=False) == ("127.0.0.1", None)
    (host, token), (_, next_token) = started(lan=True), started(lan=True)
    assert (host, len(token)) == ("0.0.0.0", 32)
    assert token != next_token


def pretend_interfaces(monkeypatch, **addresses):
    def entry(address):
        return [SimpleNamespace(family=socket.AF_INET, address=address)]

    stats = {name: SimpleNamespace(isup=name != "down") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {n: entry(a) for n, a in addresses.items()})


def test_the_home_network_comes_first(monkeypatch):
    others = {"lo": "127.0.0.1", "down": "192.168.5.5", "usb0": "169.254.1.1"}
    pretend_interfaces(
        monkeypatch, **others, virbr0="192.168.122.1", eth0="10.1.2.3", wlan0="192.168.0.7"
    )
    assert own_addresses() == ["192.168.0.7", "10.1.2.3", "192.168.122.1"]


def test_the_qr_code_holds_the_printed_address(monkeypatch, capsys):
    pretend_interfaces(monkeypatch, wlan0="192.168.0.7")
    with listening(None, 0, lan=True) as site, site.server:
        play._invite_phones(site)
    address, *lines = capsys.readouterr().out.splitlines()
    assert address == f"http://192.168.0.7:{site.server.port}/{site.token}/"
    dark = [[int(sign not in light) for sign in line] for line in lines for light in ("█▀", "█▄")]
    assert dark[:-1] == list(map(list, segno.make_qr(address).matrix_iter()))
