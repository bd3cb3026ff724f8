"""A child that is a fresh interpreter, for systems without fork. Its work is pickled."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import cloudpickle

from planner.methods.log import is_logging
from planner.running.child import Child
from planner.running.guard import Guard, kill_tree
from planner.running.messages import framed
from planner.running.tasks import Prepared, Work


class SpawnedChild(Child):
    def __init__(self) -> None:
        super().__init__()
        flags = ["--log"] if is_logging() else []
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "planner.running.worker", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(str(p) or "." for p in sys.path)},
            start_new_session=True,
        )
        self.pid = self._process.pid
        self._guard = Guard(self.pid)
        # Windows can wait for sockets but not for pipes.
        self._reports, relay = socket.socketpair()
        threading.Thread(target=self._relay, args=[relay], daemon=True).start()

    def fileno(self) -> int:
        return self._reports.fileno()

    def kill(self) -> int:
        self._guard.dismiss()
        kill_tree(self.pid)
        self._reports.close()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        return self._process.wait()

    def _send(self, number: int, work: Work | Prepared) -> None:
        assert self._process.stdin
        self._process.stdin.write(framed(cloudpickle.dumps(work)))
        self._process.stdin.flush()

    def _read(self) -> bytes:
        return self._reports.recv(1 << 16)

    def _relay(self, relay: socket.socket) -> None:
        assert self._process.stdout
        with relay, self._process.stdout as output, suppress(OSError):
            while data := os.read(output.fileno(), 1 << 16):
                relay.sendall(data)
