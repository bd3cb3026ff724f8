"""Starting `virus-planner play`, and asking it by HTTP."""

import http.client
import json
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil

from tests.support import start


@contextmanager
def serving(*arguments, **options):
    """The server's address and its process."""
    with start("play", *arguments, "--no-browser", **options) as process:
        try:
            yield process.stdout.readline().strip(), psutil.Process(process.pid)
        finally:
            process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1]


def post(address, path, body, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    data = body if isinstance(body, bytes) else json.dumps(body)
    route = f"{urlsplit(address).path}api/{path}"
    connection.request("POST", route, data, {"Content-Type": "application/json"} | headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def slow_level():
    """Plain enough to draw, and far too long a plan on too open a board to solve soon."""
    cells = [[x, y] for x in range(20) for y in range(20)]
    pairs = [[[x, y], [x + 1, y + 1]] for x in range(0, 18, 2) for y in range(0, 18, 2)]
    molecules = [{"id": id_, "cells": pair} for id_, pair in enumerate([[[19, 19]], *pairs])]
    return json.dumps(
        {"version": 1, "board": {"cells": cells, "exit": [-1, 0]}, "molecules": molecules}
    )
