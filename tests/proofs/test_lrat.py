import json
import os
import shutil
import subprocess
import sys

import pytest

from planner import InputError, Progress, load_level, prove, verify
from planner.methods.sat import tuning
from planner.proofs.checkers import check_certificate
from planner.proofs.trusted import check_lrat
from planner.proofs.writing import layers, refutation
from tests.proofs.certificates import certify, pad, reclaim
from tests.proofs.test_drat import INTERLOCKED, ROOMY
from tests.support import EASY, MEDIUM, answer_of, cli, random_level


@pytest.fixture
def probed(monkeypatch):
    """Lemmas even where the solver would not need them."""
    monkeypatch.setattr(refutation, "CHEAP_CONFLICTS", 1)
    monkeypatch.setattr(tuning, "FREE_WORK", 0)
    monkeypatch.setattr(tuning, "LONG_PLAN", 1)


@pytest.mark.parametrize("encoding", ["placements", "compact", "pruned-ranked", "flow"])
def test_proofs_are_accepted(tmp_path, encoding, probed):
    levels = [random_level(seed) for seed in range(90)]
    levels = [level for level in levels if answer_of("bfs:max_positions=400", level).plan]
    assert len(levels) > 15
    for number, level in enumerate([*levels, ROOMY, INTERLOCKED, load_level(EASY)]):
        folder = certify(level, tmp_path / str(number), "lrat", encoding=encoding)
        verdict = check_certificate(folder, Progress())
        assert verdict.verified, (level, verdict.reason)
        assert (verdict.claim.version, verdict.claim.encoding) == (4, encoding)


@pytest.mark.parametrize("kind", ["layers", "lrat", "drat"])
def test_every_kind_is_written_in_the_newest_version(tmp_path, kind):
    prove(EASY, tmp_path, kind=kind)
    assert json.loads((tmp_path / "claim.json").read_text())["version"] == 4


def test_auto_takes_lrat_for_a_wide_level_and_writes_nothing_unchecked(
    tmp_path, monkeypatch, probed
):
    monkeypatch.setattr(layers, "CHEAP_POSITIONS", 1)
    monkeypatch.setattr(tuning, "WIDE_LAYER", 0)
    monkeypatch.setattr(tuning, "OPEN_GROWTH", 0)
    prove(EASY, tmp_path / "c")
    verdict = verify(tmp_path / "c")
    assert (verdict.verified, verdict.claim.kind, verdict.unvouched) == (True, "lrat", ())


def test_the_checker_stands_alone(tmp_path):
    prove(EASY, tmp_path, kind="lrat")
    command = [
        sys.executable,
        "-I",
        "-S",
        shutil.copy(check_lrat.__file__, tmp_path),
        "formula.cnf",
    ]
    proof = (tmp_path / "proof.lrat").read_text()
    for text, code in ((proof, 0), (proof[:-20], 1), ("nonsense\n" + proof, 2)):
        (tmp_path / "proof.lrat").write_text(text)
        assert subprocess.run([*command, "proof.lrat"], cwd=tmp_path).returncode == code


def longer_claim(folder):
    assert pad(folder, load_level(EASY))
    horizon = len((folder / "plan.txt").read_text().splitlines()) - 1
    formula = cli("export", EASY, "--format", "dimacs", "--horizon", horizon).stdout
    (folder / "formula.cnf").write_text(formula)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (longer_claim, "proof.lrat: line 1"),
        (lambda folder: pad(folder, load_level(EASY)), "not this level's formula"),
        (lambda folder: reclaim(folder, encoding="compact"), "not this level's formula"),
        (lambda folder: reclaim(folder, encoding="cells"), "encoding is one of flow, placements, "),
        (lambda folder: reclaim(folder, encoding=f"{folder}/evil.py"), "encoding is"),
        (lambda folder: reclaim(folder, encoding=None), "encoding is"),
        (lambda folder: reclaim(folder, status="unsolvable", turns=None), "one horizon"),
    ],
)
def test_a_wrong_certificate_is_rejected(tmp_path, spoil, reason):
    folder = certify(load_level(EASY), tmp_path / "c", "lrat")
    (folder / "evil.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    spoil(folder)
    verdict = verify(folder)
    assert (verdict.verified, verdict.stopped) == (False, None)
    assert reason in verdict.reason
    assert not (tmp_path / "ran").exists()


def test_version_1_has_no_lrat(tmp_path):
    reclaim(certify(load_level(EASY), tmp_path / "c", "lrat"), version=1)
    with pytest.raises(InputError, match="in version 1"):
        verify(tmp_path / "c")


@pytest.mark.parametrize(
    ("says", "honest", "code", "words"),
    [
        ("s VERIFIED UNSAT", True, 0, "and by cake_lpr"),
        ("s VERIFIED UNSAT", False, 1, "rejected"),
        ("c Checking failed at line: 1", True, 4, "but cake_lpr says"),
        ("CakeML heap space exhausted.", True, 0, "so raise CML_HEAP_SIZE"),
        ("failed to allocate sufficient CakeML heap and stack space.", True, 0, "no verdict"),
    ],
)
def test_cake_lpr_adds_to_a_verdict_and_never_makes_one(tmp_path, says, honest, code, words):
    folder = certify(load_level(EASY), tmp_path / "c", "lrat")
    if not honest:
        longer_claim(folder)
    (tmp_path / "cake_lpr").write_text(f"#!/bin/sh\necho '{says}'\n")
    (tmp_path / "cake_lpr").chmod(0o755)
    run = cli("verify", folder, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (run.returncode, words in run.stdout + run.stderr) == (code, True)


@pytest.mark.parametrize(
    ("program", "verdict"),
    [
        ("cake_lpr", "s VERIFIED UNSAT"),
        ("lrat-check", "c VERIFIED"),
    ],
)
def test_real_outside_checkers(tmp_path, program, verdict, probed):
    if not shutil.which(program):
        pytest.skip(f"needs {program}, which no package registry has")
    folder = certify(load_level(MEDIUM), tmp_path / "c", "lrat")
    output = subprocess.check_output([program, "formula.cnf", "proof.lrat"], cwd=folder, text=True)
    assert verdict in output.splitlines()
