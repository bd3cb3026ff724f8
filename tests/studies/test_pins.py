"""A study learns a method's code and data from its runs, keeps them, and holds the runs to them."""

import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

import planner
from planner import InputError, with_options
from planner.studies.run import pins
from tests.studies.conftest import Study
from tests.support import EASY, MEDIUM, cli, csv_rows, method_file, need, visible_in

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

GIVE_UP = "return Answer(Status.UNKNOWN)"
HEAD = "import importlib, os, pathlib, planner\n"
HERE = "pathlib.Path(__file__).parent"

# The file that holds a number, and code that gets it from there.
WAYS = {
    "import": ("code/helper.py", "__import__('helper').N"),
    "importlib": ("code/helper.py", "importlib.import_module('hel' + 'per').N"),
    "package": ("code/parts/deep.py", "importlib.import_module('parts.deep').N"),
    "sys.path": ("library/far.py", "importlib.import_module('far').N"),
    "relative": ("data/n.txt", "int(open('data/n.txt').read())"),
    "if it exists": ("n.txt", "os.path.exists('n.txt') and int(open('n.txt').read())"),
    "numpy": ("n.txt", "int(numpy.loadtxt('n.txt'))"),
    "above": ("../n.txt", "int(open('../n.txt').read())"),
    "beside": ("code/n.txt", f"int(({HERE} / 'n.txt').read_text())"),
    "full path": ("data/n.txt", "int(open('{cwd}/data/n.txt').read())"),
}


def save(file, number):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(f"N = {number}" if file.endswith(".py") else str(number))


@pytest.fixture(params=[(way, when) for way in WAYS for when in ("loading", "running")], ids=str)
def file(request, monkeypatch):
    """It holds 1, which the method code/mine.py reports as its counter n."""
    way, when = request.param
    file, code = WAYS[way]
    code = code.format(cwd=Path.cwd())
    save(file, 1)
    Path("code").mkdir(exist_ok=True)
    early, late = (f"N = {code}\n", "N") if when == "loading" else ("", code)
    run = f"def run(level, progress):\n    progress.note(n={late})\n"
    head = f"{HEAD}import numpy\n" if way == "numpy" else HEAD
    Path("code/mine.py").write_text(f"{head}{early}{run}    return planner.Answer('unknown')")
    monkeypatch.syspath_prepend(Path("library").absolute())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield file
    sys.modules.pop("far", None)


def numbers(runs):
    return [run["counts"].get("n", run["error"]) for run in runs]


def test_a_change_to_what_it_used_starts_a_new_study(study, file):
    methods = ["code/mine.py", "search"]
    assert [study(methods), study(methods)] == [2, 0]
    Path("code/unused.py").write_text("N = 5")
    os.utime(file, (1, 1))
    assert study(methods) == 0
    save(file, 22)
    assert (study(methods), numbers(study.runs)[0]) == (2, 22)
    assert study.remarks[0].endswith(f"{file} has changed")


def test_it_runs_again_from_the_folder_alone(study, file, tmp_path, monkeypatch):
    study("code/mine.py")
    elsewhere = tmp_path / "a" / "b"
    shutil.copytree("out", elsewhere / "theirs")
    Path(file).unlink()
    shutil.rmtree("code")
    monkeypatch.chdir(elsewhere)
    assert str(tmp_path) not in Path("theirs/study.json").read_text()
    for original, out in (("theirs", "again"), ("again", "third"), ("again", "third")):
        rerun = planner.compare_like(original, out, trust=True)
        assert (rerun.compared, rerun.differences, rerun.changes) == (1, [], [])
    assert visible_in(Path()) == ["again", "theirs", "third"]


def test_saving_it_during_the_study_changes_no_run(file):
    class Editor(Study):
        def advanced(self, done, total):
            if done == 1:
                save(file, 22)

    study = Editor()
    if "loadtxt" in Path("code/mine.py").read_text():  # it holds on to Python's own `open`
        with pytest.raises(InputError, match="cannot be run from a copy of it; restore it"):
            study("code/mine.py", repeat=3)
        assert numbers(planner.report("out")) == [1]
        return
    study("code/mine.py", repeat=3)
    assert numbers(study.runs) == [1, 1, 1]
    assert study.remarks == [f"{file} has changed, so the study goes on with its own copy"]


def test_a_run_during_which_a_new_file_is_saved_does_not_count(study):
    save("n.txt", 1)
    body = (
        f"progress.note(n=int(open('n.txt').read()))\nopen('read', 'w')\ntime.sleep(0.5)\n{GIVE_UP}"
    )

    def edit_once(*_):
        if Path("read").exists() and Path("n.txt").read_text() == "1":
            save("n.txt", 22)

    study.running = edit_once
    study(str(method_file(Path(), body)))
    assert numbers(study.runs) == [22]
    assert [copy.read_text() for copy in Path("out").glob("sources/*/n.txt")] == ["22"]


def test_a_module_that_the_program_has_in_an_old_version_is_read_anew(study, monkeypatch):
    save("library/old.py", 1)
    monkeypatch.syspath_prepend(Path("library").absolute())
    monkeypatch.setitem(sys.modules, "old", import_module("old"))
    save("library/old.py", 22)
    study(str(method_file(Path(), f"import old\nprogress.note(n=old.N)\n{GIVE_UP}")))
    assert numbers(study.runs) == [22]


def test_a_file_that_was_looked_for_in_vain_counts_too(study):
    method = str(method_file(Path(), f"progress.note(n=int(open('n.txt').read()))\n{GIVE_UP}"))
    assert [study(method), study(method)] == [1, 0]
    save("n.txt", 1)
    assert (study(method), numbers(study.runs)) == (1, [1])


def test_a_project_can_be_moved_and_is_then_held_to_its_own_files(study, tmp_path, monkeypatch):
    save("helper.py", 1)
    method = str(method_file(Path(), f"import helper\n{GIVE_UP}"))
    study(method)
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "moved"))
    assert [study(method), study(str(Path(method).absolute()))] == [0, 0]
    save("helper.py", 22)
    assert study(method) == 1


def test_what_it_only_writes_is_no_part_of_it(study):
    body = (
        "import tempfile\nprint(time.time(), file=open('log.txt', 'a'))\n"
        "with tempfile.TemporaryDirectory() as folder:\n"
        "    open(folder + '/x', 'w').close(); open(folder + '/x').read()\n"
        "return Answer.optimal(solve(level).plan)"
    )
    method = str(method_file(Path(), body))
    assert [study(method, repeat=2), study(method, repeat=2)] == [2, 0]
    assert [path.name for path in Path("out").glob("sources/*/*")] == ["method.py"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("os.system('true')", "it runs a shell command"),
        ("subprocess.run(['sh', '-c', 'true'])", "it gives sh a script or a file to read"),
        ("import sqlite3; sqlite3.connect('my.db')", "it opens a database"),
        ("from __main__ import __name__", "it imports __main__ from the calling program"),
        ("import missing_module", "it lacks a module"),
        ("open('cache', 'a+').write('x')", "it writes cache, which it also reads"),
        ("os.path.exists('c') and open('c').read(); open('c', 'w').write('x')", "it writes c,"),
    ],
)
def test_what_cannot_be_pinned_is_never_resumed(study, body, reason):
    method = str(method_file(Path(), f"{body}\n{GIVE_UP}"))
    assert study(method, repeat=3) == 3
    assert [reason in text for text in study.remarks] == [True]
    assert (study(method, repeat=3), reason in study.remarks[0]) == (3, True)


def test_a_function_that_a_notebook_redefines(study):
    notebook = {"planner": planner}
    exec(
        "class Mine(planner.PlacementEncoding):\n"
        "    def families(self): return [*super().families(), lambda: padding()]",
        notebook,
    )
    clauses = []
    for count in (0, 1):
        exec(f"def padding(): return [[1, -1]] * {count}", notebook)
        assert study(["sat-unrolled", with_options("sat-unrolled", encoding=notebook["Mine"])]) == 2
        clauses.append(study.runs[1]["counts"]["clauses"])
    assert clauses[1] - clauses[0] == 8


def test_two_classes_from_one_factory_are_two_methods(study):
    def made(copies):
        class Mine(planner.PlacementEncoding):
            def families(self):
                return [*super().families(), lambda: [[1, -1]] * copies]

        return with_options("sat-unrolled", encoding=Mine)

    first = made(0)
    assert study([first, made(1), first]) == 2
    assert [run["label"] for run in study.runs] == [f"{first.label}@{n}" for n in (1, 2)]
    assert study({"k=0": first, "k=2": made(2)}) == 2
    assert study.runs[1]["counts"]["clauses"] - study.runs[0]["counts"]["clauses"] == 16
    joined = planner.report("both", studies=["out.1", "out"])
    assert len({run["method"] for run in joined}) == 4


@pytest.fixture
def cadical():
    return need(shutil.which("cadical"), "cadical")


def test_a_solver_counts_by_its_content_and_its_flags(study, cadical):
    shutil.copy(cadical, "solver")
    method = "sat-unrolled:solver=./solver --unsat"
    assert [study(method), study(method), study(f"{method} --plain"), study(method)] == [1, 0, 1, 1]
    with Path("solver").open("ab") as file:
        file.write(b"built again")
    assert (study(method), study.remarks[0].endswith("./solver has changed")) == (1, True)
    assert planner.compare_like("out", "again", trust=True).differences == []


def test_a_solver_that_is_built_again_during_the_study_stops_it(cadical):
    class Builder(Study):
        def advanced(self, done, total):
            with Path("solver").open("ab") as file:
                file.write(b"built again" * done)

    shutil.copy(cadical, "solver")
    with pytest.raises(InputError, match=r"\./solver: it has changed.*restore it"):
        Builder()("sat-unrolled:solver=./solver", repeat=3)
    shutil.copy(cadical, "solver")
    assert Study()("sat-unrolled:solver=./solver", repeat=3) == 2


@pytest.mark.parametrize("solver", ["./wrapper", "/bin/sh wrapper"])
def test_a_wrapper_is_never_resumed(study, cadical, solver):
    Path("wrapper").write_text(f'#!/bin/sh\nexec {cadical} "$@"\n')
    Path("wrapper").chmod(0o755)
    assert [study(f"sat-unrolled:solver={solver}") for _ in range(2)] == [1, 1]
    assert study.runs[0]["turns"] == 8


def test_a_hidden_or_huge_file_is_pinned_without_a_copy(study, monkeypatch):
    monkeypatch.setattr(pins, "LARGEST_COPY", 1000)
    Path(".env").write_text("password")
    Path("huge").write_text("x" * 1001)
    method = str(method_file(Path(), f"open('.env').read(); open('huge').read()\n{GIVE_UP}"))
    assert [study(method), study(method)] == [1, 0]
    assert not [p for p in Path("out").rglob("*") if p.is_file() and b"password" in p.read_bytes()]
    assert [path.name for path in Path("out").glob("sources/*/*")] == ["method.py"]
    Path("huge").write_text("y" * 1001)
    assert study(method) == 1
    Path("huge").unlink()
    run = cli("compare", "--like", "out", "--out", "again", "--trust", traceback=True)
    assert (run.returncode, "(crash)" in run.stdout, "huge" in run.stdout) == (4, True, True)


def test_its_data_is_not_taken_for_a_level(study):
    shutil.copy(MEDIUM, "opening.txt")
    Path("levels").mkdir()
    shutil.copy(EASY, "levels")
    method = str(method_file(Path(), f"open('opening.txt').read()\n{GIVE_UP}"))
    assert [study(method, "levels", "levels/out") for _ in range(2)] == [1, 0]
    assert len(csv_rows(Path("levels/out/results.csv"))) == 1


def test_an_edited_study_writes_nothing_outside_its_copies(study, tmp_path):
    save("n.txt", 1)
    study(str(method_file(Path(), f"open('n.txt').read()\n{GIVE_UP}")))
    design = json.loads(Path("out/study.json").read_text())
    files = design["recipes"]["method.py"]["files"]
    files[str(tmp_path / "planted")] = files[f"../../../../..{tmp_path}/planted"] = files["n.txt"]
    Path("out/study.json").write_text(json.dumps(design))
    assert planner.compare_like("out", "again", trust=True).compared == 1
    assert not (tmp_path / "planted").exists()
