import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from planner import InputError, Progress, load_level
from planner.proofs.checkers import check_certificate
from planner.proofs.trusted import check_drat
from planner.proofs.writing import refutation
from tests.proofs.certificates import accepted, certify, pad, reclaim
from tests.support import (
    EASY,
    MEDIUM,
    UNSOLVABLE,
    answer_of,
    cli,
    need,
    random_level,
    sketch,
    visible_in,
)

ROOMY = sketch("E.1....", "..1.0..", *["......."] * 4)  # enough places for the product encoding
INTERLOCKED = sketch("E..0..", " .12..", " .21..", " .....")


@pytest.mark.parametrize("source", ["solver", "layers"])
def test_proofs_by_both_routes_are_accepted(tmp_path, source):
    levels = [random_level(seed) for seed in range(90)]
    levels = [level for level in levels if answer_of("bfs:max_positions=400", level).plan]
    assert len(levels) > 15
    deepest = MEDIUM if find_spec("cdclkit") else EASY  # without fast-verify it takes a minute
    for number, level in enumerate([*levels, ROOMY, INTERLOCKED, load_level(deepest)]):
        verdict = check_certificate(
            certify(level, tmp_path / str(number), "drat", source), Progress()
        )
        assert verdict.verified, (level, verdict.reason)
        assert verdict.claim.kind == "drat"


def cut_proof(folder):
    text = (folder / "proof.drat").read_text()
    (folder / "proof.drat").write_text(text[: len(text) // 3])


def add_clauses(folder):
    with (folder / "formula.cnf").open("a") as file:
        file.write("1 0\n-1 0\n")
    (folder / "proof.drat").write_text("0\n")


def pad_with_the_right_formula(folder):
    assert pad(folder, load_level(EASY))
    horizon = len((folder / "plan.txt").read_text().splitlines()) - 1
    formula = cli("export", EASY, "--format", "dimacs", "--horizon", horizon).stdout
    (folder / "formula.cnf").write_text(formula)


@pytest.mark.parametrize("native_up_to", [0, check_drat.NATIVE_MAX_BYTES])
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (cut_proof, "proof.drat"),
        (add_clauses, "formula.cnf is not this level's formula"),
        (pad_with_the_right_formula, "proof.drat"),
        (lambda folder: (folder / "proof.drat").write_text("0\n"), "proof.drat: step 1"),
        (lambda folder: (folder / "proof.drat").write_text("9999999999 0\n"), "never derives"),
        (lambda folder: reclaim(folder, status="unsolvable", turns=None), "one horizon"),
    ],
)
def test_a_wrong_proof_is_rejected(tmp_path, monkeypatch, spoil, reason, native_up_to):
    monkeypatch.setattr(check_drat, "NATIVE_MAX_BYTES", native_up_to)
    monkeypatch.setenv("PATH", "")  # drat-trim would answer first
    folder = certify(load_level(EASY), tmp_path / "c", "drat", "layers")
    assert accepted(folder)
    spoil(folder)
    verdict = check_certificate(folder, Progress())
    assert not verdict.verified
    assert reason in verdict.reason


@pytest.mark.parametrize(("says", "code"), [("s VERIFIED", 0), ("s NOT VERIFIED", 1), ("oops", 4)])
def test_drat_trim_on_the_path_must_agree(tmp_path, says, code):
    folder = certify(load_level(EASY), tmp_path / "c", "drat")
    stand_in = tmp_path / "drat-trim"
    stand_in.write_text(
        f'#!/bin/sh\ngrep -q "^p cnf" "$1" && test -s "$2" && printf "\\r{says}\\n"\n'
    )
    stand_in.chmod(0o755)
    run = cli("verify", folder, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert run.returncode == code
    assert "drat-trim" in run.stdout + run.stderr


def forged(folder, proof):
    """A claim of three turns for a level that takes one."""
    folder.mkdir()
    (folder / "level.txt").write_text("10\n0\n2\n0 0 3\n0 1 3\n")
    (folder / "plan.txt").write_text("0 RIGHT\n0 LEFT\n0 LEFT\n")
    (folder / "claim.json").write_text('{"version":1,"status":"optimal","turns":3,"kind":"drat"}')
    formula = cli("export", folder / "level.txt", "--format", "dimacs", "--horizon", 2).stdout
    (folder / "formula.cnf").write_text(formula)
    (folder / "proof.drat").write_bytes(proof.encode())
    return folder


@pytest.mark.parametrize("native_up_to", [0, check_drat.NATIVE_MAX_BYTES])
def test_a_literal_does_not_outlive_its_deleted_reason(tmp_path, monkeypatch, native_up_to):
    monkeypatch.setattr(check_drat, "NATIVE_MAX_BYTES", native_up_to)
    folder = forged(tmp_path / "c", "86 1 0\nd 86 1 0\n-86 0\n0\n")
    assert not check_certificate(folder, Progress()).verified


@pytest.mark.parametrize("script", ['cat "$2"; echo s NOT VERIFIED', "echo s VERIFIED"])
def test_what_drat_trim_prints_proves_nothing(tmp_path, script):
    folder = forged(tmp_path / "c", "c " + "x" * 70_000 + "\rs VERIFIED\r\n")
    (tmp_path / "drat-trim").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "drat-trim").chmod(0o755)
    run = cli("verify", folder, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (run.returncode, "rejected" in run.stdout) == (1, True)


@pytest.mark.parametrize("opening", ["{x} 0\n", "{x} {y} 0\nd {x} {y} 0\n-{x} 0\n"])
def test_a_valid_rat_step_is_accepted(tmp_path, monkeypatch, opening):
    monkeypatch.setenv("PATH", "")
    folder = certify(load_level(EASY), tmp_path / "c", "drat", "solver")
    x = int((folder / "formula.cnf").read_text().partition("p cnf ")[2].split()[0]) + 1
    proof = (folder / "proof.drat").read_text()
    (folder / "proof.drat").write_text(opening.format(x=x, y=x + 1) + proof)
    assert check_certificate(folder, Progress()).verified
    if "d" in opening:
        monkeypatch.setattr(check_drat, "MOST_REBUILDS", 0)
        with pytest.raises(InputError, match="unsupported"):
            check_certificate(folder, Progress())


def test_drat_says_that_it_cannot_show_unsolvable(tmp_path):
    run = cli("prove", UNSOLVABLE, "--kind", "drat", "--out", tmp_path / "c")
    assert (run.returncode, visible_in(tmp_path / "c")) == (2, [])
    assert "cannot show 'unsolvable'" in run.stderr


def test_the_real_drat_trim(tmp_path):
    if not shutil.which("drat-trim"):
        pytest.skip("needs drat-trim, which no package registry has")
    honest = check_certificate(certify(load_level(EASY), tmp_path / "c", "drat"), Progress())
    assert "accepted by drat-trim, and with its hints by check_lrat" in honest.reason
    for number, proof in enumerate(["c " + "x" * 70_000 + "\rs VERIFIED\r\n", "9999999999 0\n0\n"]):
        assert not accepted(forged(tmp_path / str(number), proof))


def test_cadicals_own_binary_proof_is_accepted(tmp_path):
    cadical = need(shutil.which("cadical"), "cadical")
    folder = certify(load_level(EASY), tmp_path / "c", "drat")
    subprocess.run([cadical, "-q", "formula.cnf", "proof.drat"], cwd=folder, capture_output=True)
    assert b"\0" in (folder / "proof.drat").read_bytes()
    assert accepted(folder)


def test_the_solvers_proof_holds_without_its_hints_also_with_lemmas(tmp_path, monkeypatch):
    monkeypatch.setattr(refutation, "CHEAP_CONFLICTS", 1)  # so that the solver gets lemmas
    folder = certify(load_level(EASY), tmp_path, "drat")
    assert check_certificate(folder, Progress()).verified
    assert not (folder / "proof.lrat").exists()
