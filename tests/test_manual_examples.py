"""The commands and the code of every page run, and print what the page says.

A page's blocks run in order, in a new folder that has a copy of `examples`:

- `sh` must exit 0. A `play` command is stopped once its page has loaded.
- `console` has commands after `$ `, each followed by its output. Times may differ.
- `python` blocks form one program. A comment after `print(...)` is the line that it prints.

A line right above a block can say `<!-- exits N -->`, `<!-- not run: long -->` or
`<!-- not run: other machines -->`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import pytest

from tests.support import ROOT, need, start
from tests.test_manual import PAGES

NOT_RUN = ("not run: long", "not run: other machines")
DATA = ("text", "json", "csv")
SCRIPTS = Path(sys.executable).parent
ENVIRONMENT = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}


class Block(NamedTuple):
    mark: str
    language: str
    code: str


def blocks_of(page):
    pattern = r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$"
    return [Block(*found) for found in re.findall(pattern, page.read_text("utf-8"), re.M | re.S)]


def runnable(page, *languages):
    blocks = blocks_of(page)
    return [block for block in blocks if block.language in languages and block.mark not in NOT_RUN]


def pages_with(*languages):
    pages = [page for page in sorted(PAGES) if runnable(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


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
        with urlopen(server.stdout.readline().strip()) as page:
            assert b"The Virus" in page.read()
        server.terminate()


def check_transcript(transcript):
    def comparable(text):
        text = text.replace(" and by cake_lpr", "")  # where that is installed
        return re.sub(r"\d+\.\d+ s\b", "TIME", text).strip("\n")

    for exchange in re.split(r"(?m)^\$ ", transcript)[1:]:
        command, _, promised = exchange.partition("\n")
        assert comparable(shell(command).stdout) == comparable(promised), command


@pages_with("sh", "console")
def test_the_commands_run(page, clone):
    for mark, language, code in runnable(page, "sh", "console"):
        if language == "console":
            check_transcript(code)
        elif code.startswith("virus-planner play"):
            for command in code.splitlines():
                check_serving(command)
        else:
            run = shell(code)
            assert run.returncode == int(mark.removeprefix("exits ") or 0), (code, run.stdout)


@pages_with("python")
def test_the_code_runs(page, clone):
    program = "".join(block.code for block in runnable(page, "python"))
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines() == re.findall(r"(?m)^ *print\(.*\)  # (.*)$", program)


def test_no_block_is_passed_over_by_mistake():
    for page in PAGES:
        blocks = blocks_of(page)
        assert 2 * len(blocks) == page.read_text("utf-8").count("```"), page
        for mark, language, _ in blocks:
            assert language in ("sh", "console", "python", *DATA), page
            assert mark in ("", *NOT_RUN) or re.fullmatch(r"exits \d+", mark), page
