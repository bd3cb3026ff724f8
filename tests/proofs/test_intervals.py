"""A certificate of an interval: `prove` leaves one whenever it stops, and goes on from it."""

import json
import logging
import re
import shutil
import signal
import subprocess
import sys
from math import inf
from pathlib import Path

import pytest

from planner import InputError, Status, format_level, load_level, prove, prove_all, solve, verify
from planner.formats.plans import format_plan
from planner.proofs.trusted import check_layers
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing import layers, strategy
from tests.encodings.plans import INTERLOCKED
from tests.proofs.certificates import DENSE, DENSE_TURNS, HARD_DENSE, bounds_of, with_detour
from tests.support import (
    CROWDED,
    EASY,
    EASY_TURNS,
    Listener,
    cli,
    csv_rows,
    json_lines,
    start,
    wait_for,
)


@pytest.fixture
def step_by_step(monkeypatch):
    """So that every horizon is met in turn."""
    monkeypatch.setattr(strategy, "CERTIFYING_COST", inf)


def test_a_gap_gives_an_interval_that_nobody_takes_for_an_optimum(tmp_path):
    plan = tmp_path / "plan.txt"
    plan.write_text(format_plan(with_detour(DENSE)))
    (level := tmp_path / "level.json").write_text(format_level(DENSE))
    run = cli("prove", level, "--out", tmp_path / "c", "--plan", plan, "--gap", "any", "--json")
    (result,) = json_lines(run.stdout)
    assert (run.returncode, result["status"], result["stopped"]) == (0, "unknown", "gap")
    assert 0 < result["lower_bound"] < DENSE_TURNS
    assert (result["upper_bound"], result["upper_bound_from"]) == (DENSE_TURNS, "given")  # polished
    (verdict,) = json_lines(cli("verify", "--json", tmp_path / "c").stdout)
    assert (verdict["verified"], verdict["claim"]["status"]) == (True, "bounded")
    assert [verdict[end] == result[end] for end in ("lower_bound", "upper_bound")] == [True, True]
    words = cli("verify", tmp_path / "c").stdout
    assert f"only bounded: it needs {result['lower_bound']} to {DENSE_TURNS} turns" in words
    assert "optimal" not in words and "no fewer" not in words


def test_going_on_refutes_no_horizon_again(tmp_path, step_by_step, caplog):
    caplog.set_level(logging.INFO, "planner")
    plan = solve(DENSE).plan
    lower_bounds = [prove(DENSE, tmp_path, plan=plan, gap=gap).lower_bound for gap in (2, 1, 2, 0)]
    assert lower_bounds == [DENSE_TURNS - gap for gap in (2, 1, 1, 0)]
    assert prove(DENSE, tmp_path).status is Status.OPTIMAL
    refuted = re.findall(r"\(refuting\): horizon (\d+) refuted", caplog.text)
    assert len(set(refuted)) == len(refuted) >= 3
    assert verify(tmp_path).claim.turns == DENSE_TURNS


def test_a_kill_after_any_change_on_the_disk_leaves_a_certificate(
    tmp_path, step_by_step, monkeypatch
):
    folder, copies = tmp_path / "c", []

    def and_then_copy(change):
        def changed(path, *arguments, **options):
            done = change(path, *arguments, **options)
            is_draft = ".unfinished" in str(arguments[0] if arguments else path)
            if (folder / "claim.json").exists() and not is_draft:
                copies.append(tmp_path / str(len(copies)))
                shutil.copytree(folder, copies[-1], ignore=shutil.ignore_patterns(".unf*"))
            return done

        return changed

    with monkeypatch.context() as patch:
        for name in ("rename", "replace", "unlink"):
            patch.setattr(Path, name, and_then_copy(getattr(Path, name)))
        prove(DENSE, folder, plan=with_detour(DENSE))
    lower, upper = zip(*map(bounds_of, copies), strict=True)
    assert (list(lower), list(upper)) == (sorted(lower), sorted(upper, reverse=True))
    assert len(set(lower)) > 2 and len(set(upper)) > 1
    moving = [copy for copy in copies if "moving" in (copy / "claim.json").read_text()]
    assert prove(DENSE, moving[-1], watcher=Listener([])).turns == DENSE_TURNS
    assert verify(moving[-1]).claim.turns == DENSE_TURNS
    assert not (moving[-1] / check_layers.MOVING).exists()


def test_ctrl_c_leaves_the_interval_and_exits_3(tmp_path):
    (level := tmp_path / "level.json").write_text(format_level(HARD_DENSE))
    with start("prove", level, "--out", tmp_path / "c") as process:
        wait_for((tmp_path / "c/claim.json").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 3
        words = process.stdout.read()
    lower, upper = bounds_of(tmp_path / "c")
    assert (f"{lower} to {upper} turns" if upper else f"at least {lower} turns") in words


@pytest.mark.parametrize(("certified", "is_relaxed"), [(2, False), (28, True)])
def test_a_list_that_has_had_its_time_shows_one_turn_more(tmp_path, certified, is_relaxed):
    shutil.copy(CROWDED, tmp_path / "level.txt")
    effort = layers.ListingLimits(certified, seconds=0, most_positions=inf)
    claim = layers.write(load_level(CROWDED), effort, False, tmp_path, layers.Progress())
    assert (claim.lower_bound, bool(claim.kept)) == (certified + 1, is_relaxed)


def test_lists_are_published_as_they_grow(tmp_path, monkeypatch):
    monkeypatch.setattr(strategy.Strategy, "seconds_for_a_new_try", lambda _: 0)
    result = prove(EASY, tmp_path, kind="layers")
    assert result.turns == EASY_TURNS and len(result.horizons) > 1
    assert bounds_of(tmp_path) == (EASY_TURNS, EASY_TURNS)


def test_evidence_of_another_kind_stays_until_the_new_shows_as_much(tmp_path):
    prove(EASY, tmp_path)
    assert prove(EASY, tmp_path, kind="lrat", gap="any").lower_bound < EASY_TURNS
    assert (verify(tmp_path).claim.kind, bounds_of(tmp_path)) == ("layers", (8, 8))
    prove(EASY, tmp_path, kind="lrat")
    assert (verify(tmp_path).claim.kind, bounds_of(tmp_path)) == ("lrat", (8, 8))


def test_a_false_bound_is_not_built_on(tmp_path):
    prove(DENSE, tmp_path, plan=with_detour(DENSE), gap="any")
    claim = json.loads((tmp_path / "claim.json").read_text())
    (tmp_path / "claim.json").write_text(json.dumps(claim | {"lower_bound": DENSE_TURNS + 1}))
    assert prove(DENSE, tmp_path, watcher=Listener(remarks := [])).turns == DENSE_TURNS
    assert "does not verify" in remarks[0]


def test_a_certificate_that_cannot_be_read_is_not_replaced(tmp_path):
    prove(EASY, tmp_path, kind="lrat")
    claim = (tmp_path / "claim.json").read_text()
    (tmp_path / "proof.lrat").rename(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"proof.lrat: cannot read it.*--force"):
        prove(EASY, tmp_path, kind="lrat", gap="any")
    assert (tmp_path / "claim.json").read_text() == claim
    assert prove(EASY, tmp_path, force=True).turns == EASY_TURNS


def test_a_certificate_of_a_later_release_is_not_replaced(tmp_path, monkeypatch):
    prove(EASY, tmp_path)
    monkeypatch.setattr(Claim, "NEWEST", Claim.NEWEST - 1)
    with pytest.raises(InputError, match=r"this release reads up to version.*--force"):
        prove(EASY, tmp_path)


def test_a_model_that_is_no_plan_brings_in_the_ranks(tmp_path):
    assert prove(INTERLOCKED, tmp_path, kind="lrat", encoding="pruned").turns == 7
    assert verify(tmp_path).claim.encoding == "pruned-ranked"


def test_going_on_keeps_the_ranks(tmp_path, caplog):
    plan = solve(INTERLOCKED).plan
    prove(INTERLOCKED, tmp_path, kind="lrat", encoding="pruned-ranked", plan=plan, gap=1)
    assert bounds_of(tmp_path) == (6, 7)
    caplog.set_level(logging.INFO, "planner")
    assert prove(INTERLOCKED, tmp_path, kind="lrat", encoding="pruned").turns == 7
    assert not any("a model is no plan" in text for text in caplog.messages)


@pytest.mark.parametrize(
    "call", [solve, lambda level, plan: prove(level, plan.parent / "c", plan=plan)]
)
@pytest.mark.parametrize(("moves", "cause"), [("", "ends before"), ("9 UP", "turn 1")])
def test_a_plan_to_start_from_is_replayed(tmp_path, call, moves, cause):
    (plan := tmp_path / "mine.txt").write_text(moves)
    with pytest.raises(InputError, match=f"mine.txt: .*{cause}"):
        call(EASY, plan=plan)


def test_a_bundle_of_intervals(tmp_path):
    (levels := tmp_path / "levels").mkdir()
    (levels / "hard.json").write_text(format_level(HARD_DENSE))
    shutil.copy(EASY, levels)
    out = tmp_path / "out"
    result = prove_all(levels, out, gap="any")["hard.json"]
    easy, hard = csv_rows(out / "index.csv")
    assert (easy["status"], easy["lower_bound"], easy["upper_bound"]) == ("optimal", "8", "8")
    assert (hard["status"], hard["turns"]) == ("bounded", "")
    assert bounds_of(out / "certificates/hard.json") == (result.lower_bound, result.upper_bound)
    assert f"{hard['lower_bound']} to {hard['upper_bound']}" in (out / "README.html").read_text()
    checked = subprocess.check_output(
        [sys.executable, "-I", "-S", out / "check.py", out, "--gap=any"], text=True
    )
    assert checked == cli("verify", out, env={"PATH": ""}).stdout
    assert list(prove_all(levels, out, gap="any")) == ["hard.json"]
    again = json_lines(cli("prove", levels, "--out", out, "--gap", "any", "--json").stdout)
    assert {line["level"]: line["turns"] for line in again} == {EASY.name: 8, "hard.json": None}

    index = (out / "index.csv").read_text()
    listed = f",{result.lower_bound},{result.upper_bound}"
    for lower_change, upper_change, code in [(1, 0, 1), (0, -1, 1), (-1, 0, 3), (0, 1, 3)]:
        changed = f",{result.lower_bound + lower_change},{result.upper_bound + upper_change}"
        (out / "index.csv").write_text(index.replace(listed, changed))
        assert cli("verify", out).returncode == code
