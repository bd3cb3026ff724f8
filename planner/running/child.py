"""One task in a forked child, which can be killed at any moment.

Some SAT back ends cannot be interrupted, and Ctrl-C corrupts the others, so nothing long runs in
the caller's process. The child leads a process group that takes in whatever it starts.
"""

from __future__ import annotations

import fcntl
import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from planner.methods.contract import Progress
from planner.puzzle.errors import InputError

Task = Callable[[Progress], Any]

_HEADER = 8  # bytes that give a message's length


class Child:
    def __init__(self, task: Task) -> None:
        self.progress = Progress()  # a mirror of the child's
        self.ending: tuple[str, Any] | None = None  # "value", "error", "memory" or "crash"
        self.peak_mib = self.cpu_seconds = 0.0
        self._unread = bytearray()
        self._pipe, sender = os.pipe()
        listener, self._lifeline = os.pipe()
        for stream in (sys.stdout, sys.stderr):
            if stream:
                stream.flush()
        self._started = time.perf_counter()
        self.pid = os.fork()
        if self.pid == 0:
            _serve(task, sender, listener, (self._pipe, self._lifeline))
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)
        os.close(sender)
        os.close(listener)

    def fileno(self) -> int:
        return self._pipe

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def receive(self) -> None:
        data = os.read(self._pipe, 1 << 20)
        if not data:
            self.ending = "crash", None
        self._unread += data
        while len(self._unread) >= (end := _HEADER + int.from_bytes(self._unread[:_HEADER])):
            kind, content = pickle.loads(self._unread[_HEADER:end])
            del self._unread[:end]
            if kind == "progress":
                self.progress.lower_bound, self.progress.counts, horizons = content
                self.progress.horizons += horizons
            else:
                self.ending = kind, content

    def measure_memory(self) -> float:
        self.peak_mib = max(self.peak_mib, resident_mib(self.pid))
        return self.peak_mib

    def kill(self) -> int:
        """Kill the whole group, and return the child's exit code."""
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        _, status, usage = os.wait4(self.pid, 0)
        os.close(self._pipe)
        os.close(self._lifeline)
        self.cpu_seconds = usage.ru_utime + usage.ru_stime
        per_mib = 1 << 20 if sys.platform == "darwin" else 1 << 10
        self.peak_mib = max(self.peak_mib, usage.ru_maxrss / per_mib)
        if not self.ending or self.ending[0] != "value":
            _remove_scratch(self.pid)
        return os.waitstatus_to_exitcode(status)


def resident_mib(pid: int) -> float:
    """The memory of a process and its descendants."""
    import psutil

    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total / (1 << 20)


def _remove_scratch(pid: int) -> None:
    import shutil
    import tempfile
    from pathlib import Path

    for folder in Path(tempfile.gettempdir()).glob(f"virus-planner-{pid}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _serve(task: Task, sender: int, listener: int, parents: tuple[int, int]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        for descriptor in parents:
            os.close(descriptor)
        _die_with_parent(listener)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # a method's own prints must not mix with the results
        gc.freeze()
        gc.set_threshold(200_000, 50, 100)
        # On the main thread, python-sat installs a signal handler around every call.
        worker = threading.Thread(target=_perform, args=(task, sender))
        worker.start()
        worker.join()
    finally:
        os._exit(0)


def _die_with_parent(listener: int) -> None:
    """Have the kernel kill our group when the parent's end of a pipe closes, even by SIGKILL.

    Only Linux can. Elsewhere the child dies when it next reports its progress.
    """
    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(listener, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(listener, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(listener, fcntl.F_SETFL, os.O_ASYNC)


def _perform(task: Task, sender: int) -> None:
    horizons_sent = 0

    def send(kind: str, content: object) -> None:
        message = pickle.dumps((kind, content))
        unsent = memoryview(len(message).to_bytes(_HEADER) + message)
        try:
            while unsent:
                unsent = unsent[os.write(sender, unsent) :]
        except BrokenPipeError:
            os.killpg(0, signal.SIGKILL)

    def publish(progress: Progress) -> None:
        nonlocal horizons_sent
        send("progress", (progress.lower_bound, progress.counts, progress.horizons[horizons_sent:]))
        horizons_sent = len(progress.horizons)

    progress = Progress(publish)
    try:
        value = task(progress)
        sys.stdout.flush()
        publish(progress)
        send("value", value)
    except MemoryError:
        send("memory", None)
    except (InputError, OSError) as error:
        send("error", error)
    except BaseException as error:
        send("crash", f"{type(error).__name__}: {error}")
