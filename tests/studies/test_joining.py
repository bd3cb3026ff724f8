"""Reports on several studies, or on all that an earlier release kept in one folder."""

import shutil
from pathlib import Path

import pytest

import planner
from planner import InputError
from tests.studies.stored_runs import (
    as_release_0_3_stored_it,
    move_to_another_machine,
    put_earlier_runs_back,
)
from tests.support import EASY, HARD, MEDIUM, ROOT, Listener, cli, csv_rows, method_file

pytestmark = pytest.mark.usefixtures("in_a_new_folder")


def table(folder, *columns, sheet="results.csv"):
    return sorted(tuple(map(row.get, columns)) for row in csv_rows(Path(folder, sheet)))


def ranked_pairs(folder):
    return table(folder, "group", "first", "second", "levels", sheet="pairs.csv")


def compare_version(number, levels=EASY, **settings):
    body = f"progress.count(edition={number})\nreturn Answer.optimal(solve(level).plan)"
    methods = {"mine": str(method_file(Path(), body)), "search": "search"}
    planner.compare(levels, methods, "study", **settings)


def test_levels_are_matched_by_their_content():
    shutil.copy(EASY, "1.txt")
    shutil.copy(MEDIUM, "2.txt")
    planner.compare(["1.txt", "2.txt"], "sat", "a")
    planner.convert(EASY, "json", "other.json")
    shutil.copy(HARD, "2.txt")
    planner.compare(["other.json", "2.txt"], "search", "b")
    run = cli("report", "a", "b", "--out", "c")
    assert (run.returncode, "not run on the same levels" in run.stderr) == (0, True)
    shutil.rmtree("a")
    planner.report("c")
    assert table("c", "level", "label", "turns") == [
        ("1.txt", "sat", "8"),
        ("1.txt", "search", "8"),
        ("2.txt@1", "sat", "22"),
        ("2.txt@2", "search", "50"),
    ]
    assert ranked_pairs("c") == [("1", "sat", "search", "1")]


def test_a_run_counts_once_and_its_repetition_counts_too():
    for folder in "ab":
        planner.compare(EASY, "search", folder)
    shutil.copytree("a", "copy")
    assert len(planner.report("c", studies=["a", "copy"])) == 1
    assert len(planner.report("c", studies=["a", "b"])) == 2
    assert len(planner.report("d", studies=["a", "b", "c"])) == 2
    assert table("d", "label") == [("search",), ("search",)]


def test_two_versions_of_one_file_are_two_methods():
    compare_version(1)
    compare_version(2)
    assert table("study", "label", "edition") == [("mine", "2"), ("search", "")]
    planner.report("both", studies=["study.1", "study"])
    assert table("both", "label", "edition") == [
        *[("mine@1", "1"), ("mine@2", "2")],
        *[("search", "")] * 2,
    ]
    assert "ran in different studies" in Path("both/tables/pairs.tex").read_text()
    planner.report("mine", studies=["study.1", "study"], only="mine")
    assert ranked_pairs("mine") == [("1", "mine@1", "mine@2", "1")]
    planner.report("old", studies="both", only=["mine@1", "search"])
    assert planner.compare_like("old", "again", trust=True).differences == []
    assert table("again", "label", "edition") == [("mine@1", "1"), ("search", "")]
    with pytest.raises(InputError, match="choose from mine@1, search, mine@2"):
        planner.report("both", only="mein")


def test_a_study_of_release_0_4_says_what_it_leaves_out_and_all_shows_it():
    remarks = []
    shutil.copytree(ROOT / "tests/stored/study-v2", "study")
    assert len(planner.report("study", watcher=Listener(remarks))) == 1
    assert "leaves out 2 stored runs" in remarks[0]
    planner.report("old", studies="study", only=["mine@1", "sat"])
    assert planner.compare_like("old", "again", trust=True).compared == 2


def test_rename_relabels_and_a_label_may_have_an_equals_sign():
    planner.compare(EASY, ["search", "search:bound=0"], "study")
    flags = ["--rename", "search:bound=0=k=0", "--rename", "search=plain"]
    assert cli("report", "study", *flags).returncode == 0
    assert ranked_pairs("study") == [("1", "plain", "k=0", "1")]
    planner.report("paper", studies="study", rename={"search": "A*"})
    assert [run["label"] for run in planner.report("paper")] == ["A*", "search:bound=0"]
    for rename, words in (
        ({"mine": "x"}, "choose from search, search:bound=0"),
        ({"search": "search:bound=0"}, "is on both"),
        ({"search": " "}, "cannot be the label"),
    ):
        with pytest.raises(InputError, match=words):
            planner.report("study", rename=rename)


@pytest.mark.plots
def test_a_counter_sets_two_machines_side_by_side():
    planner.compare([EASY, MEDIUM], ["sat-probing", "search"], "a")
    planner.compare([EASY, MEDIUM], "sat-probing:probe=off", "b", cpu_limit=50)
    move_to_another_machine("b")
    run = cli("report", "a", "b", "--out", "c", "--metric", "conflicts")
    assert ("Group" in run.stdout, "search reported no conflicts" in run.stderr) == (False, True)
    assert ranked_pairs("c") == [("1", "sat-probing", "sat-probing:probe=off", "2")]
    assert "Z80" in Path("c/tables/coverage.tex").read_text()
    assert "CPU seconds" not in Path("c/plots/cactus.svg").read_text()
    with pytest.raises(InputError, match=r"no run has the counter 'conflict'.* conflicts,"):
        planner.report("c", metric="conflict")


@pytest.mark.plots
def test_unlike_machines_are_not_ranked_together():
    for folder in "ab":
        planner.compare(EASY, ["search", "sat"], folder)
    move_to_another_machine("b")
    run = cli("report", "a", "b", "--out", "c")
    assert "Group 2" in run.stdout and "Z80" in run.stdout and "not compared" in run.stderr
    assert ranked_pairs("c") == [("1", "search", "sat", "1"), ("2", "search", "sat", "1")]
    assert not Path("c/tables/coverage.tex").exists()
    for name in ("tables/group-2-coverage.tex", "plots/group-1-cactus.pdf"):
        assert name in Path("c/report.html").read_text() and Path("c", name).is_file()


def test_unlike_limits_are_not_ranked_together():
    planner.compare(EASY, ["search", "bfs"], "study", cpu_limit=30)
    planner.compare(EASY, ["search", "sat"], "study", cpu_limit=40)
    planner.report("all", studies=["study.1", "study"])
    planner.report("all")
    assert ranked_pairs("all") == [("1", "search", "bfs", "1"), ("2", "search", "sat", "1")]
    with pytest.raises(InputError, match="unlike limits"):
        planner.compare_like("all", "again")


def test_answers_are_checked_across_the_groups():
    planner.compare(EASY, "search", "a")
    planner.compare(EASY, str(method_file(Path(), "return Answer(Status.UNSOLVABLE)")), "b")
    move_to_another_machine("b")
    run = cli("report", "a", "b", "--out", "c")
    assert (run.returncode, run.stdout.startswith("DISAGREEMENT")) == (4, True)


def test_all_finds_the_earlier_runs_of_an_earlier_release():
    remarks = []
    planner.compare(MEDIUM, "bfs", "study")
    compare_version(1)
    compare_version(2)
    as_release_0_3_stored_it("study")
    put_earlier_runs_back("study")
    planner.report("study", all=True, watcher=Listener(remarks))
    assert table("study", "label", "edition") == [
        ("mine@1", "1"),
        ("mine@2", "2"),
        *[("search", "")] * 2,
    ]
    assert "known only by name" in remarks[0] and "left out 1 run" in remarks[1]


def test_an_earlier_run_on_a_level_that_was_edited_is_left_out():
    for level, method in ((MEDIUM, "bfs"), (EASY, "search")):
        planner.compare(shutil.copy(level, "level.txt"), method, "study")
    as_release_0_3_stored_it("study")
    put_earlier_runs_back("study")
    assert [run["method"] for run in planner.report("study", all=True)] == ["search"]


def test_the_first_release_joins_with_this_one():
    stored = ROOT / "tests/stored/v1"
    planner.compare(stored / "level.json", "sat", "new")
    planner.report("both", studies=[stored / "study", "new"])
    assert table("both", "level", "label", "turns") == [
        ("level.json", label, "4") for label in ("sat@1", "sat@2", "search")
    ]


def test_joining_never_replaces_runs():
    for folder in "ab":
        planner.compare(EASY, "search", folder)
    before = Path("b/runs.jsonl").read_text()
    for studies, words in ((["a"], "runs of its own"), (["a", "b"], "a study to be joined")):
        with pytest.raises(InputError, match=words):
            planner.report("b", studies=studies)
    assert Path("b/runs.jsonl").read_text() == before
    assert "need --out" in cli("report", "a", "b").stderr
