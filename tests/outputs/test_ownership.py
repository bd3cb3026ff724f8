"""We remove or replace only what we can show that we wrote."""

import fcntl
import shutil
from importlib.util import find_spec

import pytest

import planner
from planner.formats.files import level_paths
from planner.outputs.folders import LOCK_FILE, writing_in
from planner.outputs.receipts import Receipts
from tests.support import CROWDED, EASY, MEDIUM, ROOT, cli, need, start, visible_in, wait_for

STORED = ROOT / "tests" / "stored"


def backups(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.bak*"))


def compare(out, *more):
    return cli("compare", EASY, "--method", "search", "--out", out, *more)


@pytest.mark.parametrize("name", [".unfinished-chapters", ".unfinished-99999999-draft"])
def test_a_folder_that_is_named_like_our_scratch_stays(tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "1.txt").write_text("mine")
    assert cli("show", EASY, "--svg", tmp_path / "a.svg").returncode == 0
    assert (tmp_path / name / "1.txt").read_text() == "mine"


def test_our_own_file_is_replaced_and_an_edited_one_is_kept(tmp_path):
    target = tmp_path / "figure"
    for level in (EASY, MEDIUM):
        assert cli("show", level, "--svg", target).stderr == ""
    assert [path.name for path in tmp_path.iterdir()] == ["figure"]
    target.write_text(page := f"<h1>My thesis</h1>{target.read_text()}")
    assert "figure.bak" in cli("show", EASY, "--svg", target).stderr
    assert (tmp_path / "figure.bak").read_text() == page


def test_a_copy_of_our_file_under_another_name_is_the_users(tmp_path):
    cli("show", EASY, "--svg", tmp_path / "a.svg")
    shutil.copy(tmp_path / "a.svg", tmp_path / "keep.svg")
    cli("show", MEDIUM, "--svg", tmp_path / "keep.svg")
    assert backups(tmp_path) == ["keep.svg.bak"]


def test_without_a_cache_a_file_is_written_all_the_same(tmp_path):
    (tmp_path / "cache").touch()
    nowhere = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    for level in (EASY, EASY, MEDIUM):
        assert cli("show", level, "--svg", tmp_path / "a.svg", env=nowhere).returncode == 0
    assert backups(tmp_path) == ["a.svg.bak"]


def test_a_replay_does_not_overwrite_a_plan_written_by_hand(tmp_path):
    (tmp_path / "plan.txt").write_text("2 RIGHT\n2 UP\n")
    cli("referee", EASY, "--replay", tmp_path / "plan.txt", "--", "echo", "2 RIGHT")
    assert (tmp_path / "plan.txt").read_text() == "2 RIGHT\n"
    assert (tmp_path / "plan.txt.bak").read_text() == "2 RIGHT\n2 UP\n"


@pytest.mark.plots
def test_a_report_leaves_the_users_plots_and_removes_its_own(tmp_path):
    compare(tmp_path, "--method", "sat-unrolled")
    ours = {path.name for path in (tmp_path / "plots").iterdir()}
    shutil.copy(tmp_path / "plots" / min(ours), tmp_path / "plots/my-conflicts.svg")
    shutil.copytree(tmp_path, moved := tmp_path / "moved")
    (moved / "runs.jsonl").write_text("")
    assert cli("report", moved).returncode in (0, 3)
    left = {path.name for path in (moved / "plots").iterdir()}
    assert "my-conflicts.svg" in left
    assert not ours <= left
    assert backups(tmp_path) == []


@pytest.mark.parametrize("text", ['{"mine": 1}', '{"mine": 1}\n', "notes"])
@pytest.mark.parametrize("is_study", [False, True])
def test_a_foreign_log_of_one_line_is_not_dropped(tmp_path, text, is_study):
    if is_study:
        compare(tmp_path)
    (tmp_path / "runs.jsonl").write_text(text)
    run = compare(tmp_path)
    assert (run.returncode, "runs.jsonl" in run.stderr) == (2, True)
    assert (tmp_path / "runs.jsonl").read_text() == text


def test_a_census_does_not_drop_a_foreign_log(tmp_path):
    need(find_spec("numba"), "the census extra")
    (tmp_path / "census.jsonl").write_text("notes")
    assert cli("census", "--enzymes", 0, "--out", tmp_path).returncode == 2
    assert (tmp_path / "census.jsonl").read_text() == "notes"


def test_two_proofs_cannot_share_a_folder(tmp_path):
    slow = ["--kind", "drat", "--source", "layers"]
    with start("prove", CROWDED, *slow, "--out", tmp_path) as first:
        wait_for(lambda: list(tmp_path.glob(".unfinished*")))
        second = cli("prove", EASY, "--out", tmp_path)
        first.kill()
    assert (second.returncode, "another virus-planner" in second.stderr) == (2, True)
    assert not any(EASY.read_text() == path.read_text() for path in tmp_path.glob("level.txt"))


def test_force_does_not_remove_evidence_that_is_not_ours(tmp_path):
    planner.prove(EASY, tmp_path, kind="layers")
    (tmp_path / "proof.drat").write_text("mine")
    planner.prove(EASY, tmp_path, kind="lrat", force=True)
    assert (tmp_path / "proof.drat").read_text() == "mine"
    assert not (tmp_path / "layers.txt").exists()


def test_an_edit_survives_in_a_copy_without_the_receipts(tmp_path):
    compare(study := tmp_path / "study")
    (study / "summary.tex").write_text("with my caption")
    copy = shutil.copytree(study, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    assert "summary.tex.bak" in cli("report", copy).stderr
    assert backups(copy) == ["summary.tex.bak"]  # the others already are what we would write
    assert (copy / "summary.tex.bak").read_text() == "with my caption"
    assert "1 of 1 runs are in" in compare(copy).stderr


def test_a_certificate_without_receipts_owns_only_what_verifies(tmp_path):
    folder = shutil.copytree(STORED / "v1" / "drat", tmp_path / "old")
    (folder / "proof.lrat").write_text("mine")
    planner.prove(folder / "level.json", folder, kind="lrat")
    assert [(folder / name).read_text() for name in backups(folder)] == ["mine"]
    assert planner.verify(folder).verified


def test_a_bundle_without_receipts_owns_nothing_but_is_resumed(tmp_path):
    bundle = shutil.copytree(STORED / "v2" / "bundle", tmp_path / "old")
    (bundle / "README.html").write_text("with my remarks")
    shutil.copy(EASY, tmp_path / "new.txt")
    assert list(planner.prove_all(tmp_path / "new.txt", bundle)) == ["new.txt"]
    assert (bundle / "README.html.bak").read_text() == "with my remarks"
    assert len(planner.verify(bundle).parts) == 2


def test_a_census_without_receipts_owns_nothing(tmp_path):
    need(find_spec("numba"), "the census extra")
    planner.census(tmp_path, enzymes=0)
    (tmp_path / ".virus-planner-receipts").unlink()
    (tmp_path / "census.html").write_text("with my remarks")
    planner.census(tmp_path, enzymes=0)
    assert backups(tmp_path) == ["census.html.bak"]
    assert list(level_paths([shutil.copy(EASY, tmp_path)])) == list(level_paths([tmp_path]))


@pytest.mark.parametrize("out", ["formula.cnf", "folder"])
def test_an_export_replaces_its_own_file(tmp_path, out):
    for horizon in (1, 2):
        (path,) = planner.export(EASY, "dimacs", tmp_path / out, horizon=horizon)
    assert (path.read_text(), backups(tmp_path)) == (planner.export(EASY, "dimacs", horizon=2), [])


def test_a_proof_replaces_its_own_but_not_that_of_another_level(tmp_path):
    for kind in ("layers", "lrat"):
        assert planner.prove(EASY, tmp_path, kind=kind).route == kind
    assert backups(tmp_path) == []
    with pytest.raises(planner.InputError, match="another level"):
        planner.prove(MEDIUM, tmp_path)


def test_a_new_set_replaces_our_own_and_keeps_an_edit(tmp_path):
    planner.generate(tmp_path, source="census", count=3)
    (tmp_path / "1.txt").write_text("edited")
    planner.generate(tmp_path, source="census", count=2, seed=1)
    assert visible_in(tmp_path) == ["1.txt", "1.txt.bak", "2.txt", "expected.csv"]


def test_everybody_locks_the_same_file(tmp_path):
    """If a holder removed it, then one who had opened it already would lock a file that is gone."""
    with writing_in(tmp_path, Receipts.inside, print):
        waiting = (tmp_path / LOCK_FILE).open()
    with waiting, writing_in(tmp_path, Receipts.inside, print), pytest.raises(BlockingIOError):
        fcntl.flock(waiting, fcntl.LOCK_EX | fcntl.LOCK_NB)
