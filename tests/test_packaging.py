"""`encodings` is also a standard-library name, so the installed layout is worth a test."""

import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.util import find_spec

import pytest

from planner import InputError
from planner.api.census import NUMBA
from planner.methods.declaration import declaration_of
from planner.methods.extras import Extra
from planner.running.code import digest_of_ours
from planner.running.connection import DASK
from planner.solving.table import BUILT_IN, find
from tests.support import EASY, EASY_TURNS, ROOT, need


def contents_of(folder):
    files = [path for path in folder.rglob("[!.]*.*") if path.suffix != ".pyc"]
    return {path.relative_to(folder): path.read_bytes() for path in files}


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
    for arguments in (
        ["solve", EASY, "--html", "a.html"],
        ["bot", "--export", "bot.py"],
        ["examples"],
    ):
        output = subprocess.check_output(
            [sys.executable, "-c", script, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
            text=True,
        )
        assert output.startswith(str(tmp_path / "site"))
    assert contents_of(tmp_path / "examples") == contents_of(ROOT / "examples")
    assert f'max="{EASY_TURNS}"' in (tmp_path / "a.html").read_text()
    # A worker that has the wheel must not differ from a client that has the clone.
    script = "from planner.running.code import digest_of_ours; print(digest_of_ours())"
    digest = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert digest.strip() == digest_of_ours()


def test_the_hint_for_an_extra_names_what_the_extra_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    of_methods = filter(None, [declaration_of(find(name)[0]).needs for name in BUILT_IN])
    hinted = {}
    for extra in (*of_methods, NUMBA, DASK):
        hinted.setdefault(extra.name, []).append(extra.requirement)
    assert len(hinted) == 6
    assert hinted == {name: project["optional-dependencies"][name] for name in hinted}


@pytest.mark.parametrize(
    ("present", "command"), [({"pip"}, "{} -m pip install"), (set(), "uv pip install --python {}")]
)
def test_that_hint_needs_no_clone(monkeypatch, present, command):
    monkeypatch.setattr("planner.methods.extras.find_spec", present.__contains__)
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    with pytest.raises(InputError) as refusal:
        Extra("asp", "clingo", "clingo>=5.7").require("it")
    assert str(refusal.value).endswith(command.format('"/my tools/python"') + ' "clingo>=5.7"')
