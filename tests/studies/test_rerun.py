"""A study keeps what ran, and runs again from its folder alone."""

import hashlib
import json
import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import networkx
import pytest

import planner
from planner import InputError
from tests.studies.stored_runs import as_release_0_3_stored_it, edit_design, edit_runs
from tests.support import COMMAND, EASY, MEDIUM, ROOT, Listener, cli, csv_rows, method_file, need

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

GIVE_UP = "return Answer(Status.UNKNOWN)"
TELLTALE = f"open('ran', 'a').close()\n{GIVE_UP}"


def design_of(folder):
    return json.loads(Path(folder, "study.json").read_text())


def test_a_folder_is_handed_on_and_run_again():
    Path("home").mkdir()
    shutil.copy(EASY, "home/level.txt")
    shutil.copy(ROOT / "examples/my_schedule.py", "home")
    shutil.copy(ROOT / "examples/my_encoding.py", "home/helper.py")
    Path("home/mine.py").write_text("import networkx\nfrom helper import Encoding\n")
    method = "sat-unrolled:encoding=mine.py,schedule=my_schedule.py"
    typed = f"compare level.txt --method {method} --label mine --repeat 2 --vary-seed --out study"
    assert cli(*typed.split(), cwd="home").returncode == 0
    shutil.move("home/study", "theirs")
    shutil.rmtree("home")

    design = design_of("theirs")
    assert design["commands"] == [f"virus-planner {typed}"]
    assert design["recipes"][method]["packages"] == {"networkx": networkx.__version__}
    first, _ = csv_rows(Path("theirs/results.csv"))
    assert datetime.now(UTC) - datetime.fromisoformat(first["started"]) < timedelta(minutes=10)
    assert [Path("theirs", each).is_file() for each in first["source"].split()] == [True] * 3

    refused = cli("compare", "--like", "theirs", "--out", "again")
    assert (refused.returncode, Path("again").exists()) == (2, False)
    assert all(name in refused.stderr for name in ("mine.py", "helper.py", "my_schedule.py"))
    run = cli("compare", "--like", "theirs", "--out", "again", "--trust")
    assert run.returncode == 0
    for words in ("in 2 runs", "No answer differs", "no counter differs", "mine took"):
        assert words in run.stdout
    assert "Note" not in run.stdout
    shutil.rmtree("theirs")
    assert planner.compare_like("again", "third", trust=True).differences == []


@pytest.mark.parametrize(("reply", "code"), [("y", 0), ("", 2)])
def test_a_terminal_is_asked(reply, code):
    planner.compare(EASY, str(method_file(Path(), TELLTALE)), "study")
    Path("ran").unlink()
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{reply}\n".encode())
    command = [*COMMAND, "compare", "--like", "study", "--out", "again"]
    run = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.DEVNULL)
    assert b"Run them?" in os.read(keyboard, 1 << 16)
    assert (run.returncode, Path("ran").exists()) == (code, code == 0)


def test_no_stored_code_runs_without_trust():
    Path("method.py").write_text("open('ran', 'a').close()\ndef run(level, progress): pass")
    planner.compare(EASY, "method.py", "study")
    Path("ran").unlink()
    planner.report("study", all=True)
    planner.report("joined", studies="study")
    with pytest.raises(InputError, match=r"would run .*method\.py"):
        planner.compare_like("joined", "again")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ({"name": "method.py"}, "method.py is missing"),
        ({"options": {"encoding": "method.py"}}, "method.py is missing"),
        (
            {
                "name": "method.py",
                "named": {"method.py": "m"},
                "files": {"m": {"sha256": "", "place": "sources/0123456789ab/../../../method.py"}},
            },
            "method.py is missing",
        ),
        ({"options": {"solver": "./solver"}}, "would run ./solver"),
    ],
)
def test_an_edited_study_cannot_hide_what_it_would_run(recipe, words):
    planner.compare(EASY, "sat-unrolled", "study")
    Path("method.py").write_text("open('ran', 'a').close()")
    Path("solver").write_text("#!/bin/sh\ntouch ran")
    Path("solver").chmod(0o755)
    edit_design("study", lambda design: design["recipes"]["sat-unrolled"].update(recipe))
    with pytest.raises(InputError, match=words):
        planner.compare_like("study", "again")
    assert not Path("ran").exists()


def test_a_copy_that_was_edited_is_refused_but_not_for_its_line_endings():
    planner.compare(EASY, str(method_file(Path(), GIVE_UP)), "study")
    (copy,) = Path("study").glob("sources/*/method.py")
    copy.write_bytes(copy.read_bytes().replace(b"\n", b"\r\n"))
    assert planner.compare_like("study", "again", trust=True).compared == 1
    copy.write_text(copy.read_text() + "# more")
    with pytest.raises(InputError, match="no longer what ran"):
        planner.compare_like("study", "again", trust=True)


def test_a_file_that_is_saved_during_a_study_changes_no_run():
    class Editor(Listener):
        def advanced(self, done, total):
            if done == 1:
                Path("order.py").write_text("def schedule(lower, upper): return 12")

    remarks = []
    Path("order.py").write_text("def schedule(lower, upper): return lower")
    method = "sat-unrolled:schedule=order.py"
    runs = planner.compare(EASY, method, "study", repeat=3, watcher=Editor(remarks))
    assert [len(run["attempts"]) for run in runs] == [9, 9, 9]
    assert "order.py has changed" in remarks[0]
    assert "return lower" in Path("study", *runs[-1]["sources"]).read_text()


def test_differences_are_named():
    planner.compare([EASY, MEDIUM], ["search", "sat"], "study")

    def otherwise(run):
        if (run["method"], run["level"]) == ("sat", str(EASY)):
            return {"counts": run["counts"] | {"positions": 1}, "cpu_seconds": 59}
        if (run["method"], run["level"]) == ("search", str(EASY)):
            return {"status": "unsolvable", "plan": None, "best_plan": None, "lower_bound": None}
        versions = run["machine"]["versions"] | {"python-sat": "0.1"}
        return {"machine": run["machine"] | {"versions": versions}}

    edit_runs("study", otherwise)
    run = cli("compare", "--like", "study", "--out", "again")
    assert run.returncode == 4
    assert f"DISAGREEMENT on {EASY}: search said unsolvable, and now says 8 turns" in run.stdout
    assert "positions of sat, in 1 run" in run.stdout and "python-sat was 0.1" in run.stdout
    assert "sat took 0." in run.stdout
    rows = csv_rows(Path("again/differences.csv"))
    assert [(row["label"], row["what"]) for row in rows] == [
        ("search", "answer"),
        ("sat", "positions"),
    ]


def test_the_times_are_compared_on_all_levels_however_busy_the_machine_was():
    planner.compare([EASY, MEDIUM], "search", "study")
    edit_runs("study", lambda run: {"cpu_seconds": run["turns"], "disturbed": "starved"})
    rerun = planner.compare_like("study", "again")
    easy, medium = (max(0.001, run["cpu_seconds"]) for run in planner.report("again"))
    assert rerun.time_ratios == {"search": pytest.approx((easy / 8 * medium / 22) ** 0.5)}
    assert rerun.times_in_words[0].endswith("as long as before, on 2 of 2 levels.")


def test_an_outside_solver_is_known_by_its_hash_and_found_by_its_name():
    cadical = need(shutil.which("cadical"), "cadical")
    Path("cadical").write_text(f'#!/bin/sh\nexec {cadical} "$@"\n')
    Path("cadical").chmod(0o755)
    planner.compare(EASY, "sat-unrolled:solver=./cadical", "study")
    (recipe,) = design_of("study")["recipes"].values()
    digest = hashlib.sha256(Path("cadical").read_bytes()).hexdigest()
    assert recipe["programs"] == {"./cadical": digest}
    Path("cadical").unlink()
    with pytest.raises(InputError, match=f"would run {cadical}"):
        planner.compare_like("study", "again")
    rerun = planner.compare_like("study", "again", trust=True)
    assert (rerun.differences, rerun.changes) == (
        [],
        ["./cadical has another SHA-256, or was not used"],
    )


def test_a_class_from_a_program_is_kept_for_reading():
    class Mine(planner.PlacementEncoding):
        pass

    (run,) = planner.compare(EASY, planner.with_options("sat-unrolled", encoding=Mine), "study")
    assert "class Mine" in Path("study", *run["sources"]).read_text()
    with pytest.raises(InputError, match="a program passed Mine"):
        planner.compare_like("study", "again", trust=True)


def test_a_study_of_an_earlier_release_runs_again_unless_it_lacks_a_source():
    methods = {"ours": "sat-unrolled", "mine": str(method_file(Path(), GIVE_UP))}
    planner.compare(EASY, methods, "study", repeat=2, vary_seed=True)
    as_release_0_3_stored_it("study")
    with pytest.raises(InputError, match=r"mine cannot be run again: its source method.py is miss"):
        planner.compare_like("study", "again", trust=True)
    planner.report("part", studies="study", only="ours")
    rerun = planner.compare_like("part", "again")
    assert (rerun.compared, rerun.differences) == (2, [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--out new", "needs a LEVEL and a --method"),
        ("--like study --out new --seed 0", "leave out --seed"),
        ("--like study --out new level.txt", "leave out level.txt"),
        ("--like study --out study", "the study itself"),
        ("--like nowhere --out new", "study.json"),
    ],
)
def test_a_bad_command(arguments, words):
    shutil.copytree(ROOT / "tests/stored/v1/study", "study")
    run = cli("compare", *arguments.split())
    assert (run.returncode, words in run.stderr, Path("new").exists()) == (2, True, False)
