"""A proof is never lost, and never announced unless it verifies."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from planner import format_level, prove, prove_all, solve, verify
from planner.formats.plans import format_plan
from tests.proofs.certificates import DENSE, DENSE_TURNS, HARD_DENSE, bounds_of, with_detour
from tests.support import (
    EASY,
    EASY_TURNS,
    HARD,
    MEDIUM,
    MEDIUM_TURNS,
    Listener,
    cli,
    csv_rows,
    json_lines,
    start,
    visible_in,
    wait_for,
)

EVIDENCE = {"layers": "layers.txt", "lrat": "proof.lrat", "drat": "proof.drat"}


def saved(level, folder):
    (folder / "level.json").write_text(format_level(level))
    return folder / "level.json"


def has_log(folder):
    with suppress(OSError):
        return any(log.stat().st_size for log in folder.rglob("*.log"))


def refuse_writes_for_a_moment(pid):
    children = psutil.Process(pid).children()
    for limit, seconds in ((0, 0.05), (psutil.RLIM_INFINITY, 0)):
        for child in children:
            with suppress(psutil.Error):
                child.rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))
        time.sleep(seconds)


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")
@pytest.mark.parametrize("flags", [["--kind=lrat"], ["--kind=drat", "--source=solver"]])
def test_a_disk_that_refuses_writes_for_a_moment(tmp_path, flags):
    command = ["prove", MEDIUM, "--out", tmp_path, *flags]
    prove(MEDIUM, tmp_path, kind="lrat", gap="any")  # so that the next log is the long one
    with start(*command) as process:
        wait_for(lambda: has_log(tmp_path))
        refuse_writes_for_a_moment(process.pid)
        process.communicate(timeout=100)
    assert process.returncode in (0, 3)
    assert process.returncode or bounds_of(tmp_path) == (MEDIUM_TURNS, MEDIUM_TURNS)
    assert verify(tmp_path)
    assert cli(*command).returncode == cli("verify", tmp_path).returncode == 0


LOSING_BYTES = """
import os
from planner.methods.sat.backends.pysat_core import LratLogger

def flush(self, flush=LratLogger.flush):
    flush(self)
    size = os.fstat(self._log.fileno()).st_size
    if size > 50_000 and len(os.listdir({marks!r})) < {times}:
        open(os.path.join({marks!r}, str(len(os.listdir({marks!r})))), "w").close()
        os.pwrite(self._log.fileno(), os.pread(self._log.fileno(), size // 3, 7), size // 2)

LratLogger.flush = flush
"""


def spoiling_logs(folder, times):
    """The environment for a command in which so many logs are partly overwritten."""
    (marks := folder / "marks").mkdir()
    (folder / "sitecustomize.py").write_text(LOSING_BYTES.format(marks=str(marks), times=times))
    return {"PYTHONPATH": str(folder)}


@pytest.mark.parametrize("kind", ["lrat", "drat"])
@pytest.mark.parametrize(("level", "turns"), [(MEDIUM, MEDIUM_TURNS), (DENSE, DENSE_TURNS)])
def test_a_damaged_log_is_made_again(tmp_path, level, turns, kind):
    level = level if level is MEDIUM else saved(level, tmp_path)
    run = cli(
        "prove", level, "--out", tmp_path / "c", "--kind", kind, env=spoiling_logs(tmp_path, 1)
    )
    assert (run.returncode, "begins again" in run.stderr) == (0, True)
    assert bounds_of(tmp_path / "c") == (turns, turns)


def test_damage_that_goes_on_is_a_fault_and_the_same_command_mends_it(tmp_path):
    command = ["prove", saved(DENSE, tmp_path), "--out", tmp_path / "c", "--kind=lrat"]
    run = cli(*command, env=spoiling_logs(tmp_path, 999))
    assert (run.returncode, "optimal" in run.stdout) == (4, False)
    lower, upper = bounds_of(tmp_path / "c")
    assert lower < DENSE_TURNS and f"{lower} to {upper} turns" in run.stdout
    assert cli(*command).returncode == 0
    assert bounds_of(tmp_path / "c") == (DENSE_TURNS, DENSE_TURNS)


@pytest.mark.parametrize("kind", EVIDENCE)
@pytest.mark.parametrize("damage", [b"", b"\xff not a proof\n"])
def test_evidence_that_fails_is_set_aside_and_the_plan_stays(tmp_path, kind, damage):
    prove(EASY, tmp_path, kind=kind)
    evidence = tmp_path / EVIDENCE[kind]
    evidence.write_bytes(spoilt := evidence.read_bytes()[:60] + damage)
    result = prove(EASY, tmp_path, kind=kind, watcher=Listener(remarks := []))
    assert (result.turns, result.upper_bound_from) == (EASY_TURNS, "given")
    assert (tmp_path / f"{EVIDENCE[kind]}.bak").read_bytes() == spoilt
    assert json.loads((tmp_path / "claim.json.bak").read_text())["turns"] == EASY_TURNS
    assert "does not verify" in remarks[0]
    assert bounds_of(tmp_path) == (EASY_TURNS, EASY_TURNS)


def test_evidence_without_its_claim_is_set_aside(tmp_path):
    prove(EASY, tmp_path, kind="lrat")
    proof = (tmp_path / "proof.lrat").read_bytes()
    (tmp_path / "claim.json").unlink()
    prove(EASY, tmp_path, watcher=Listener([]))
    assert (tmp_path / "proof.lrat.bak").read_bytes() == proof


@pytest.fixture
def interval(tmp_path):
    """A certificate of 11 to 15 turns, for a level of 13."""
    prove(DENSE, tmp_path / "c", plan=solve(DENSE).plan, gap=2, kind="lrat")
    (tmp_path / "c/plan.txt").write_text(format_plan(with_detour(DENSE)))
    claim = json.loads((tmp_path / "c/claim.json").read_text())
    (tmp_path / "c/claim.json").write_text(json.dumps(claim | {"upper_bound": DENSE_TURNS + 2}))
    lower, upper = bounds_of(tmp_path / "c")
    assert DENSE_TURNS - 2 <= lower < upper == DENSE_TURNS + 2
    return tmp_path / "c"


@pytest.mark.parametrize("as_typed", [str, lambda text: f"My best\r\n{text.lower()}"])
def test_a_shorter_plan_that_is_pasted_in_is_taken(interval, as_typed):
    lower, _ = bounds_of(interval)
    proof = (interval / "proof.lrat").read_bytes()
    (interval / "plan.txt").write_text(as_typed(format_plan(solve(DENSE).plan)))
    prove(DENSE, interval, gap="any", watcher=Listener([]))
    assert bounds_of(interval) == (lower, DENSE_TURNS)
    assert (interval / "proof.lrat").read_bytes() == proof


@pytest.mark.parametrize("pasted", ["0 LEFT\n", "0 SIDEWAYS\n"])
def test_a_bad_plan_that_is_pasted_in_costs_no_proof(interval, pasted):
    lower, _ = bounds_of(interval)
    (interval / "plan.txt").write_text(pasted)
    prove(DENSE, interval, gap="any", watcher=Listener(remarks := []))
    assert bounds_of(interval)[0] >= lower
    assert (interval / "plan.txt.bak").read_text() == pasted
    assert any("that plan is not used" in remark for remark in remarks)


def test_a_copy_is_resumed_without_backups(interval, tmp_path):
    copy = shutil.copytree(interval, tmp_path / "copy")
    assert prove(DENSE, copy, watcher=Listener(remarks := [])).turns == DENSE_TURNS
    assert (remarks, visible_in(copy)) == ([], visible_in(interval))


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "levels").mkdir()
    for level in (EASY, MEDIUM):
        shutil.copy(level, tmp_path / "levels")
    return tmp_path / "levels"


def test_force_replaces_only_what_does_not_match(levels, tmp_path):
    out = tmp_path / "out"
    prove_all(levels, out)
    shutil.copy(HARD, levels / MEDIUM.name)
    assert "--force" in cli("prove", levels, "--out", out).stderr
    before = (out / "certificates" / EASY.name / "claim.json").stat()
    run = cli("prove", levels, "--out", out, "--force")
    assert run.stdout.startswith("1 new certificate;")
    assert [row["turns"] for row in csv_rows(out / "index.csv")] == ["8", "50"]
    assert (
        out / "certificates" / EASY.name / "claim.json"
    ).stat().st_mtime_ns == before.st_mtime_ns
    cli("prove", levels, "--out", out, "--force", "--timeout", 0.001)
    assert cli("verify", out).returncode == 0


@pytest.mark.parametrize("lost", ["layers.txt", "level.txt"])
def test_force_replaces_a_certificate_that_cannot_be_read(levels, tmp_path, lost):
    prove_all(levels, out := tmp_path / "out")
    (out / "certificates" / EASY.name / lost).unlink()
    refused = cli("prove", levels, "--out", out)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert list(prove_all(levels, out, force=True)) == [EASY.name]
    assert verify(out)


def test_a_bounded_certificate_counts_as_new(tmp_path):
    (tmp_path / "levels").mkdir()
    saved(HARD_DENSE, tmp_path / "levels")
    command = ["prove", tmp_path / "levels", "--out", tmp_path / "out", "--gap", "any"]
    assert cli(*command).stdout.startswith("1 new certificate, and 1 level only bounded")
    assert cli(*command).stdout.startswith("0 new certificates, and 1 level only bounded")


def test_an_open_interval_is_no_success(interval, levels, tmp_path):
    prove_all(levels, bundle := tmp_path / "out")
    lower, upper = bounds_of(interval)
    width = upper - lower
    for gap, code in [(None, 3), (width - 1, 3), (width, 0), ("any", 0)]:
        flags = [] if gap is None else ["--gap", str(gap)]
        run = cli("verify", bundle, interval, "--json", *flags)
        assert [line["verified"] for line in json_lines(run.stdout)] == [True] * 3
        script = subprocess.run([sys.executable, bundle / "check.py", bundle, interval, *flags])
        assert run.returncode == script.returncode == code


def test_a_certificate_that_shows_nothing_is_no_success(levels, tmp_path):
    prove_all(levels, bundle := tmp_path / "out")
    (empty := tmp_path / "empty").mkdir()
    shutil.copy(MEDIUM, empty / "level.txt")
    claim = {"version": 3, "status": "bounded", "kind": "none", "lower_bound": 0}
    (empty / "claim.json").write_text(json.dumps(claim))
    assert verify(empty).verified
    for flags, code in [([], 3), (["--gap", "999"], 3), (["--gap", "any"], 0)]:
        assert cli("verify", empty, *flags).returncode == code
        for script in ("check.py", "check_layers.py"):
            assert (
                subprocess.run([sys.executable, bundle / script, empty, *flags]).returncode == code
            )
