"""Where a command writes: streams go straight through, and a failure leaves what was there."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import planner
from planner.outputs.destination import Destination
from tests.outputs.test_streams_and_files import WRITERS
from tests.support import COMMAND, EASY, MEDIUM, cli, json_lines, method_file

EXPORT = ["export", EASY, "--format", "asp", "--out"]
FOLDER_WRITERS = [
    ["generate", "--count", 1],
    ["prove", EASY],
    ["prove", EASY.parent],
    ["compare", EASY, "--method", "search"],
    ["export", EASY, "--format", "pddl"],
]
by_name = {"ids": lambda command: command[0]}


@pytest.mark.parametrize("command", [*WRITERS, EXPORT], **by_name)
@pytest.mark.parametrize("target", ["/dev/stdout", "-"])
def test_a_log_that_a_shell_has_opened_is_appended_to(tmp_path, command, target):
    cli(*command, tmp_path / "alone.lp")
    (log := tmp_path / "log.txt").write_text("before\n")
    with log.open("a") as stdout:
        subprocess.run([*COMMAND, *command, target], stdout=stdout, cwd=tmp_path, check=True)
    assert log.read_text().startswith("before\n")
    assert (tmp_path / "alone.lp").read_text() in log.read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alone.lp", "log.txt"]
    assert not list(Path("/dev").glob("stdout.bak*"))


def test_a_descriptor_a_link_to_one_a_pipe_and_a_device(tmp_path):
    picture = cli("show", EASY, "--svg", "-").stdout
    (log := tmp_path / "log").write_text("before\n")
    with log.open("a") as file:
        (link := tmp_path / "link").symlink_to(f"/dev/fd/{file.fileno()}")
        for target in (link.readlink(), link):
            assert cli("show", EASY, "--svg", target, pass_fds=[file.fileno()]).stderr == ""
    assert log.read_text() == "before\n" + 2 * picture
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(["cat", pipe], stdout=subprocess.PIPE, text=True) as reader:
        cli("show", EASY, "--svg", pipe)
        assert reader.stdout.read() == picture
    assert (cli("show", EASY, "--svg", os.devnull).returncode, pipe.is_fifo()) == (0, True)


def test_a_file_that_is_sent_to_stdout_has_it_to_itself():
    run = cli("solve", EASY, "--html", "-")
    assert run.stdout.startswith("<!") and run.stdout.rstrip().endswith("</html>")
    assert "0 LEFT" in run.stderr


@pytest.mark.parametrize("command", FOLDER_WRITERS, **by_name)
def test_a_dash_is_refused_for_a_folder(tmp_path, command):
    run = cli(*command, "--out", "-", cwd=tmp_path)
    assert (run.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "standard stream" in run.stderr or "several files" in run.stderr


def test_a_dash_is_standard_input_even_beside_a_folder_of_that_name(tmp_path):
    (tmp_path / "-").mkdir()
    shutil.copy(MEDIUM, tmp_path / "-" / "1.txt")
    given = {"stdin": EASY.read_text(), "cwd": tmp_path}
    assert json_lines(cli("solve", "-", "--json", **given).stdout)[0]["turns"] == 8
    assert "8 turns" in cli("prove", "-", "--out", "certificate", **given).stdout
    assert cli("export", "-", "--format=asp", **given).stdout == planner.export(EASY, "asp")
    assert json_lines(cli("solve", "./-", "--json", **given).stdout)[0]["turns"] == 22


@pytest.mark.parametrize("bot", [["no-such-bot"], ["false"], ["echo", "nonsense"]])
def test_a_bot_that_makes_no_move_leaves_the_earlier_replay(tmp_path, bot):
    replay = ["referee", EASY, "--replay", tmp_path / "game.txt", "--"]
    winning = cli("solve", EASY).stdout
    assert cli(*replay, "printf", winning).returncode == 0
    assert cli(*replay, *bot).returncode in (1, 2)
    assert [path.read_text() for path in tmp_path.iterdir()] == [winning]


def test_a_backup_that_a_full_disk_cuts_short_does_not_stay(tmp_path, monkeypatch):
    def copy_half(source, target):
        Path(target).write_text("mi")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(shutil, "copy2", copy_half)
    (tmp_path / "figure").write_text("mine")
    with pytest.raises(OSError, match=r"No space left.*figure'"):
        Destination(tmp_path / "figure", [], print).write("ours")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["file/page.html", "folder", "x" * 300, "/dev/fd/99", ""])
def test_an_output_is_checked_before_the_work(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    witness = method_file(tmp_path, "open('ran', 'w').close()")
    for command in (
        ["solve", EASY, "--method", witness, "--html", name],
        ["referee", EASY, "--replay", name, "--", "touch", "ran"],
    ):
        run = cli(*command, cwd=tmp_path)
        assert (run.returncode, name in run.stderr) == (2, True)
        assert not (tmp_path / "ran").exists()


def test_a_studys_outputs_are_checked_before_its_runs(tmp_path):
    command = ["compare", EASY, "--out", tmp_path, "--method"]
    cli(*command, "search")
    (tmp_path / "report.html").unlink()
    (tmp_path / "report.html").mkdir()
    before = (tmp_path / "runs.jsonl").read_text(), (tmp_path / "study.json").read_text()
    run = cli(*command, "bfs")
    assert (run.returncode, "report.html" in run.stderr) == (2, True)
    assert ((tmp_path / "runs.jsonl").read_text(), (tmp_path / "study.json").read_text()) == before


def test_our_own_folders_among_levels_are_passed_over(tmp_path):
    shutil.copy(EASY, tmp_path / "1.txt")
    shutil.copy(MEDIUM, tmp_path / "claim.json")  # a level may have any name
    planner.prove_all(tmp_path, tmp_path / "bundle")
    planner.prove(MEDIUM, tmp_path / "certificate")
    planner.compare(tmp_path, "search", tmp_path / "study")
    run = cli("solve", tmp_path, "--json")
    assert (run.returncode, [each["turns"] for each in json_lines(run.stdout)]) == (0, [8, 22])
    assert len(planner.compare(tmp_path, "search", tmp_path / "second")) == 2
    assert len(planner.prove_all(tmp_path, tmp_path / "third")) == 2
