"""A hard horizon is refuted in cubes, whose logs become one ordinary proof."""

import logging
import shutil
import signal
import subprocess
from itertools import product

import psutil
import pytest

from planner import Progress, Watcher, format_level, prove, solve, verify
from planner.proofs.trusted.inventory import CUBES
from planner.proofs.writing import certifying, conquering, splitting
from planner.proofs.writing.conquering import Orders
from planner.proofs.writing.cubes import WHOLE, CubeTree, Horizon
from planner.proofs.writing.pieces import Shelves
from planner.puzzle.geometry import steps_to_exit
from tests.encodings.plans import INTERLOCKED
from tests.proofs.certificates import (
    DENSE,
    DENSE_TURNS,
    HARD_DENSE,
    bounds_of,
    clauses_in,
    unused_in,
    with_detour,
)
from tests.running.test_cluster import running_cluster
from tests.support import answer_of, cli, random_level, start, wait_for

LAST = Horizon(DENSE, DENSE_TURNS - 1, "flow")


@pytest.fixture
def always_split(monkeypatch, caplog):
    monkeypatch.setattr(certifying, "FIRST_SCOUT_SECONDS", 0)
    monkeypatch.setattr(conquering, "WHOLE_CONFLICTS", 0)
    monkeypatch.setattr(conquering, "CUBE_CONFLICTS", 3)
    monkeypatch.setattr(conquering, "ENTRY_SECONDS", 0.01)
    monkeypatch.setattr(splitting, "ALONE_SECONDS", 0)
    caplog.set_level(logging.INFO, "planner")


def one_short(folder):
    """A certificate that lacks only the last horizon, and the shelf of that."""
    prove(DENSE, folder, plan=solve(DENSE).plan, gap=1)
    shelf = Shelves(folder, DENSE).of(LAST)
    shelf.reopen()
    return shelf


def refute_some(shelf, opening):
    cubes = [cube for cube in shelf.tree.parts_of(WHOLE) if cube.startswith(opening)]
    conquering.run(Orders(LAST, cubes, 0, None), shelf.folder, Progress())
    shelf.catch_up()


def test_the_open_cubes_and_the_refuted_ones_cover_each_play_once():
    tree = CubeTree(6)
    tree.add(["LLLL", "LULUR", "DDDDDD"])
    cubes = {*tree.open_within(WHOLE), *tree.refuted}
    for play in map("".join, product("LURD", repeat=6)):
        assert sum(play[:length] in cubes for length in range(7)) == 1


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_joined_proof_verifies(tmp_path, always_split, caplog, jobs):
    assert prove(DENSE, tmp_path, plan=with_detour(DENSE), jobs=jobs).turns == DENSE_TURNS
    assert any(f"horizon {LAST.turns} refuted in " in text for text in caplog.messages)
    assert (bounds_of(tmp_path), verify(tmp_path).unvouched) == ((DENSE_TURNS, DENSE_TURNS), ())
    assert not (tmp_path / CUBES).exists()
    assert set(unused_in(tmp_path)).isdisjoint(range(1, len(clauses_in(tmp_path)) + 1))


def test_an_easy_horizon_is_not_split(tmp_path, caplog):
    caplog.set_level(logging.INFO, "planner")
    prove(DENSE, tmp_path, jobs=1)
    assert any(f"horizon {LAST.turns} refuted: " in text for text in caplog.messages)
    assert not any("refuted in" in text for text in caplog.messages)


@pytest.mark.parametrize("encoding", ["flow", "pruned"])
def test_cubes_that_reach_beyond_a_win_or_to_the_last_turn(tmp_path, always_split, encoding):
    levels = [random_level(seed) for seed in range(70)]
    plans = {level: answer_of("bfs:max_positions=400", level).plan for level in levels}
    plans = {level: plan for level, plan in plans.items() if plan}
    for number, (level, plan) in enumerate(plans.items()):
        prove(level, tmp_path / str(number), kind="lrat", encoding=encoding, jobs=1)
        assert bounds_of(tmp_path / str(number)) == (len(plan), len(plan))
    assert len(plans) > 10


@pytest.mark.parametrize(
    "checker", [None, ("cake_lpr", "s VERIFIED UNSAT"), ("lrat-check", "c VERIFIED")]
)
def test_the_pieces_of_earlier_runs_are_joined(tmp_path, always_split, caplog, checker):
    if checker and not shutil.which(checker[0]):
        pytest.skip(f"needs {checker[0]}, which no package registry has")
    shelf = one_short(tmp_path)
    for opening in ("LL", "U", "R"):
        refute_some(shelf, opening)
    assert verify(tmp_path).unvouched == ()
    prove(DENSE, tmp_path)
    assert any(f"goes on, with {len(shelf.tree.refuted)} cubes" in text for text in caplog.messages)
    assert bounds_of(tmp_path) == (DENSE_TURNS, DENSE_TURNS)
    if checker:
        command = [checker[0], "formula.cnf", "proof.lrat"]
        assert checker[1] in subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()


def test_cubes_with_loop_clauses_are_taken_up_again(tmp_path, always_split, caplog):
    settings = {"kind": "lrat", "encoding": "flow", "jobs": 1}
    prove(INTERLOCKED, tmp_path / "whole", **settings)
    assert "needs more loop clauses" in caplog.text
    horizon = Horizon(INTERLOCKED, 6, "flow", verify(tmp_path / "whole").claim.groups)
    prove(INTERLOCKED, folder := tmp_path / "part", plan=solve(INTERLOCKED).plan, gap=1, **settings)
    shelf = Shelves(folder, INTERLOCKED).of(horizon)
    shelf.reopen()
    conquering.run(Orders(horizon, ["LLLL", "UUUU"], 0, None), shelf.folder, Progress())
    caplog.clear()
    assert prove(INTERLOCKED, folder, **settings).turns == 7
    assert "horizon 6 goes on" in caplog.text and "loop clauses" not in caplog.text
    assert bounds_of(folder) == (7, 7) and not (folder / CUBES).exists()


def test_cubes_in_a_pruned_formula_are_not_given_up(tmp_path, always_split, caplog):
    prove(DENSE, tmp_path, plan=solve(DENSE).plan, gap=1)
    shelf = Shelves(tmp_path, DENSE).of(LAST._replace(encoding="pruned"))
    shelf.reopen()
    conquering.run(Orders(shelf.horizon, ["UUUU"], 0, None), shelf.folder, Progress())
    assert prove(DENSE, tmp_path).turns == DENSE_TURNS
    assert "goes on, with" in caplog.text and verify(tmp_path).claim.encoding == "pruned"


def test_a_run_passes_over_what_another_has_refuted(tmp_path, always_split):
    shelf = one_short(tmp_path)
    refute_some(shelf, "L")
    refute_some(shelf, "")
    first, second = (set(piece.selectors) for piece in shelf.pieces.values())
    assert first and second and not any(cube.startswith("L") for cube in second)


@pytest.mark.parametrize(
    ("suffix", "spoil"),
    [
        (".log", lambda data: data[: len(data) // 2]),
        (".log", lambda data: data.replace(b"7", b"8")),
        (".jsonl", lambda data: data[:-9]),
        (".jsonl", lambda data: data.replace(b'"L', b'"R')),
        (".jsonl", lambda data: b"\xff\n" + data),
    ],
)
def test_a_damaged_piece_spoils_no_proof(tmp_path, always_split, suffix, spoil):
    refute_some(shelf := one_short(tmp_path), "L")
    (path,) = shelf.folder.glob("*" + suffix)
    path.write_bytes(spoil(path.read_bytes()))
    prove(DENSE, tmp_path)
    assert bounds_of(tmp_path) == (DENSE_TURNS, DENSE_TURNS)


def test_a_run_that_dies_is_replaced(tmp_path, always_split, monkeypatch):
    one_short(tmp_path)
    write_entry = conquering.LogPiece.write_entry

    def write_and_die_once(*arguments):
        write_entry(*arguments)
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            psutil.Process().kill()

    monkeypatch.setattr(conquering.LogPiece, "write_entry", write_and_die_once)
    prove(DENSE, tmp_path, jobs=1)
    assert (tmp_path / "died").exists()
    assert bounds_of(tmp_path) == (DENSE_TURNS, DENSE_TURNS)


def test_finished_cubes_survive_a_kill(tmp_path):
    """Cubes are rightly given up for new loop clauses, or if a second scout gets further.
    So this encoding has ranks, and the level has had its scout."""
    (level := tmp_path / "level.json").write_text(format_level(HARD_DENSE))
    command = ["prove", level, "--out", out := tmp_path / "c", "-v"]
    command += ["--kind=lrat", "--encoding=pruned-ranked"]
    assert cli(*command, "--gap=4").returncode == 0
    assert bounds_of(out)[0] > steps_to_exit(HARD_DENSE)

    def refuted_cubes():
        lines = [line for path in out.glob(f"{CUBES}/*/*.jsonl") for line in path.open("rb")]
        return [line for line in lines if line.endswith(b"\n") and b'{"":' not in line]

    with start(*command) as process:
        wait_for(refuted_cubes)
        process.kill()
    assert cli("verify", out, "--gap=any").returncode == 0
    with start(*command) as process:
        assert any(" goes on, with " in line for line in process.stderr)
        process.kill()


def test_cubes_on_a_cluster_that_loses_a_worker(tmp_path, always_split, monkeypatch):
    monkeypatch.setattr(splitting, "SECONDS_BEFORE_CLUSTER", 0)
    monkeypatch.setattr(splitting, "CLUSTER_SECONDS", 0.3)
    shelf = one_short(folder := tmp_path / "c")
    most_pieces = []
    with running_cluster(tmp_path) as cluster:
        doomed = cluster.add_worker()

        class Saboteur(Watcher):
            def running(self, *_):
                most_pieces.append(len(list(shelf.folder.glob("*.jsonl"))))
                if most_pieces[-1] > 1:
                    doomed.kill()

        prove(DENSE, folder, scheduler=cluster.address, jobs=3, watcher=Saboteur())
    assert max(most_pieces) > 2
    assert bounds_of(folder) == (DENSE_TURNS, DENSE_TURNS)


def test_a_silent_scheduler_does_not_defeat_the_time_limit(tmp_path, always_split, monkeypatch):
    class Silencing(Watcher):
        def running(self, *_):
            cluster.scheduler.send_signal(signal.SIGSTOP)

    monkeypatch.setattr(splitting, "SECONDS_BEFORE_CLUSTER", 0)
    with running_cluster(tmp_path) as cluster:
        settings = {"scheduler": cluster.address, "watcher": Silencing(), "timeout": 5}
        result = prove(HARD_DENSE, folder := tmp_path / "c", **settings)
    assert result.stopped == "timeout"
    assert bounds_of(folder) == (result.lower_bound, result.upper_bound)
