"""A small process that kills a child when its parent dies, even by SIGKILL.

The child cannot do that itself, because a solver may hold its interpreter for minutes.
"""

from __future__ import annotations

import subprocess
import sys
from contextlib import suppress


class Guard:
    def __init__(self, pid: int, lifeline: int = subprocess.PIPE) -> None:
        command = [sys.executable, "-P", __file__, str(pid)]
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(
            command, stdin=lifeline, stdout=quiet, stderr=quiet, start_new_session=True
        )

    def dismiss(self) -> None:
        with self._process:
            self._process.kill()


def kill_tree(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        head = psutil.Process(pid)
        head.suspend()  # so that it starts no more
        killed: set[psutil.Process] = set()
        while members := set(head.children(recursive=True)) - killed:  # they may start others
            for member in members:
                with suppress(psutil.Error):
                    member.kill()
            killed |= members
        head.kill()


if __name__ == "__main__":
    sys.stdin.read()
    kill_tree(int(sys.argv[1]))
