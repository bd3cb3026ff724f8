"""Files as each version of a format wrote them. Never regenerate these: add a version instead."""

import shutil

import pytest

from planner import load_level
from planner.formats.formulas.manifest import load_manifest
from tests.support import ROOT, cli, csv_rows, json_lines

STORED = ROOT / "tests" / "stored" / "v1"


def test_a_level():
    level = load_level(STORED / "level.json")
    assert (level.ids, level.max_turns, len(level.dead), level.board.exit) == ((0, 4), 9, 1, (0, 0))


def test_certificates():
    run = cli("verify", "--json", *[STORED / name for name in ("layers", "relaxed", "drat")])
    assert run.returncode == 0
    assert [verdict["claim"]["turns"] for verdict in json_lines(run.stdout)] == [4, None, 4]


@pytest.mark.plots
def test_a_study(tmp_path):
    study = shutil.copytree(STORED / "study", tmp_path / "study")
    assert cli("report", study).returncode == 0
    rows = [(row["method"], row["turns"]) for row in csv_rows(study / "results.csv")]
    assert rows == [("sat", "4"), ("search", "4")]


def test_version_2_certificates_and_a_bundle():
    """These also hold the clauses of both frozen encodings, and their order, as they are."""
    folders = [STORED.with_name("v2") / name for name in ("placements", "compact", "bundle")]
    run = cli("verify", "--json", *folders)
    assert run.returncode == 0
    claims = [verdict["claim"] for verdict in json_lines(run.stdout)]
    assert [claim.get("encoding") for claim in claims] == ["placements", "compact", None]


def test_a_version_3_bundle_of_intervals():
    """It also holds the clauses of both pruned encodings, and their order, as they are."""
    run = cli("verify", "--json", "--gap=1", STORED.with_name("bundle-v3"))
    assert run.returncode == 0
    found = [
        (v["claim"]["encoding"], v["lower_bound"], v["upper_bound"]) for v in json_lines(run.stdout)
    ]
    assert found == [("pruned-ranked", 7, 7), ("pruned", 3, 4)]


def test_stored_cubes_stay_and_their_interval_is_taken_up(tmp_path):
    folder = shutil.copytree(STORED.with_name("cubes-v1"), tmp_path / "certificate")
    run = cli(
        "prove", STORED / "level.json", "--out", folder, "--kind=lrat", "--encoding=pruned", "-v"
    )
    assert "only release 0.4.0 can finish" in run.stderr and "horizon 2" not in run.stderr
    assert len(list(folder.glob(".virus-planner-cubes/*/*"))) == 2
    checked = cli("verify", "--json", folder)
    assert (json_lines(checked.stdout)[0]["claim"]["turns"], checked.stderr) == (4, "")


def test_a_version_4_certificate_with_a_loop_clause():
    run = cli("verify", "--json", STORED.with_name("certificate-v4"))
    assert (run.returncode, run.stderr) == (0, "")
    claim = json_lines(run.stdout)[0]["claim"]
    assert (claim["encoding"], claim["turns"]) == ("flow", 7)


def test_a_bundle_of_version_4_certificates_verifies_and_resumes(tmp_path):
    bundle = shutil.copytree(STORED.with_name("bundle-v3-certificates-v4"), tmp_path / "bundle")
    checked = cli("verify", "--json", bundle)
    claims = [verdict["claim"] for verdict in json_lines(checked.stdout)]
    assert checked.returncode == 0
    assert [claim["turns"] for claim in claims] == [4, 7]

    (tmp_path / "levels").mkdir()
    shutil.copy(STORED / "level.json", tmp_path / "levels" / "3.json")
    run = cli("prove", tmp_path / "levels", "--out", bundle)
    assert (run.returncode, list(bundle.rglob("*.bak"))) == (0, [])
    assert [row["turns"] for row in csv_rows(bundle / "index.csv")] == ["4", "7", "4"]


def test_a_version_4_certificate_goes_on_from_its_fragments(tmp_path):
    folder = shutil.copytree(STORED.with_name("fragments-v1"), tmp_path / "certificate")
    flags = ["--kind=lrat", "--encoding=flow", "--jobs=1", "-v"]
    run = cli("prove", STORED / "level.json", "--out", folder, *flags)
    assert "horizon 3: 2 of 4 cubes refuted" in run.stderr
    checked = cli("verify", "--json", folder)
    assert (json_lines(checked.stdout)[0]["claim"]["turns"], checked.stderr) == (4, "")


def test_a_version_2_bundle_and_its_receipts(tmp_path):
    bundle = shutil.copytree(STORED.with_name("bundle-v2"), tmp_path / "bundle")
    assert cli("verify", bundle).returncode == 0
    (tmp_path / "levels").mkdir()
    shutil.copy(STORED / "level.json", tmp_path / "levels" / "2.json")
    run = cli("prove", tmp_path / "levels", "--out", bundle)
    assert (run.returncode, "backup" in run.stderr) == (0, False)
    assert [row["level"] for row in csv_rows(bundle / "index.csv")] == ["1.json", "2.json"]


@pytest.mark.plots
def test_a_version_2_study_with_two_versions_of_a_file(tmp_path):
    study = shutil.copytree(STORED.with_name("study-v2"), tmp_path / "study")
    assert cli("report", study, "--all").returncode == 0
    rows = [(row["label"], row["turns"]) for row in csv_rows(study / "results.csv")]
    assert sorted(rows) == [("mine@1", "4"), ("mine@2", "4"), ("sat", "4")]
    again = cli("compare", "--like", study, "--out", tmp_path / "again", "--trust")
    assert (again.returncode, "No answer differs" in again.stdout) == (0, True)


@pytest.mark.plots
def test_a_version_3_study_with_a_module_and_its_data(tmp_path):
    study = shutil.copytree(STORED.with_name("study-v3"), tmp_path / "study")
    assert cli("report", study).returncode == 0
    rows = [(row["label"], row["turns"]) for row in csv_rows(study / "results.csv")]
    assert sorted(rows) == [("mine", "4"), ("sat", "4")]
    again = cli("compare", "--like", study, "--out", tmp_path / "again", "--trust")
    assert (again.returncode, "No answer differs" in again.stdout) == (0, True)


def test_a_manifest():
    rows = load_manifest(STORED.with_name("manifest-v1.csv"))
    expected = {file: row["expected"] for file, row in rows.items()}
    assert expected == {"level-h3.cnf": "unsat", "level-h4.cnf": "sat"}
