"""`encodings` is also a standard-library name, so the installed layout is worth a test."""

import os
import subprocess
import sys
import zipfile
from importlib.util import find_spec

from tests.support import EASY, EASY_TURNS, ROOT, need


def test_the_wheel_works_outside_the_checkout(tmp_path):
    need(find_spec("hatchling"), "hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {
            "planner",
            "virus_planner",
        }
        wheel.extractall(tmp_path / "site")
    script = "import sys, planner.cli.main as m; print(m.__file__); sys.exit(m.main(sys.argv[1:]))"
    for arguments in (["solve", EASY, "--html", "a.html"], ["bot", "--export", "bot.py"]):
        output = subprocess.check_output(
            [sys.executable, "-c", script, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
            text=True,
        )
        assert output.startswith(str(tmp_path / "site"))
    assert f'max="{EASY_TURNS}"' in (tmp_path / "a.html").read_text()
