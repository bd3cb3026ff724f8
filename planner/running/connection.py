"""The connection to a Dask scheduler. Once it stands, nothing here waits for an answer, so a
scheduler that falls silent cannot hold up a time limit."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Thread
from typing import Any

from planner.methods.extras import Extra
from planner.puzzle.errors import InputError
from planner.running.tasks import Watcher

DASK = Extra("cluster", "distributed", "dask[distributed]>=2024.1,<2027", imported=False)

CONNECTING_SECONDS = 10
SILENT_SECONDS = 60  # after which a scheduler counts as lost
COUNTING_SECONDS = 1  # between two counts of the threads, since workers come and go


@contextmanager
def connected_to(address: str, watcher: Watcher) -> Iterator[Connection]:
    dask = _dask()  # first, since its import sets the levels of its logs
    with _without_logs():
        client = _client(dask, address)
        with client, client.as_current():  # leaving it cancels the calls, as the workers notice
            yield Connection(client, address, watcher)


class Connection:
    """A connection to a scheduler.

    `workers` has the number of threads by each address, as of the last `keep_up`.
    """

    def __init__(self, client: Any, address: str, watcher: Watcher) -> None:
        self._client = client
        self._address = address
        self._watcher = watcher
        with self.faults():
            self.workers: dict[str, int] = client.nthreads(callback_timeout=CONNECTING_SECONDS)
        if not self.workers:
            watcher.remark(f"{address} has no workers yet; waiting for one")
        self._ask_for_threads()

    def submit(
        self, function: Callable[[bytes], Any], argument: bytes, workers: list[str] | None
    ) -> Future[Any]:
        """Call it on one of these workers, or on another if they die. Cancelling stops it."""
        where = {"workers": workers, "allow_other_workers": True} if workers else {}
        with self.faults():
            remote = self._client.submit(function, argument, pure=False, **where)
        result = self._in_background(remote.result)
        result.add_done_callback(lambda _: remote.release())
        return result

    def keep_up(self) -> None:
        """Count the workers again.

        It is called often, and raises InputError once the scheduler has been silent for too long.
        """
        seconds = time.monotonic() - self._asked_at
        if not self._count.done() and seconds > SILENT_SECONDS:
            raise self._error(f"the scheduler has not answered for {SILENT_SECONDS} s")
        if self._count.done() and seconds > COUNTING_SECONDS:
            had_workers = bool(self.workers)
            with self.faults():
                self.workers = self._count.result()
            if had_workers and not self.workers:
                self._watcher.remark(f"{self._address} has no workers left; waiting for one")
            self._ask_for_threads()

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turn whatever goes wrong within a call of Dask into one message."""
        try:
            yield
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise self._error("the connection to the scheduler is lost") from None
            failure = f"the cluster failed a run ({type(error).__name__}: {error})"
            raise self._error(failure) from None

    def _error(self, cause: str) -> InputError:
        return InputError(f"{cause}; finished runs are kept", source=self._address)

    def _ask_for_threads(self) -> None:
        self._asked_at = time.monotonic()
        self._count = self._in_background(self._client.nthreads)

    def _in_background(self, ask: Callable[[], Awaitable[Any]]) -> Future[Any]:
        """Call Dask without waiting.

        In the client's own thread, Dask's methods return an awaitable and do not block.
        """

        async def wait() -> Any:
            return await ask()

        return asyncio.run_coroutine_threadsafe(wait(), self._client.loop.asyncio_loop)


def _dask() -> Any:
    DASK.require("--scheduler")
    import distributed

    return distributed


def _client(dask: Any, address: str) -> Any:
    """Connect to a scheduler.

    Dask's own timeout does not cover the handshake, so a thread connects, and may be left.
    """
    client: Future[Any] = Future()

    def connect() -> None:
        try:
            client.set_result(
                dask.Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
            )
        except Exception as error:
            client.set_exception(error)

    Thread(target=connect, daemon=True).start()
    try:
        return client.result(CONNECTING_SECONDS)
    except Exception as error:  # Dask has no class of its own for these
        if address.startswith(("tls://", "wss://")) and not isinstance(error, OSError):
            cause = "this address needs TLS keys, in Dask's settings under distributed.comm.tls"
            raise InputError(cause, source=address) from None
        raise InputError("no Dask scheduler answers here", source=address) from None


@contextmanager
def _without_logs() -> Iterator[None]:
    """Silence Dask, which logs a traceback for each fault that it also raises."""
    loggers = map(logging.getLogger, ["distributed", "distributed.client"])
    levels = {logger: logger.level for logger in loggers}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
