"""The same design resumes. Any other is a new study, and the earlier one is moved aside whole."""

import shutil
from pathlib import Path

import pysat
import pytest

import planner
from planner import InputError
from tests.studies.stored_runs import edit_runs, move_to_another_machine
from tests.studies.test_compare import pairs
from tests.support import EASY, MEDIUM, ROOT, Listener, cli, csv_rows, method_file

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

GIVE_UP = "return Answer(Status.UNKNOWN)"


def contents(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {p.relative_to(folder): p.read_bytes() for p in files if "lock" not in p.name}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"levels": [EASY, MEDIUM]}, "the levels differ"),
        ({"max_turns": 9}, "the levels differ"),
        ({"methods": ["search", "bfs", "sat"]}, "the methods differ"),
        ({"methods": ["search:bound=0", "bfs"]}, "the methods differ"),
        ({"cpu_limit": 600}, "the limits differ"),
        ({"memory_mib": 999}, "the limits differ"),
        ({"seed": 1}, "the seeds differ"),
        ({"vary_seed": True}, "the seeds differ"),
        ({"repeat": 2}, "the repeats differ"),
    ],
)
def test_another_design_runs_all_methods_again(study, change, reason):
    design = {"levels": EASY, "methods": ["search", "bfs"]}
    assert [study(**design), study(**design)] == [2, 0]
    before = contents("out")
    assert study(**design | change) == len(pairs(Path("out")))
    assert f"this is a new study, since {reason}" in study.remarks
    assert any("is now in out.1; `report out.1 out" in text for text in study.remarks)
    assert contents("out.1") == before
    assert not list(Path().rglob("*.bak*"))


def test_labels_order_spelling_and_jobs_are_no_part_of_the_design(study):
    assert study({"a": "search:bound=5,symmetry=off", "b": "bfs"}, [EASY, MEDIUM]) == 4
    again = {"c": "bfs", "d": "search:symmetry=false,bound=5"}
    assert study(again, [MEDIUM, EASY], jobs=2) == 0
    assert [run["label"] for run in planner.report("out")] == ["c", "d", "c", "d"]


def test_a_level_counts_by_its_content(study):
    shutil.copy(EASY, "1.txt")
    planner.convert(EASY, "json", "other.json")
    assert [study(levels="1.txt"), study(levels="other.json")] == [1, 0]
    assert [run["level"] for run in planner.report("out")] == ["other.json"]
    assert study(levels=["1.txt", "other.json"]) == 2
    shutil.copy(MEDIUM, "1.txt")
    assert study(levels=["1.txt", "other.json"]) == 2


def test_the_studies_are_numbered_and_can_be_joined_or_resumed(study):
    Path("out.1").write_text("mine")
    for method in ("search", "bfs", "sat"):
        study(method)
    runs = planner.report("all", studies=["out.2", "out.3", "out"])
    assert [run["method"] for run in runs] == ["search", "bfs", "sat"]
    assert (Path("out.1").read_text(), study("bfs", out="out.3")) == ("mine", 0)


def test_the_users_own_files_stay_and_an_edited_table_goes_with_its_study(study):
    study(str(method_file(Path(), GIVE_UP)), out=".")
    for name in ("notes.txt", "sources/mine.py", "tables/mine.tex", "summary.tex"):
        Path(name).write_text("mine")
    study("bfs", out=".")
    assert sorted(map(str, Path("sources").rglob("*"))) == ["sources/mine.py"]
    assert {Path(name).read_text() for name in ("notes.txt", "tables/mine.tex")} == {"mine"}
    assert Path(f"{Path.cwd()}.1/summary.tex").read_text() == "mine"
    assert "bfs" in Path("summary.tex").read_text()


def test_a_study_stays_on_its_volume(study, monkeypatch):
    monkeypatch.setattr("os.path.ismount", lambda path: path == Path("out"))
    for method in ("search", "bfs", "sat"):
        study(method)
    assert [planner.report(f"out/out.{n}")[0]["method"] for n in (1, 2)] == ["search", "bfs"]
    assert not Path("out.1").exists()


def test_a_command_that_ends_before_its_first_run_changes_nothing(study):
    class Impatient(Listener):
        def advanced(self, done, total):
            raise TimeoutError

    study()
    before = contents("out")
    with pytest.raises(TimeoutError):
        planner.compare(EASY, "bfs", "out", watcher=Impatient([]))
    assert (contents("out"), Path("out.1").exists()) == (before, False)


def test_a_method_that_has_no_run_yet_is_part_of_the_design(study):
    methods = ["search", str(method_file(Path(), GIVE_UP))]
    study(methods)
    lines = Path("out/runs.jsonl").read_text().splitlines(keepends=True)
    Path("out/runs.jsonl").write_text("".join(line for line in lines if "method.py" not in line))
    method_file(Path(), f"{GIVE_UP}  # edited")
    assert study(methods) == 2


def test_runs_that_were_pasted_into_the_log_are_not_lost(study):
    study("bfs", out="other")
    study()
    both = Path("out/runs.jsonl").read_text() + Path("other/runs.jsonl").read_text()
    Path("out/runs.jsonl").write_text(both)
    assert (study(), Path("out.1/runs.jsonl").read_text()) == (1, both)


def test_another_machine_is_another_study(study):
    study()
    move_to_another_machine("out")
    assert (study(), "the machine or a package differs" in study.remarks[0]) == (1, True)


@pytest.mark.parametrize("name", ["v1/study", "study-v2"])
def test_a_study_of_an_earlier_release_is_moved_aside_whole(study, name):
    shutil.copytree(ROOT / "tests/stored" / name, "out")
    study(levels=ROOT / "tests/stored/v1/level.json")
    assert contents("out.1") == contents(ROOT / "tests/stored" / name)


def test_a_crash_and_a_timeout_are_results_like_any_other(study):
    crash = method_file(Path(), "raise KeyError(1)", "crash.py")
    nap = method_file(Path(), "time.sleep(99)", "nap.py")
    assert study([str(crash), str(nap)], timeout=0.2) == 2
    edit_runs("out", lambda run: {"disturbed": None})  # however busy this machine is
    assert study([str(crash), str(nap)], timeout=0.2) == 0


@pytest.mark.parametrize(("cpu_seconds", "repeated"), [(60.01, 0), (20, 1)])
def test_only_a_run_that_the_wall_limit_cut_short_is_repeated(study, cpu_seconds, repeated):
    starved = {"status": "unknown", "stopped": "timeout", "plan": None, "best_plan": None}
    starved |= {"disturbed": "starved", "seconds": 180.1, "cpu_seconds": cpu_seconds}
    study(["search", "bfs"])
    edit_runs("out", lambda run: starved if run["method"] == "bfs" else {"disturbed": "starved"})
    assert study(["search", "bfs"]) == repeated
    assert Path("out/runs.jsonl").read_text().count("\n") == 2
    assert [row["turns"] for row in csv_rows(Path("out/results.csv"))] == ["8", "8" * repeated]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"cpu_seconds": -1}, "cpu_seconds is -1"),
        ({"seconds": float("nan")}, "seconds is nan"),
        ({"cpu_seconds": float("inf")}, "cpu_seconds is inf"),
        ({"status": "unsolvable"}, "the status unsolvable does not fit"),
        ({"status": "unknown"}, "the status unknown does not fit"),
        ({"lower_bound": 3}, "the status optimal does not fit"),
        ({"plan": ["0 UP"] * 8, "best_plan": ["0 UP"] * 8}, "its plan does not win"),
        ({"method": "other"}, "it is a run of other"),
        ({"repeat": "first"}, "repeat: expected"),
    ],
)
def test_a_run_that_cannot_be_is_named_with_the_way_on(study, edit, words):
    study(["search", "bfs"])
    first, second = Path("out/runs.jsonl").read_text().splitlines()
    edit_runs("out", lambda run: edit if run["key"] in second else {})
    for call in (lambda: planner.report("out"), lambda: study(["search", "bfs"])):
        with pytest.raises(InputError, match=f"runs.jsonl: line 2: {words}.*delete this line"):
            call()
    Path("out/runs.jsonl").write_text(first)
    assert study(["search", "bfs"]) == 1


@pytest.mark.parametrize(("opening", "ending"), [("", "\r"), ("\ufeff", "\r\n")])
def test_a_log_that_an_editor_has_saved(study, opening, ending):
    study(["search", "bfs"])
    log = Path("out/runs.jsonl")
    log.write_bytes((opening + log.read_text().replace("\n", ending)).encode())
    assert (len(planner.report("out")), study(["search", "bfs"])) == (2, 0)


def test_a_study_with_text_in_a_counter_opens(study):
    remarks = []
    study()
    edit_runs("out", lambda run: {"counts": {"phase": "greedy", "positions": 5}})
    (run,) = planner.report("out", watcher=Listener(remarks))
    assert (run["counts"], "the counter phase" in remarks[0]) == ({"positions": 5}, True)


def test_our_own_source_and_python_sat_count_by_their_content(tmp_path):
    """In copies of both, whose version strings stay as they are."""
    site = tmp_path / "site"
    for source, name in (
        (ROOT / "planner", "planner"),
        (ROOT / "encodings", "encodings"),
        (Path(pysat.__file__).parent, "pysat"),
    ):
        shutil.copytree(source, site / name)

    def remarks_after_editing(name):
        with (site / name).open("a") as file:
            file.write("# edited\n")
        return cli("compare", EASY, "--method=sat-unrolled", "--out", "out", cwd=site).stderr

    assert "new study" not in remarks_after_editing("notes.txt")
    assert "the library pysat has changed" in remarks_after_editing("pysat/solvers.py")
    assert "the library planner has changed" in remarks_after_editing("encodings/placements.py")
    assert "1 of 1 runs are in" in remarks_after_editing("notes.txt")
