"""One deadline for a whole request to arrive. A socket's own timeout starts anew at each byte."""

from __future__ import annotations

import io
import socket
import time
from typing import TYPE_CHECKING

from werkzeug.serving import WSGIRequestHandler

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SECONDS_TO_ARRIVE = 10


class TimedHandler(WSGIRequestHandler):
    """Serves a connection. Werkzeug takes only one request from each."""

    timeout = 20  # seconds for the client to take the answer

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self.rfile = io.BufferedReader(_TimedReader(self.connection))


class _TimedReader(io.RawIOBase):
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._deadline = time.monotonic() + SECONDS_TO_ARRIVE

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        seconds_left = self._deadline - time.monotonic()
        if seconds_left <= 0:
            raise TimeoutError
        self._connection.settimeout(seconds_left)
        try:
            return self._connection.recv_into(buffer)
        finally:
            self._connection.settimeout(TimedHandler.timeout)
