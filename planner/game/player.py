"""Somebody's bot as a process that may hang, crash, flood its output or start others."""

from __future__ import annotations

import os
import resource
import select
import signal
import subprocess
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress

import psutil

from planner.puzzle.errors import InputError

MAX_LINE = 4096  # bytes
_MARK = "VIRUS_PLANNER_GAME"  # inherited even by descendants that leave the process group


class Forfeit(Exception):
    """The bot gave no usable answer."""


class Player:
    def __init__(self, command: Sequence[str], memory_mib: int | None = None) -> None:
        def limit_memory() -> None:
            if memory_mib:
                resource.setrlimit(resource.RLIMIT_AS, (memory_mib << 20, memory_mib << 20))

        self._game = uuid.uuid4().hex
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {_MARK: self._game},
                start_new_session=True,
                preexec_fn=limit_memory,
            )
        except OSError as error:
            raise InputError(f"cannot run it: {error.strerror}", source=command[0]) from None
        pipes = self._process.stdin, self._process.stdout, self._process.stderr
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes if pipe)
        os.set_blocking(self._stdin, False)
        self._open = [self._stdout, self._stderr]
        self._unsent = self._unread = self._remarks = b""

    @property
    def last_remarks(self) -> str:
        """The end of what the bot wrote to stderr."""
        return self._remarks.decode("utf-8", "replace")

    def ask(self, question: str, seconds: float) -> str:
        deadline = time.perf_counter() + seconds
        self._unsent += question.encode()
        self._exchange(0)
        while b"\n" not in self._unread[: MAX_LINE + 1]:
            if len(self._unread) > MAX_LINE:
                raise Forfeit(f"the bot wrote over {MAX_LINE} bytes without ending the line")
            if self._stdout not in self._open:
                if not self._unread:
                    raise Forfeit(f"the bot {self._ending()} without answering")
                self._unread += b"\n"
            elif (left := deadline - time.perf_counter()) > 0:
                self._exchange(left)
            else:
                raise Forfeit(f"no answer within {seconds:g} s")
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode("utf-8", "replace").strip()

    def close(self) -> None:
        strays = self._descendants()
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        for _ in range(10):  # one may start another while we look
            for process in strays:
                with suppress(psutil.Error):
                    process.kill()
            if not (strays := self._descendants()):
                break
        with self._process:  # closes the pipes and waits
            pass

    def _exchange(self, seconds: float) -> None:
        # A bot that answers ahead is left to fill its pipe, not our memory.
        wanted = [fd for fd in self._open if fd != self._stdout or b"\n" not in self._unread]
        readable, writable, _ = select.select(
            wanted, [self._stdin] * bool(self._unsent), [], seconds
        )
        if writable:
            try:
                self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
            except BrokenPipeError:
                self._unsent = b""
        for descriptor in readable:
            if not (data := os.read(descriptor, 1 << 16)):
                self._open.remove(descriptor)
            elif descriptor == self._stdout:
                self._unread += data
            else:
                self._remarks = (self._remarks + data)[-2000:]

    def _ending(self) -> str:
        try:
            code = self._process.wait(0.2)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._exchange(0)
        return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"

    def _descendants(self) -> list[psutil.Process]:
        found = []
        with suppress(psutil.Error):
            found += psutil.Process(self._process.pid).children(recursive=True)
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(_MARK) == self._game:
                    found.append(process)
        return found
