"""Only `outputs/` changes a user's folder. Other code writes in its scratch folders alone."""

import shutil
import subprocess
import sys

from tests.support import EASY, ROOT

# Forked children inherit the hook, so it sees their tasks too.
WATCH = """
import os, sys, traceback

def hook(event, arguments):
    is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_writing or event in ("os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree"):
        path = arguments[0]
    elif event in ("os.rename", "os.link"):
        path = arguments[1]
    else:
        return
    if "out/" in str(path) and ".unfinished-" not in str(path):
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]
        way = "outputs" if any("planner/outputs/" in file for file in files) else "other"
        os.write(2, f"way {way} {event} {path}\\n".encode())

sys.addaudithook(hook)
"""

WORK = f"""
import planner
level = {str(EASY)!r}
planner.copy_examples("out/examples")
planner.convert(level, "json", "out/level.json")
planner.export(level, "dimacs", "out/formulas", horizon="1-2")
for _ in range(2):
    planner.generate("out/levels", source="census", turns=8, count=2)
planner.prove_all("out/levels", "out/bundle", kind="drat")
small = {str(ROOT / "tests/stored/v1/level.json")!r}
planner.prove(small, "out/narrowed", kind="lrat", encoding="flow", jobs=1)
for limit in (8, 9):
    planner.compare(level, "search", "out/study", cpu_limit=limit)
"""


def changes(folder, work):
    command = [sys.executable, "-c", WATCH + work]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [line.split()[1:] for line in run.stderr.splitlines() if line.startswith("way ")]


def test_every_change_goes_through_outputs(tmp_path):
    shutil.copytree(ROOT / "tests/stored/fragments-v1", tmp_path / "out/narrowed")
    seen = changes(tmp_path, WORK)
    assert {event for _, event, _ in seen} >= {"os.rename", "os.remove", "shutil.rmtree"}
    assert [change for change in seen if change[0] != "outputs"] == []


def test_another_way_would_be_seen(tmp_path):
    (tmp_path / "out").mkdir()
    assert changes(tmp_path, "open('out/file', 'w')") == [["other", "open", "out/file"]]
