import shutil
import subprocess
import sys
from unicodedata import normalize

import pytest

import planner
from tests.support import CROWDED, EASY, MEDIUM, UNSOLVABLE, cli, csv_rows, json_lines, start


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    home = tmp_path_factory.mktemp("bundle")
    (home / "levels" / "more").mkdir(parents=True)
    for source, name in ((EASY, "=easy.txt"), (MEDIUM, "more/2.txt"), (UNSOLVABLE, "10.txt")):
        shutil.copy(source, home / "levels" / name)
    assert cli("prove", home / "levels", "--out", home / "out").returncode == 0
    return home / "out"


def test_a_bundle_holds_all_that_a_referee_needs(honest):
    rows = csv_rows(honest / "index.csv")
    assert ",".join(rows[0]) == "level,fingerprint,status,turns,kind,size,lower_bound,upper_bound"
    assert {row["level"]: row["turns"] for row in rows} == {
        "10.txt": "",
        "'=easy.txt": "8",
        "more/2.txt": "22",
    }
    assert "What remains trusted" in (honest / "README.html").read_text()
    assert (honest / "check_lrat.py").is_file()
    subprocess.run(
        [sys.executable, "-I", "-S", "check_layers.py", "certificates/more/2.txt"],
        cwd=honest,
        check=True,
    )
    assert len(planner.verify(honest).parts) == cli("verify", honest).stdout.count("verified") == 3


def reindex(old, new):
    return lambda out: (out / "index.csv").write_text(
        (out / "index.csv").read_text().replace(old, new)
    )


@pytest.mark.parametrize(
    ("spoil", "code", "reason"),
    [
        (lambda out: shutil.rmtree(out / "certificates/10.txt"), 1, "missing"),
        (lambda out: (out / "certificates/10.txt/layers.txt").write_text(""), 1, "the start"),
        (reindex(",22,", ",23,"), 1, "the turns as '23', not '22'"),
        (reindex("unsolvable", "optimal"), 1, "the status"),
        (reindex("10.txt,", "10.txt,f"), 1, "the fingerprint"),
        (reindex("more/2.txt", "10.txt"), 1, "does not list it"),
        (reindex("more/2.txt", "../../x"), 2, "leads out"),
        (lambda out: (out / "index.csv").unlink(), 2, "cannot read"),
    ],
)
def test_a_bundle_that_differs_from_its_index_fails(tmp_path, honest, spoil, code, reason):
    spoil(out := shutil.copytree(honest, tmp_path / "out"))
    run = cli("verify", out)
    assert (run.returncode, reason in run.stdout + run.stderr) == (code, True)


def test_proving_resumes_after_a_kill_or_a_limit(tmp_path):
    shutil.copy(EASY, tmp_path / "1.txt")
    shutil.copy(CROWDED, tmp_path / "2.txt")
    command, first = (
        ["prove", tmp_path, "--out", tmp_path / "out"],
        tmp_path / "out/certificates/1.txt/claim.json",
    )
    with start(*command, "--kind", "drat", "--source", "layers", "--jobs", 1) as process:
        assert "1/2 runs" in process.stderr.readline()
        process.kill()
    written = first.stat().st_mtime_ns
    assert cli("verify", tmp_path / "out").returncode == 3
    assert cli(*command, "--timeout", 0.001).returncode == 3
    assert cli(*command).stdout.startswith("1 new certificate")
    assert (first.stat().st_mtime_ns, planner.verify(tmp_path / "out").verified) == (written, True)
    assert not list((tmp_path / "out").glob(".unfinished*"))
    shutil.copy(MEDIUM, tmp_path / "1.txt")
    assert "--force" in cli(*command).stderr


def test_a_folder_that_is_not_ours_is_left_alone(tmp_path):
    (tmp_path / "index.csv").write_text("mine")
    assert cli("prove", EASY.parent, "--out", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.fixture
def killed(tmp_path):
    """A bundle with one certificate that its index does not list yet, and one draft."""
    shutil.copy(EASY, tmp_path / "1.txt")
    shutil.copy(CROWDED, tmp_path / "2.txt")
    slow = ["--kind", "drat", "--source", "layers", "--jobs", 1]
    with start("prove", tmp_path, "--out", tmp_path / "out", *slow) as process:
        assert "1/2 runs" in process.stderr.readline()
        process.kill()
    (draft,) = tmp_path.glob("out/.unfinished-*")
    shutil.copytree(tmp_path / "out/certificates/1.txt", draft / "finished")
    return tmp_path / "out"


def test_a_killed_bundle_is_unfinished_and_not_rejected(killed):
    run = cli("verify", killed)
    assert (run.returncode, "rejected" in run.stdout + run.stderr) == (3, False)
    assert "the same command resumes it" in run.stderr
    claim = killed / "certificates/1.txt/claim.json"
    claim.write_text(claim.read_text().replace('"turns": 8', '"turns": 9'))
    assert cli("verify", killed).returncode == 1


def test_a_bundle_is_resumed_under_another_host_name(killed, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "a new container")
    assert list(planner.prove_all(killed.parent, killed)) == ["2.txt"]
    assert not list(killed.glob(".unfinished-*"))
    assert planner.verify(killed).verified


@pytest.mark.parametrize(("before", "after"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_whose_accents_change_their_spelling(tmp_path, before, after):
    def respell(folder):
        (folder / normalize(before, "défi.txt")).rename(folder / normalize(after, "défi.txt"))

    (levels := tmp_path / "levels").mkdir()
    shutil.copy(EASY, levels / normalize(before, "défi.txt"))
    table = normalize(before, "level,status,turns\ndéfi.txt,optimal,9\n")
    (levels / "expected.csv").write_text(table)
    planner.prove_all(levels, bundle := tmp_path / "bundle")
    respell(levels)
    respell(bundle / "certificates")
    assert planner.verify(bundle).verified
    subprocess.run([sys.executable, "-I", "-S", bundle / "check.py", bundle], check=True)
    assert planner.prove_all(levels, bundle) == {}
    run = cli("compare", levels, "--method", "search", "--out", tmp_path / "study")
    assert "expected.csv says 9 turns" in run.stdout


def test_a_limit_on_checking_an_earlier_certificate_is_returned(tmp_path, honest):
    out = shutil.copytree(honest, tmp_path / "out", ignore=shutil.ignore_patterns(".*"))
    levels = honest.parent / "levels"
    results = planner.prove_all(levels, out, timeout=0.0001)
    assert {result.stopped for result in results.values()} == {"timeout"}
    assert {row["status"] for row in csv_rows(out / "index.csv") if row["level"] in results} == {
        "unknown"
    }
    assert planner.prove_all(levels, out) == {}
    assert planner.verify(out).verified


def test_json_has_a_line_for_a_certificate_that_cannot_be_read(tmp_path, honest):
    run = cli("verify", "--json", tmp_path, honest / "certificates/10.txt")
    verdicts = [(line["verified"], line["stopped"]) for line in json_lines(run.stdout)]
    assert (run.returncode, verdicts) == (2, [(False, "unreadable"), (True, None)])
