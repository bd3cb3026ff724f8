"""The forked child's side: perform the tasks that the parent names, and report."""

from __future__ import annotations

import fcntl
import gc
import mmap
import os
import pickle
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from planner.methods.contract import Progress
from planner.puzzle.errors import InputError

Task = Callable[[Progress], Any]

WORD = 8  # bytes in a task's number, a message's length, or the lower bound
REPORT_EVERY = 0.05  # seconds


class Channels(NamedTuple):
    orders: int  # task numbers in
    reports: int  # pickled messages out
    lifeline: int  # closes when the parent dies
    lower_bound: mmap.mmap  # shared memory, so that it is current whenever we are killed


def serve(tasks: Sequence[Task], channels: Channels) -> NoReturn:
    def take_orders() -> None:
        while order := os.read(channels.orders, WORD):
            _perform(tasks[int.from_bytes(order)], channels)

    try:
        os.setpgid(0, 0)
        _die_with_parent(channels.lifeline)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # a method's own prints must not mix with the results
        gc.freeze()
        gc.set_threshold(200_000, 50, 100)
        # On the main thread, python-sat installs a signal handler around every call.
        thread = threading.Thread(target=take_orders)
        thread.start()
        thread.join()
    finally:
        os._exit(0)


def _die_with_parent(lifeline: int) -> None:
    """Have the kernel kill our group when the parent's end of a pipe closes, even by SIGKILL.

    Only Linux can. Elsewhere the child dies when it next reports its progress.
    """
    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _perform(task: Task, channels: Channels) -> None:
    horizons_sent, last_report = 0, time.perf_counter()

    def publish(progress: Progress, now: bool = False) -> None:
        nonlocal horizons_sent, last_report
        channels.lower_bound[:] = progress.lower_bound.to_bytes(WORD)
        if now or time.perf_counter() - last_report > REPORT_EVERY:
            _send(channels, "progress", (progress.counts, progress.horizons[horizons_sent:]))
            horizons_sent, last_report = len(progress.horizons), time.perf_counter()

    progress = Progress(publish)
    try:
        value = task(progress)
        sys.stdout.flush()
        publish(progress, now=True)
        usages = list(map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
        cpu_seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
        _send(channels, "usage", (cpu_seconds, max(usage.ru_maxrss for usage in usages)))
        _send(channels, "value", value)
    except MemoryError:
        _send(channels, "memory", None)
    except (InputError, OSError) as error:
        _send(channels, "error", error)
    except BaseException as error:
        _send(channels, "crash", f"{type(error).__name__}: {error}")


def _send(channels: Channels, kind: str, content: object) -> None:
    message = pickle.dumps((kind, content))
    unsent = memoryview(len(message).to_bytes(WORD) + message)
    try:
        while unsent:
            unsent = unsent[os.write(channels.reports, unsent) :]
    except BrokenPipeError:
        os.killpg(0, signal.SIGKILL)
