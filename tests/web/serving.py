"""Starting `virus-planner play`, and asking it by HTTP."""

import http.client
import json
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlsplit

import psutil

from planner import format_level, generate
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


@cache
def slow_level():
    """As JSON. It is far too full to be settled while a test waits."""
    (made,) = generate(source="dense", side=(20, 20), fill=(66, 66), count=1, seed=1)
    return format_level(made.level, "json")
