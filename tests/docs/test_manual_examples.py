"""The commands and the code of every page run, and print what the page says.

A page's blocks run in order, in a new folder that has a copy of `examples`:

- `sh` must exit 0. A `play` command is stopped once its page has loaded.
- `console` has commands after `$ `, each followed by its output. Times may differ.
- `python` blocks form one program. A comment after `print(...)` is the line that it prints.

A line right above a block can say `<!-- exits N -->`, `<!-- on a terminal -->`,
`<!-- not run: long -->` or `<!-- not run: other machines -->`.
"""

import re
import shlex
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

import pytest

from planner import copy_examples
from planner.cli.commands import COMMANDS, module_of
from tests.docs.shell import check_serving, shell
from tests.docs.test_manual import PAGES
from tests.support import on_a_terminal

NOT_RUN = ("not run: long", "not run: other machines")
ON_A_TERMINAL = "on a terminal"
DATA = ("text", "json", "csv")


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
def beginning(tmp_path, monkeypatch):
    copy_examples(tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def shown_on_a_terminal(command):
    _, *arguments = shlex.split(command)
    _, shown = on_a_terminal(*arguments)
    return re.sub(r"\r[^\n]*\x1b\[K|\r", "", shown.decode())  # the status line is wiped out again


def check_transcript(transcript, mark):
    def comparable(text):
        text = text.replace(" and by cake_lpr", "")  # where that is installed
        return re.sub(r"\d+\.\d+ s\b", "TIME", text).strip("\n")

    for exchange in re.split(r"(?m)^\$ ", transcript)[1:]:
        command, _, promised = exchange.partition("\n")
        output = shown_on_a_terminal(command) if mark == ON_A_TERMINAL else shell(command).stdout
        assert comparable(output) == comparable(promised), command


@pages_with("sh", "console")
@pytest.mark.plots
def test_the_commands_run(page, beginning):
    for mark, language, code in runnable(page, "sh", "console"):
        if language == "console":
            check_transcript(code, mark)
        elif code.startswith("virus-planner play"):
            for command in code.splitlines():
                check_serving(command)
        else:
            run = shell(code)
            assert run.returncode == int(mark.removeprefix("exits ") or 0), (code, run.stdout)


@pages_with("python")
def test_the_code_runs(page, beginning):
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
            assert mark in ("", ON_A_TERMINAL, *NOT_RUN) or re.fullmatch(r"exits \d+", mark), page


def test_a_reader_can_follow_every_page_in_one_folder():
    """The examples of the commands' help count as one more page."""
    scripts = ["".join(block.code for block in blocks_of(page)) for page in PAGES]
    scripts.append("".join(module_of(name).EXAMPLES for name in COMMANDS))
    folders = Counter(out for script in scripts for out in set(re.findall(r"--out (\S+)", script)))
    assert len(folders) > 10
    assert [folder for folder, pages in folders.items() if pages > 1] == []
