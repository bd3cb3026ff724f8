import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import planner
from tests.support import (
    EASY,
    ROOT,
    UNSOLVABLE,
    cli,
    csv_rows,
    json_lines,
    method_file,
    start,
    wait_for,
)

SLOW_BUT_RIGHT = "time.sleep(0.4)\nreturn Answer.optimal(solve(level, 'search').plan)"


def stored(folder):
    path = folder / "runs.jsonl"
    return path.read_text().count("\n") if path.exists() else 0


def pairs(folder):
    return sorted((row["level"], row["method"]) for row in csv_rows(folder / "results.csv"))


def copies(tmp_path):
    (tmp_path / "levels").mkdir()
    return [str(shutil.copy(EASY, tmp_path / "levels" / f"{n}.txt")) for n in range(8)]


@pytest.mark.plots
def test_a_study_records_limits_and_crashes_and_can_be_rebuilt(tmp_path):
    sleepy = method_file(tmp_path, "time.sleep(99)", "sleepy.py")
    broken = method_file(tmp_path, "raise KeyError(1)", "broken.py")
    methods = ["search", f"{ROOT}/examples/my_method.py:width=9999", sleepy, broken]
    out = tmp_path / "out"
    flags = [f"--method={method}" for method in methods]
    run = cli(
        "compare",
        EASY,
        UNSOLVABLE,
        *flags,
        "--out",
        out,
        "--timeout",
        2,
        "--jobs",
        4,
        traceback=True,
    )
    assert run.returncode == 0
    rows = csv_rows(out / "results.csv")
    assert [(row["status"], row["turns"], row["stopped"]) for row in rows[:4]] == [
        *[("optimal", "8", "")] * 2,
        ("unknown", "", "timeout"),
        ("unknown", "", "crash"),
    ]
    assert "| 0/2 | 4.000 | - | 2 | 0 | 0 |" in (out / "summary.md").read_text()
    raw = json_lines((out / "runs.jsonl").read_text())
    assert all(r["peak_memory_mib"] > 1 and r["machine"]["versions"]["python-sat"] for r in raw)
    suffixes = (".csv", ".html", ".svg", ".pdf", ".tex")
    derived = {path: path.read_bytes() for path in out.rglob("*") if path.suffix in suffixes}
    plots = 1 + 6 + 1  # the cactus, a scatter for each pair, the horizons
    assert len(list(out.glob("plots/*.svg"))) == len(list(out.glob("plots/*.pdf"))) == plots
    for path in derived:
        path.unlink()
    sleepy.unlink()
    assert cli("report", out, traceback=True).stdout == run.stdout
    assert {path: path.read_bytes() for path in derived} == derived


@pytest.mark.parametrize(
    ("body", "alarm"),
    [
        ("return Answer(Status.UNSOLVABLE)", "DISAGREEMENT"),
        ("return Answer.optimal([])", "INVALID"),
    ],
)
@pytest.mark.plots
def test_a_wrong_answer_is_flagged_first(tmp_path, body, alarm):
    liar = method_file(tmp_path, body)
    run = cli("compare", EASY, "--method", "sat", "--method", liar, "--out", tmp_path / "out")
    assert run.returncode == 4
    assert run.stdout.startswith(alarm)
    assert alarm in (tmp_path / "out" / "report.html").read_text()


def test_a_killed_study_resumes_with_nothing_lost_or_doubled(tmp_path):
    levels = copies(tmp_path)
    slow, out = method_file(tmp_path, SLOW_BUT_RIGHT), tmp_path / "out"
    command = ["compare", tmp_path / "levels", "--method", slow, "--method", "sat", "--out", out]
    with start(*command) as first:
        wait_for(lambda: stored(out) >= 7)
        first.kill()
    before = (out / "runs.jsonl").read_text()
    assert stored(out) < 16
    (out / "runs.jsonl").write_text(before + '{"key": "cut off in the mid')
    assert cli(*command, "--jobs", 2).returncode == 0
    assert (out / "runs.jsonl").read_text().startswith(before)
    assert stored(out) == 16
    assert pairs(out) == sorted(
        (level, method) for level in levels for method in (str(slow), "sat")
    )


@pytest.mark.plots
def test_users_text_stays_text(tmp_path):
    name = "=1+1 <b>$\\bad{$ & _|.txt"
    shutil.copy(EASY, tmp_path / name)
    method = method_file(tmp_path, "return Answer(Status.UNKNOWN)", "_<i>a|b&$x$.py").name
    assert cli("compare", name, "--method", method, "--out", "out", cwd=tmp_path).returncode == 0
    out = tmp_path / "out"
    assert pairs(out) == [("'" + name, method)]
    page = (out / "report.html").read_text()
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;" in page
    assert r"\_\<i\>a\|b\&\$x\$.py" in (out / "summary.md").read_text()
    assert (
        r"\_\textless{}i\textgreater{}a\textbar{}b\&\$x\$.py" in (out / "summary.tex").read_text()
    )
    assert method in ElementTree.parse(out / "plots" / "cactus.svg").getroot().itertext()


@pytest.mark.parametrize("folder", [None, "levels"])
def test_it_takes_what_generate_returns_and_its_runs_carry_their_labels(in_a_new_folder, folder):
    made = planner.generate(folder, source="census", count=2, turns=(5, 8))
    runs = planner.compare(made, {"A*": "search"}, "out")
    assert [(run["label"], run["turns"]) for run in runs] == [("A*", each.turns) for each in made]
    planner.compare(made[0]._replace(turns=4, path=None), "search", "wrong")
    assert "DISAGREEMENT" in Path("wrong/summary.md").read_text()


def test_a_folder_that_is_not_ours_is_left_alone(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    assert cli("compare", EASY, "--method", "sat", "--out", tmp_path).returncode == 2
    assert cli("report", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_method_from_an_entry_point(tmp_path):
    method_file(tmp_path, "return Answer.optimal(solve(level).plan)", "theirs.py")
    info = tmp_path / "theirs-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[virus_planner.methods]\nguest = theirs:run\n")
    env = {"PYTHONPATH": str(tmp_path)}
    assert "\nguest" in cli("methods", env=env).stdout
    assert cli("solve", EASY, "--method", "guest", env=env).stdout.count("\n") == 8


@pytest.mark.plots
def test_horizons_counters_and_seeds(tmp_path):
    mine = method_file(
        tmp_path, "progress.count(gadgets=3, turns=1)\nreturn Answer(Status.UNKNOWN)"
    )
    runs = planner.compare(
        EASY, ["sat-unrolled", str(mine)], tmp_path / "out", repeat=2, vary_seed=True
    )
    assert [run["options"] for run in runs if "seed" in run["options"]][1]["seed"] == 2
    rows = [row for row in csv_rows(tmp_path / "out/horizons.csv") if row["repeat"] == "1"]
    assert [(row["horizon"], row["result"]) for row in rows] == [
        (str(turns), "sat" if turns == 8 else "unsat") for turns in range(9)
    ]
    assert sum(int(row["conflicts"]) for row in rows) == runs[0]["counts"]["conflicts"]
    assert int(rows[-1]["clauses"]) > int(rows[1]["clauses"]) > 0 < int(rows[-1]["propagations"])
    results = csv_rows(tmp_path / "out/results.csv")
    assert results[0]["propagations"] != results[1]["propagations"]
    assert (results[2]["gadgets"], results[2]["count_turns"], results[2]["turns"]) == ("3", "1", "")
    median = (runs[0]["cpu_seconds"] + runs[1]["cpu_seconds"]) / 2
    assert f"| virtual best | 1/1 | {median:.3f} |" in (tmp_path / "out/summary.md").read_text()
    page = (tmp_path / "out/report.html").read_text()
    assert page.index("cactus plot") < page.index("horizon-conflicts plot")
    assert "Spread over the repeats" in page


@pytest.mark.parametrize(
    ("table", "code", "words"),
    [
        ("level,status,turns\nset/1.txt,optimal,8\n", 0, "no disagreement"),
        ("level,status,turns\nset/1.txt,optimal,9\n", 4, "expected.csv says 9 turns"),
        (
            "\ufeffAnswers\r\nLevel;Turns;Status\r\n.\\set\\1.txt; 7,0 ;Optimal\r\n",
            4,
            "says 7 turns",
        ),
        ("level,status,turns\nset/1.txt,unsolvable,\n", 4, "says unsolvable"),
        ("level,status,turns\n1.txt,optimal,9\n", 2, "line 2: this row names '1.txt'"),
        ("level,status,turns\nset/1.txt,optimal,8\n2.txt,optimal,9\n", 0, "line 3: this row names"),
        ("level,status,turns\n,,\n", 0, "nothing confirms"),
        ("level,status,turns\nset/1.txt,optimal,many\n", 2, "expected.csv: line 2"),
    ],
)
def test_a_known_answer_is_one_more_voice(tmp_path, table, code, words):
    (tmp_path / "all" / "set").mkdir(parents=True)
    shutil.copy(EASY, tmp_path / "all/set/1.txt")
    (tmp_path / "expected.csv").write_text("level,status,turns\nall/set/1.txt,optimal,1\n")
    (tmp_path / "all/expected.csv").write_bytes(table.encode())
    run = cli("compare", "all/set", "--method", "search", "--out", "out", cwd=tmp_path)
    assert (run.returncode, words in run.stdout + run.stderr) == (code, True)
    shutil.rmtree(tmp_path / "all")
    assert cli("report", tmp_path / "out").returncode == code
