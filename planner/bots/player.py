"""Somebody's bot as a process that may hang, crash, flood its output or start others."""

from __future__ import annotations

import os
import signal
import subprocess
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

import psutil

from planner.puzzle.errors import InputError
from planner.running.local import TICK
from planner.running.process_tree import read_tree

MAX_LINE = 4096  # bytes
KEPT_REMARKS = 2000  # bytes, from the end of its stderr
_MARK = "VIRUS_PLANNER_GAME"  # inherited even by descendants that leave the process group


class Forfeit(Exception):
    """The bot gave no usable answer."""


class Player:
    """A bot's process.

    Threads tend its three streams, since not every system can wait for a pipe.
    """

    def __init__(self, command: Sequence[str], memory_mib: int | None, *, terminal: bool) -> None:
        self._game = uuid.uuid4().hex
        self._memory_mib = memory_mib
        answers, its_output = _terminal_or_pipe() if terminal else os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=its_output,
                stderr=subprocess.PIPE,
                env=os.environ | {_MARK: self._game, "NO_COLOR": "1", "TERM": "dumb"},
                start_new_session=True,
            )
        except OSError as error:
            os.close(answers)
            raise InputError(f"cannot run it: {error.strerror}", source=command[0]) from None
        finally:
            os.close(its_output)
        self._questions: Queue[bytes] = Queue()
        self._answers: Queue[bytes] = Queue()
        self._remarks = b""
        self._listener = Thread(target=self._keep_remarks, daemon=True)
        self._listener.start()
        Thread(target=self._converse, args=[answers], daemon=True).start()

    @property
    def last_remarks(self) -> str:
        """The end of what the bot wrote to stderr."""
        self._listener.join(0 if self._process.poll() is None else TICK)
        return self._remarks.decode("utf-8", "replace")

    def ask(self, question: str, seconds: float) -> str:
        deadline = time.perf_counter() + seconds
        line = None
        self._questions.put(question.encode())
        while line is None:
            try:
                line = self._answers.get(timeout=max(0, min(TICK, deadline - time.perf_counter())))
            except Empty:
                self.require_memory()
                if time.perf_counter() >= deadline:
                    advice = "does the bot end its line, and flush its output?"
                    raise Forfeit(f"no answer within {seconds:g} s; {advice}") from None
        if not line:
            raise Forfeit(f"the bot {self._ending()} without answering")
        if len(line.removesuffix(b"\n")) > MAX_LINE:
            raise Forfeit(f"the bot wrote over {MAX_LINE} bytes without ending the line")
        return line.decode("utf-8", "replace").strip()

    def require_memory(self) -> None:
        if self._memory_mib and read_tree(self._process.pid).resident_mib > self._memory_mib:
            raise Forfeit(f"the bot used over {self._memory_mib} MiB of memory")

    def close(self) -> None:
        strays = self._process_tree()
        with suppress(OSError, AttributeError):  # Windows has no process groups
            os.killpg(self._process.pid, signal.SIGKILL)
        for _ in range(10):  # one may start another while we look
            for process in strays:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()
            strays = self._process_tree()
            if not strays:
                break
        self._questions.put(b"")

    def _converse(self, answers: int) -> None:
        """Send each question, and read its answer.

        One line for each question: a bot that answers ahead fills its pipe, not our memory.
        """
        unsent: Queue[bytes] = Queue()
        Thread(target=self._send, args=[unsent], daemon=True).start()
        with os.fdopen(answers, "rb") as output:
            while question := self._questions.get():
                unsent.put(question)
                try:
                    self._answers.put(output.readline(MAX_LINE + 1))
                except OSError:  # how a terminal says that its other end is closed
                    self._answers.put(b"")
        unsent.put(b"")

    def _send(self, unsent: Queue[bytes]) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stdin:
            while question := unsent.get():
                stdin.write(question)

    def _keep_remarks(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            while data := stderr.read(1 << 16):
                self._remarks = (self._remarks + data)[-KEPT_REMARKS:]

    def _ending(self) -> str:
        try:
            code = self._process.wait(0.2)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"

    def _process_tree(self) -> list[psutil.Process]:
        found = []
        if self._process.poll() is None:
            with suppress(psutil.Error):
                bot = psutil.Process(self._process.pid)
                found += [bot, *bot.children(recursive=True)]
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(_MARK) == self._game:
                    found.append(process)
        return found


def _terminal_or_pipe() -> tuple[int, int]:
    """Make the bot's standard output.

    It is a terminal where there is one, since C and Python then send each line without a flush.
    """
    try:
        import tty

        ours, theirs = os.openpty()
    except (ImportError, AttributeError, OSError):
        return os.pipe()
    tty.setraw(theirs)
    return ours, theirs
