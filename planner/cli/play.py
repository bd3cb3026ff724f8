"""Set up, play and follow a level in the browser."""

from __future__ import annotations

import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from planner.cli import options
from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit
from planner.web.server import listening

EXAMPLES = """\
virus-planner play
virus-planner play examples/levels/2-medium.txt
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", nargs="?", help="a level file to begin with (an empty board)")
    add("--port", type=_port, default=0, metavar="N", help="(any that is free)")
    add("--no-browser", action="store_true", help="only print the address")


def run(arguments: Namespace) -> int:
    file = options.file_of(arguments) if arguments.level else None
    with listening(file, arguments.port) as server:
        address = f"http://{server.host}:{server.port}/"
        say(address)
        remark("press Ctrl-C to stop")
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    return Exit.INTERRUPTED


def _port(text: str) -> int:
    if (port := options.natural(text)) > 65535:
        raise ArgumentTypeError(f"a port is at most 65535, not {port}")
    return port
