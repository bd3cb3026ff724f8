"""Set up, play and follow a level in the browser."""

from __future__ import annotations

import io
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace

import segno

from planner.cli import options
from planner.cli.console import remark, say, use_colour
from planner.cli.exit_codes import Exit
from planner.web.networks import own_addresses
from planner.web.server import LOOPBACK, Site, listening

EXAMPLES = """\
virus-planner play
virus-planner play examples/levels/2-medium.txt
virus-planner play --lan
"""

_WHITE_ON_BLACK = "\x1b[97;40m{}\x1b[0m"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", nargs="?", help="a level file to begin with (an empty board)")
    add("--port", type=_port, default=0, metavar="N", help="(any that is free)")
    add("--lan", action="store_true", help="let a phone on your network in, by a QR code")
    add("--no-browser", action="store_true", help="only print the address")


def run(arguments: Namespace) -> int:
    file = options.file_of(arguments) if arguments.level else None
    with listening(file, arguments.port, lan=arguments.lan) as site:
        if arguments.lan:
            _invite_phones(site)
        else:
            say(site.address())
        remark("press Ctrl-C to stop")
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[site.address()], daemon=True).start()
        site.server.serve_forever()
    return Exit.INTERRUPTED


def _invite_phones(site: Site) -> None:
    likeliest, *others = own_addresses() or [LOOPBACK]
    say(site.address(likeliest))
    if likeliest == LOOPBACK:
        remark("this machine is on no network, so no phone can reach it")
        return
    for line in _qr_code(site.address(likeliest)):
        say(_WHITE_ON_BLACK.format(line) if use_colour() else line)
    remark("scan this with a phone on the same network; whoever has the address can play")
    for host in others:
        remark(f"on another of this machine's networks: {site.address(host)}")


def _qr_code(address: str) -> list[str]:
    """Its blocks are the light parts."""
    picture = io.StringIO()
    segno.make_qr(address).terminal(picture, compact=True)
    return picture.getvalue().splitlines()


def _port(text: str) -> int:
    if (port := options.natural(text)) > 65535:
        raise ArgumentTypeError(f"a port is at most 65535, not {port}")
    return port
