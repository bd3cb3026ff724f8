"""What the server refuses before it does any work: strangers, floods and oversized requests."""

from __future__ import annotations

import re
import secrets
import threading
from collections.abc import Iterable
from itertools import islice
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from flask import Flask, Response, g, request
from werkzeug.exceptions import (
    ClientDisconnected,
    Forbidden,
    RequestEntityTooLarge,
    RequestTimeout,
    ServiceUnavailable,
)

from planner.formats.text import MAX_BYTES, decoded
from planner.puzzle.errors import InputError
from planner.views.templating import render

REQUESTS_AT_WORK = 2  # they share one interpreter, so more would take more memory and no less time
SECONDS_IN_LINE = 5  # that a request waits for its turn

# Reading a level costs time and memory for each word, sign and line. The largest level, as JSON
# with a number on each line, has about 15,000 of them.
MOST_TOKENS = 100_000
_TOKEN = re.compile(r"\w+|[^\w \t]")

_STRANGER = "this server answers only its own page"
_POLICY = (
    "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
)


def guard(app: Flask, token: str | None) -> None:
    """Let only the page's own user in.

    With a token, the page lies below /TOKEN/. Without one, it is for this machine alone.
    """
    turns = threading.BoundedSemaphore(REQUESTS_AT_WORK)
    # Werkzeug cuts a chunked body at its limit without a word. One byte more shows the cut.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES + 1
    if token:
        app.wsgi_app = _below(token, app.wsgi_app)  # type: ignore[method-assign, assignment]
    else:
        app.before_request(_refuse_other_hosts)
    app.before_request(_refuse_other_sites)
    app.after_request(_protected)

    @app.before_request
    def wait_for_a_turn() -> None:
        if request.method != "POST" or request.endpoint == "follow":
            return  # these read no body, and a solve can be cancelled however busy we are
        body()  # first, so that a slow sender keeps nobody waiting
        g.has_turn = turns.acquire(timeout=SECONDS_IN_LINE)
        if not g.has_turn:
            raise ServiceUnavailable("the server is busy; try again in a moment")

    @app.teardown_request
    def end_the_turn(_: BaseException | None) -> None:
        if g.pop("has_turn", False):
            turns.release()


def body() -> bytes:
    try:
        if (request.content_length or 0) > MAX_BYTES or len(request.get_data()) > MAX_BYTES:
            raise RequestEntityTooLarge(f"this is over {MAX_BYTES >> 20} MiB, which no level is")
    except ClientDisconnected:
        raise RequestTimeout("the request did not arrive whole in time; try again") from None
    return request.get_data()


def level_text() -> str:
    """The body as text, unless it is far too long to be a level."""
    text = decoded(body())
    if any(islice(_TOKEN.finditer(text), MOST_TOKENS, None)):
        raise InputError(
            f"this is too long for a level: it has over {MOST_TOKENS:,} words, signs and lines"
        )
    return text


def _below(token: str, page: WSGIApplication) -> WSGIApplication:
    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given = shift_path_info(environ) or ""
        if secrets.compare_digest(given.encode(), token.encode()):
            return page(environ, start_response)
        refusal = Response(render("old_address.html"), status=403, mimetype="text/html")
        return _protected(refusal)(environ, start_response)

    return guarded


def _refuse_other_hosts() -> None:
    """Refuse a request to a host name that is not ours.

    Another site could reach us under a name of its own, by rebinding DNS. It has no token.
    """
    port = request.environ["SERVER_PORT"]
    ours = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    if request.headers.get("Host") not in ours:
        raise Forbidden(_STRANGER)


def _refuse_other_sites() -> None:
    """Refuse a request that another site has made.

    Another site could make the user's browser send us a form.
    """
    if request.headers.get("Origin") not in (None, f"http://{request.headers.get('Host')}"):
        raise Forbidden(_STRANGER)


def _protected(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cache-Control"] = "no-cache"
    return response
