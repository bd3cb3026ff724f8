"""Levels for tests, and running the command line as a user would."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from random import Random

import psutil
import pytest

from planner import Board, Level, Molecule, Progress, Watcher
from planner.solving.table import resolve

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
LEVELS = ROOT / "examples" / "levels"
EASY, MEDIUM, HARD, CROWDED, LARGER, UNSOLVABLE, DEEPEST = sorted(LEVELS.iterdir())
EASY_TURNS, MEDIUM_TURNS, HARD_TURNS = 8, 22, 50
COMMAND = [sys.executable, "-m", "planner"]


def sketch(*rows, max_turns=None):
    """A level on any board: `E` is the empty exit, and a space is off the board."""
    marks = {
        (x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != " "
    }

    def cells(wanted):
        return tuple(cell for cell, mark in marks.items() if mark == wanted)

    molecules = [Molecule(int(mark), cells(mark)) for mark in set(marks.values()) if mark.isdigit()]
    board = Board(frozenset(marks), cells("E")[0])
    return Level(tuple(molecules), frozenset(cells("#")), board, max_turns)


# Enzymes 1 and 2 bar the corridor for good, and the room behind is too wide to exhaust.
WIDE_UNSOLVABLE = sketch(
    "  1 2 ..3.4..",
    "E.1.2.00..5.5",
    "      .6.77..",
    "      .6..8..",
    "      9...8..",
)


def random_level(seed, most_molecules=4):
    """Small, and full of shapes that touch at corners, interlock or come in twins."""
    random = Random(seed)
    board = Board.diamond(random.choice([2, 2, 3]))
    free = sorted(board.cells)
    dead = [free.pop(random.randrange(len(free))) for _ in range(random.randrange(3))]
    molecules = []
    ids = [0, *sorted(random.sample(range(1, 12), random.randrange(1, most_molecules)))]
    for id_ in ids:
        if not free:
            break
        cells = [random.choice(free)]
        twin = random.choice(molecules).cells_at(cells[0]) if molecules else ()
        if twin and set(twin) <= set(free) and random.random() < 0.6:
            cells = list(twin)
        else:
            for _ in range(random.choice([0, 1, 1, 2, 2, 4])):
                x, y = random.choice(cells)
                near = [c for c in free if c not in cells and abs(c[0] - x) + abs(c[1] - y) <= 2]
                cells += random.sample(near, min(1, len(near)))
        free = [cell for cell in free if cell not in cells]
        molecules.append(Molecule(id_, tuple(cells)))
    return Level(tuple(molecules), frozenset(dead), board)


def answer_of(method, level):
    """In this process, which is quicker for many small levels."""
    return resolve(method).run(level, Progress())


def cli(*arguments, stdin="", env=None, traceback=False, **options):
    run = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | (env or {}),
        **options,
    )
    assert ("Traceback" in run.stderr) == traceback, run.stderr
    return run


@contextmanager
def start(*arguments, prefix=(), **options):
    def heed_ctrl_c():  # a shell starts its background jobs with it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*prefix, *COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        command, text=True, preexec_fn=heed_ctrl_c, **pipes, **options
    ) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


def on_a_terminal(*arguments, columns=0):
    """The exit code, and what the screen was sent."""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=terminal, stderr=terminal
    ) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while data := os.read(screen, 1 << 16):
                shown += data
    os.close(screen)
    return run.returncode, shown


def visible_in(folder):
    """The names in it, without our lock and receipts."""
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def need(thing, name):
    """Skip without an optional tool, except in CI, which installs them all."""
    if not thing:
        (pytest.fail if os.environ.get("VIRUS_PLANNER_NO_SKIPS") else pytest.skip)(f"needs {name}")
    return thing


class Listener(Watcher):
    """It keeps the remarks in a list."""

    def __init__(self, remarks):
        self.remark = remarks.append


def method_file(folder, body, name="method.py"):
    """A user's method whose `run` has this body."""
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    head = "import os, subprocess, time\nfrom planner import *\n\ndef run(level, progress):\n"
    (folder / name).write_text(head + lines)
    return folder / name


@contextmanager
def launched(name, wrap=str):
    """The browser "chromium" or "firefox", as it is installed. CI has only the first.

    `wrap` turns the path of its program into that of the one to run.
    """
    need(find_spec("playwright"), "playwright")
    from playwright.sync_api import expect, sync_playwright

    if name == "chromium":
        quicker = shutil.which("chromium-headless-shell")
        program = need(quicker or shutil.which("chromium"), name)
        settings = {"chromium_sandbox": os.geteuid() != 0}  # the sandbox refuses to run as root
    else:
        program = (
            shutil.which("firefox") or shutil.which("firefox-esr") or pytest.skip("no Firefox")
        )
        settings = {"channel": "moz-firefox", "firefox_user_prefs": {"ui.prefersReducedMotion": 1}}
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright[name].launch(executable_path=wrap(program), **settings)
        yield browser
        browser.close()


@contextmanager
def browser_page(address, **settings):
    """It may load nothing from elsewhere, and log nothing."""
    with launched("chromium") as browser:
        from playwright.sync_api import expect

        page, troubles = browser.new_page(reduced_motion="reduce", **settings), []
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: address in r.url or troubles.append(r.url))
        page.goto(address)
        yield page, expect
    assert not troubles
