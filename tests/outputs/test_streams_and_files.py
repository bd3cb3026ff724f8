"""Commands lose nothing of the user's, and say the right thing when they cannot print."""

import os
import shutil
import stat
import subprocess
from glob import glob
from xml.etree import ElementTree

import pytest

from tests.support import COMMAND, CROWDED, EASY, MEDIUM, cli, csv_rows, start, wait_for

WRITERS = [
    ["bot", "--export"],
    ["solve", EASY, "--html"],
    ["show", EASY, "--svg"],
    ["convert", EASY, "--to", "json", "--out"],
    ["graph", EASY, "--graphml"],
]


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_file_that_we_did_not_write_is_kept_and_so_is_its_mode(tmp_path, command):
    target = tmp_path / "mine"
    for text, backup in (("first", "mine.bak"), ("second", "mine.bak1")):
        target.write_text(text)
        target.chmod(0o750)
        assert backup in cli(*command, target).stderr
        assert (tmp_path / backup).read_text() == text != target.read_text()
        assert stat.S_IMODE(target.stat().st_mode) == 0o750
    assert cli(*command, target).returncode == 0
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("level.txt", ["prove", "--force", "--out", "."]),
        ("plan.txt", ["prove", "--force", "--out", "."]),
        ("domain.pddl", ["export", "--format", "pddl", "--force", "--out", "."]),
        ("level.txt", ["show", "--svg", "./level.txt"]),
    ],
)
def test_no_command_rewrites_its_input(tmp_path, name, command):
    shutil.copy(EASY, tmp_path / name)
    run = cli(*command, name, cwd=tmp_path)
    assert (run.returncode, "input file" in run.stderr) == (2, True)
    assert (tmp_path / name).read_text() == EASY.read_text()


def test_a_certificate_can_be_proved_again_in_place(tmp_path):
    cli("prove", MEDIUM, "--out", tmp_path)
    for name in ("claim.json", "plan.txt"):
        (tmp_path / name).chmod(0o600)
    before = (tmp_path / "level.txt").stat()
    run = cli("prove", tmp_path / "level.txt", "--out", tmp_path, "--force", "--kind", "drat")
    after = (tmp_path / "level.txt").stat()
    assert (run.returncode, after.st_ino, after.st_mtime) == (0, before.st_ino, before.st_mtime)
    assert stat.S_IMODE((tmp_path / "claim.json").stat().st_mode) == 0o600


def test_the_next_prove_clears_away_what_a_killed_one_left(tmp_path):
    with start(
        "prove", CROWDED, "--kind", "drat", "--source", "layers", "--out", tmp_path
    ) as first:
        # Path.glob would fail on a folder that goes while it looks.
        wait_for(lambda: glob(".unfinished-*/*/formula.cnf", root_dir=tmp_path))  # noqa: PTH207
        first.kill()
    assert cli("prove", CROWDED, "--out", tmp_path).returncode == 0
    assert not list(tmp_path.glob(".*/"))


@pytest.mark.parametrize("command", [["solve", EASY], ["show", EASY], ["methods"], ["--help"]])
@pytest.mark.parametrize(
    ("redirection", "code"), [(">&-", 2), (">/dev/full", 3), ("2>&-", 0), ("2>/dev/full", 0)]
)
def test_a_stream_that_is_closed_or_full(command, redirection, code):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *command]
    run = subprocess.run(shell, capture_output=True, text=True)
    assert run.returncode == code
    assert ("standard output" in run.stderr) if code else run.stdout


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_lost_message_does_not_change_the_exit_code(redirection):
    for arguments, code in ((["none.txt"], 2), (["--bad"], 2), ([EASY, "--cross-check"], 0)):
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, "solve", *arguments]
        assert subprocess.run(shell, capture_output=True).returncode == code


@pytest.mark.plots
def test_any_file_name_goes_through_a_study(tmp_path):
    names = [os.fsdecode(b"caf\xe9.txt"), "a\r=1+1.txt", "\x1b[2J.txt"]
    for name in names:
        shutil.copy(EASY, tmp_path / name)
    for _ in ("run", "resume"):
        run = cli("compare", *names, "--method", "search", "--out", "out", cwd=tmp_path)
        assert (run.returncode, "\x1b" in run.stdout + run.stderr) == (0, False)
    shown = [row["level"] for row in csv_rows(tmp_path / "out" / "results.csv")]
    assert shown == ["caf\\udce9.txt", "a\\r=1+1.txt", "\\x1b[2J.txt"]
    assert [ElementTree.parse(plot) for plot in (tmp_path / "out" / "plots").glob("*.svg")]
    assert "\x1b" not in cli("show", EASY, "--\x1b[2J").stderr


@pytest.mark.parametrize("filler", ["\r", " ", "1", "1 ", "{", "#", "-", ">"])
def test_a_megabyte_of_one_thing_gets_a_message(tmp_path, filler):
    """Quadratic parsing would take hours, and `cli` waits two minutes."""
    (tmp_path / "long").write_text("x" + (filler * 1_000_000)[:1_000_000] + "x", newline="")
    assert cli("solve", tmp_path / "long").returncode == 2
    assert cli("check", EASY, tmp_path / "long").returncode == 2
