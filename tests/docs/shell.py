"""Running the commands that the manual and the help show."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from tests.support import need, start

SCRIPTS = Path(sys.executable).parent


ENVIRONMENT = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}


def shell(script):
    for program in ("cadical", "clasp", "clingo"):
        if re.search(rf"\b{program}\b", script):
            need(shutil.which(program, path=ENVIRONMENT["PATH"]), program)
    if "virus-planner census" in script:
        need(find_spec("numba"), "the extra census")
    return subprocess.run(
        [need(shutil.which("bash"), "bash"), "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | ENVIRONMENT,
        timeout=600,
    )


def check_serving(command):
    _, *arguments = shlex.split(command, comments=True)
    with start(*arguments, env=os.environ | ENVIRONMENT) as server:
        printed = urlsplit(server.stdout.readline().strip())
        # By the loopback, since the printed host may be another machine.
        with urlopen(f"http://127.0.0.1:{printed.port}{printed.path}") as page:
            assert b"The Virus" in page.read()
        server.terminate()
