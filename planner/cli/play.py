"""Set up, play and follow a level in the browser."""

from __future__ import annotations

import re
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from ipaddress import IPv4Address

from planner.cli import options
from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit
from planner.cli.qr_code import qr_lines
from planner.puzzle.errors import InputError
from planner.web.networks import own_addresses
from planner.web.server import Site, listening

EXAMPLES = """\
virus-planner play
virus-planner play examples/levels/2-medium.txt
virus-planner play --lan
virus-planner play --lan --address 192.168.0.7
"""

# Its last part begins with a letter, so that a mistyped address does not pass for a name.
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.){0,9}[a-z][a-z0-9_-]{0,62}", re.IGNORECASE)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", nargs="?", help="a level file to begin with (an empty board)")
    add("--port", type=_port, default=0, metavar="N", help="(any that is free)")
    add("--lan", action="store_true", help="let a phone on your network in, by a QR code")
    add("--address", type=_host, metavar="HOST", help="for the QR code (the likeliest one)")
    add("--no-browser", action="store_true", help="only print the address")


def run(arguments: Namespace) -> int:
    if arguments.address and not arguments.lan:
        raise InputError("--address is for the QR code of --lan; give --lan too")
    file = options.file_of(arguments) if arguments.level else None
    with listening(file, arguments.port, lan=arguments.lan) as site:
        if arguments.lan:
            _invite_phones(site, arguments.address)
        else:
            say(site.address())
        remark("press Ctrl-C to stop")
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[site.address()], daemon=True).start()
        site.server.serve_forever()
    return Exit.INTERRUPTED


def _invite_phones(site: Site, named: str | None) -> None:
    hosts = own_addresses()
    if not named and not hosts:
        say(site.address())
        remark("this machine is on no network, so no phone can reach it")
        return
    chosen = named or hosts[0]
    say(site.address(chosen))
    if code := qr_lines(site.address(chosen)):
        say("\n".join(code))
    else:
        remark("this output can show neither blocks nor colours, so there is no QR code")
    remark("open this on a phone on the same network; whoever has the address can play")
    if chosen not in hosts:
        remark(f"no interface of this machine has {chosen}, so see that it leads here")
    if others := [host for host in hosts if host != chosen]:
        remark("if it does not load, try one of these; --address puts its host in the code")
        for host in others:
            remark(f"  {site.address(host)}")


def _host(text: str) -> str:
    try:
        return text if _HOST_NAME.fullmatch(text) else str(IPv4Address(text))
    except ValueError:
        examples = "such as 192.168.0.7 or laptop.local"
        raise ArgumentTypeError(f"{text!r} is no IPv4 address or host name, {examples}") from None


def _port(text: str) -> int:
    if (port := options.natural(text)) > 65535:
        raise ArgumentTypeError(f"a port is at most 65535, not {port}")
    return port
