"""Serving the page: to this machine only, or to whoever on its networks has the token."""

from __future__ import annotations

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from werkzeug.serving import BaseWSGIServer, make_server

from planner.formats.levels import LevelFile
from planner.puzzle.errors import InputError
from planner.web.app import create_app
from planner.web.deadline import TimedHandler

LOOPBACK = "127.0.0.1"
EVERY_NETWORK = "0.0.0.0"
TOKEN_BYTES = 16


class Site(NamedTuple):
    server: BaseWSGIServer
    token: str | None

    def address(self, host: str = LOOPBACK) -> str:
        below = f"{self.token}/" if self.token else ""
        return f"http://{host}:{self.server.port}/{below}"


@contextmanager
def listening(first: LevelFile | None, port: int, *, lan: bool) -> Iterator[Site]:
    """A server that is ready to serve. The port 0 stands for any that is free."""
    host = EVERY_NETWORK if lan else LOOPBACK
    token = secrets.token_hex(TOKEN_BYTES) if lan else None
    level, title = (first.level, Path(first.name).name) if first else (None, "")
    app = create_app(level, title, token)
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
    try:
        listener = socket.create_server((host, port))  # werkzeug would exit with code 1
    except OSError as error:
        cause = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise InputError(f"{cause}; choose another --port") from None
    with listener:
        _, port = listener.getsockname()
        server = make_server(
            host, port, app, threaded=True, request_handler=TimedHandler, fd=listener.fileno()
        )
        yield Site(server, token)
