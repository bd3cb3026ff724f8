"""`play --lan`. Each test talks only to a server that it has started."""

import http.client
import io
import re
import socket
from ipaddress import ip_address
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import segno

from planner.cli import play, qr_code
from planner.web import networks
from planner.web.server import listening
from tests.support import EASY, cli, launched
from tests.web.hosts import new_host
from tests.web.serving import post, serving


@pytest.fixture(scope="module")
def address():
    with serving(EASY, "--lan", "--address", "127.0.0.1") as (printed, _):
        yield printed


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
            status, page = answer_to(address, f"/{wrong}/{route}", method)
            assert status == 403
            assert b"Scan the new code" in page
            assert token.encode() not in page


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


def printed_host(laptop):
    with serving("--lan", prefix=laptop.prefix) as (printed, _):
        return urlsplit(printed).hostname


def test_the_interface_with_the_gateway_comes_first_whatever_its_name():
    with new_host() as laptop:
        assert printed_host(laptop) == "127.0.0.1"
        laptop.connect("lxdbr0", "192.168.64.1/24")
        laptop.connect("VMnet8", "192.168.70.2/24")
        laptop.connect("docker0", "172.20.3.7/16")
        laptop.ip("route add default via 172.20.0.1")
        assert printed_host(laptop) == "172.20.3.7"


def test_an_alias_is_a_network():
    with new_host() as laptop:
        laptop.connect("eth0", "10.1.2.3/24 label eth0:1")
        assert printed_host(laptop) == "10.1.2.3"


def test_a_phone_plays_from_another_host_and_is_told_of_a_restart(tmp_path):
    from tests.web.page.player import PHONE, Player, expect

    with new_host() as laptop, laptop.neighbour() as phone:
        laptop.connect("podman0", "192.168.88.1/24")
        laptop.connect("wlan0", "10.7.0.5/24", phone)
        phone.ip("address add 10.7.0.6/24 dev to-wlan0")

        def on_the_phone(program):
            return phone.launcher(program, tmp_path / "browser")

        with launched("chromium", on_the_phone) as browser:
            player = Player(browser.new_page(**PHONE), has_touch=True)
            with serving(EASY, "--lan", prefix=laptop.prefix) as (address, _):
                assert address.startswith("http://10.7.0.5:")
                player.page.goto(address)
                assert not player.page.evaluate("isSecureContext")
                player.new_challenge(3)
                player.follow_a_hint()
                player.reload()
                player.reads("turns", "1")
                player.reads("optimum", "3")
            player.press("undo")
            player.sees("caption", re.compile("does not answer.* scan the new code"))

            same_port = ("--port", urlsplit(address).port)
            with serving("--lan", *same_port, prefix=laptop.prefix) as (new_address, _):
                player.press("undo")
                player.sees("caption", re.compile("out of date.* Scan the new code"))
                player.page.reload()
                expect(player.page.locator("h1")).to_have_text("Scan the new code")
                player.page.goto(new_address)
                player.sees("welcome", "Get the Virus out")


def pretend_interfaces(monkeypatch, gateway=None, **addresses):
    """An address may be followed by that of its one peer."""

    def entries(address, peer=None):
        mask = "255.255.255.0"
        return [SimpleNamespace(family=socket.AF_INET, address=address, netmask=mask, ptp=peer)]

    stats = {name: SimpleNamespace(isup=name != "down") for name in addresses}
    by_name = {name: entries(*address.split()) for name, address in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: by_name)
    monkeypatch.setattr(networks, "_outgoing_address", lambda: gateway and ip_address(gateway))


def test_wifi_comes_before_a_cable_with_the_gateway(monkeypatch, tmp_path):
    (tmp_path / "second" / "wireless").mkdir(parents=True)
    monkeypatch.setattr(networks, "_LINUX_INTERFACES", tmp_path)
    useless = {"lo": "127.0.0.1", "down": "192.168.5.5", "usb0": "169.254.1.1"}
    pretend_interfaces(monkeypatch, "10.1.2.3", **useless, first="10.1.2.3", second="172.16.0.7")
    assert networks.own_addresses() == ["172.16.0.7", "10.1.2.3"]


def test_a_vpn_comes_last_though_it_has_the_gateway(monkeypatch):
    pretend_interfaces(
        monkeypatch, "10.8.0.6", vpn="10.8.0.6 10.8.0.5", bridge100="192.168.64.1", en0="10.0.0.9"
    )
    assert networks.own_addresses() == ["10.0.0.9", "192.168.64.1", "10.8.0.6"]


def test_an_interface_that_refuses_a_query_hides_no_other(monkeypatch):
    def refuse():
        raise PermissionError

    pretend_interfaces(monkeypatch, en0="10.0.0.9")
    monkeypatch.setattr(psutil, "net_if_stats", refuse)
    assert networks.own_addresses() == ["10.0.0.9"]


def invitation(monkeypatch, encoding="utf-8", named=None):
    """The lines on standard output."""
    pretend_interfaces(monkeypatch, wlan0="192.168.100.107")
    output = io.TextIOWrapper(io.BytesIO(), encoding, errors="backslashreplace")
    monkeypatch.setattr("sys.stdout", output)
    with listening(None, 0, lan=True) as site, site.server:
        play._invite_phones(site, named)
    lines = output.buffer.getvalue().decode(encoding).splitlines()
    assert lines[0] == f"http://{named or '192.168.100.107'}:{site.server.port}/{site.token}/"
    return lines


@pytest.mark.parametrize("named", [None, "laptop.local"])
def test_the_qr_code_holds_the_printed_address(monkeypatch, capsys, named):
    address, *lines = invitation(monkeypatch, named=named)
    dark = [[int(sign not in light) for sign in line] for line in lines for light in ("█▀", "█▄")]
    assert dark[:-1] == list(map(list, segno.make_qr(address).matrix_iter()))
    assert ("no interface of this machine has" in capsys.readouterr().err) == bool(named)


def test_a_latin_1_terminal_gets_the_code_in_spaces_that_fit_80_columns(monkeypatch):
    monkeypatch.setattr(qr_code, "use_colour", lambda: True)
    address, *lines = invitation(monkeypatch, "latin-1")
    dark = [[int(colour == "40") for colour in re.findall(r"(\d+)m  ", line)] for line in lines]
    assert dark == list(map(list, segno.make_qr(address).matrix_iter(border=3)))
    assert 2 * len(dark[0]) <= 80


def test_a_latin_1_pipe_gets_no_escapes(monkeypatch, capsys):
    assert len(invitation(monkeypatch, "latin-1")) == 1
    assert "no QR code" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--address", "10.0.0.9"], "give --lan too"),
        (["--lan", "--address", "10.0.0.256"], "no IPv4 address or host name"),
        (["--lan", "--address", "http://laptop/"], "no IPv4 address or host name"),
    ],
)
def test_a_faulty_address_is_named(arguments, cause):
    run = cli("play", "--no-browser", *arguments)
    assert run.returncode == 2
    assert cause in run.stderr
