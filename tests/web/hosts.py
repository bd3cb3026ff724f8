"""Machines of a test's own: network namespaces, which reach nothing but each other."""

import shlex
import shutil
import subprocess
from contextlib import contextmanager

from tests.support import need

_NEW_USER = ("unshare", "--user", "--map-root-user")  # so that it takes no privilege


class Host:
    def __init__(self, pid):
        self.pid = pid
        self.prefix = ["nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, *commands):
        for command in commands:
            subprocess.run([*self.prefix, "ip", *command.split()], check=True)

    def connect(self, name, address, peer=None):
        """Give it an interface, whose cable ends in the host `peer`, or else in itself."""
        far_end = f"to-{name} netns {(peer or self).pid}"
        self.ip(f"link add name {name} type veth peer name {far_end}")
        self.ip(f"address add {address} dev {name}")
        self._switch_on(name)
        (peer or self)._switch_on(f"to-{name}")

    def _switch_on(self, name):
        # An IPv6 address would come a moment later, at which Chromium drops its requests.
        self.ip(f"link set dev {name} addrgenmode none", f"link set dev {name} up")

    def neighbour(self):
        return _host(*self.prefix)

    def launcher(self, program, script):
        """Write a script that runs the program on this host."""
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.prefix, program])} "$@"\n')
        script.chmod(0o755)
        return script


def new_host():
    need(all(map(shutil.which, ("ip", "unshare", "nsenter"))), "iproute2 and util-linux")
    trial = subprocess.run([*_NEW_USER, "--net", "ip", "link", "set", "lo", "up"], check=False)
    need(trial.returncode == 0, "network namespaces")
    return _host(*_NEW_USER)


@contextmanager
def _host(*prefix):
    """It lasts until the input of its one process is closed."""
    command = [*prefix, "unshare", "--net", "sh", "-c", "ip link set lo up; echo ready; cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
        assert keeper.stdout.readline() == b"ready\n"
        yield Host(keeper.pid)
