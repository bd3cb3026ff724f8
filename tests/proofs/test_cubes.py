"""A hard horizon is refuted in cubes, whose fragments become one ordinary proof."""

import logging
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from itertools import product

import psutil
import pytest

from planner import Progress, Watcher, format_level, prove, prove_all, solve, verify
from planner.proofs.trusted.inventory import FRAGMENTS
from planner.proofs.writing import fragments, refutation, strategy
from planner.proofs.writing.cubes import Instance, open_cubes
from planner.proofs.writing.fragment_store import FragmentStore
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
from tests.support import (
    EASY,
    Listener,
    answer_of,
    cli,
    on_a_terminal,
    random_level,
    start,
    wait_for,
)

LAST = DENSE_TURNS - 1


def split_every_horizon(monkeypatch):
    monkeypatch.setattr(strategy, "FIRST_BUDGET", -1)
    monkeypatch.setattr(refutation, "FIRST_CONFLICTS", 0)


@pytest.fixture
def split(monkeypatch, caplog):
    """Every horizon is split, if there are cores for it."""
    split_every_horizon(monkeypatch)
    caplog.set_level(logging.INFO, "planner")


@pytest.fixture
def eager(tmp_path):
    """The same for a command, as its environment."""
    (folder := tmp_path / "site").mkdir()
    (folder / "sitecustomize.py").write_text(
        "from planner.proofs.writing import strategy\nstrategy.FIRST_BUDGET = 1"
    )
    return os.environ | {"PYTHONPATH": str(folder)}


def fragments_in(folder):
    return sorted(folder.glob(f"{FRAGMENTS}/*/[LURD]*"))


def one_short(folder, level=DENSE, **settings):
    """A certificate that lacks only the last horizon."""
    prove(level, folder, plan=solve(level).plan, gap=1, **settings)
    return folder


def stop_with_fragments(folder, level=DENSE, **settings):
    """As soon as there are two. Returns them."""
    add = FragmentStore.add

    def add_and_stop(*arguments):
        add(*arguments)
        if len(fragments_in(folder)) == 2:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(FragmentStore, "add", add_and_stop)
        prove(level, one_short(folder, level, **settings), jobs=4, **settings)
    return fragments_in(folder)


@pytest.mark.parametrize("depth", [1, 3])
def test_the_open_cubes_and_the_refuted_ones_cover_each_play_once(depth):
    refuted = ["LLLL", "LULUR", "U", "DDDDDD"]
    cubes = {*open_cubes(refuted, DENSE, depth), *refuted}
    assert min(map(len, cubes - set(refuted))) == depth
    for play in map("".join, product("LURD", repeat=6)):
        assert sum(play[:length] in cubes for length in range(7)) == 1


@pytest.mark.parametrize(("jobs", "cubes"), [(4, 4), (15, 4), (16, 16)])
def test_a_joined_proof_verifies(tmp_path, split, caplog, jobs, cubes):
    result = prove(DENSE, tmp_path, plan=with_detour(DENSE), jobs=jobs)
    assert (result.turns, result.counts["cubes"]) == (DENSE_TURNS, cubes)
    assert f"horizon {LAST}: 1 of {cubes} cubes refuted" in caplog.text
    assert f"horizon {LAST}: only the joining of {cubes} cubes remains" in caplog.text
    assert (bounds_of(tmp_path), verify(tmp_path).unvouched) == ((DENSE_TURNS, DENSE_TURNS), ())
    assert not (tmp_path / FRAGMENTS).exists()
    assert unused_in(tmp_path) == []
    assert len(set(map(tuple, clauses := clauses_in(tmp_path)))) == len(clauses)


def test_an_easy_horizon_is_not_split(tmp_path, caplog):
    caplog.set_level(logging.INFO, "planner")
    assert "cubes" not in prove(DENSE, tmp_path, jobs=4).counts
    assert f"(refuting): horizon {LAST} refuted: " in caplog.text


def test_a_cube_that_outlasts_its_budget_is_split_again(tmp_path, split, monkeypatch):
    sizes = tmp_path / "sizes"
    close = refutation.LratLogger.close

    def note_size_and_close(solver):
        with sizes.open("a") as file:
            print(solver._log.tell(), file=file)
        close(solver)

    one_short(folder := tmp_path / "c")
    monkeypatch.setattr(refutation.LratLogger, "close", note_size_and_close)
    monkeypatch.setattr(refutation, "FIRST_CONFLICTS", 20)
    monkeypatch.setattr(strategy, "BUDGET", budget := 300_000)
    assert prove(DENSE, folder, jobs=1).counts["cubes"] > 4
    assert budget < max(map(int, sizes.read_text().split())) < 2 * budget
    assert bounds_of(folder) == (DENSE_TURNS, DENSE_TURNS)


def test_with_fewer_cores_than_cubes_one_solver_has_the_whole_budget(tmp_path, split):
    result = prove(DENSE, one_short(tmp_path), jobs=3)
    assert ("cubes" in result.counts, result.turns) == (False, DENSE_TURNS)


@pytest.mark.parametrize("encoding", ["flow", "pruned"])
def test_cubes_that_reach_beyond_a_win_or_to_the_last_turn(tmp_path, split, encoding):
    levels = [random_level(seed) for seed in range(70)]
    plans = {level: answer_of("bfs:max_positions=400", level).plan for level in levels}
    plans = {level: plan for level, plan in plans.items() if plan}
    cubes = 0
    for number, (level, plan) in enumerate(plans.items()):
        result = prove(level, tmp_path / str(number), kind="lrat", encoding=encoding, jobs=16)
        assert bounds_of(tmp_path / str(number)) == (len(plan), len(plan))
        cubes += result.counts.get("cubes", 0)
    assert len(plans) > 10 and cubes > 40


def test_a_cube_with_a_model_gives_a_plan(tmp_path, split, monkeypatch):
    monkeypatch.setattr(strategy.Strategy, "seconds_for_solving", lambda *_: 0)
    result = prove(DENSE, tmp_path, plan=with_detour(DENSE), jobs=4)
    assert (result.upper_bound_from, bounds_of(tmp_path)) == ("unrolled", (DENSE_TURNS,) * 2)
    assert not (tmp_path / FRAGMENTS).exists()


@pytest.mark.parametrize(
    "checker", [None, ("cake_lpr", "s VERIFIED UNSAT"), ("lrat-check", "c VERIFIED")]
)
@pytest.mark.parametrize("encoding", ["flow", "pruned"])
def test_a_resume_goes_straight_on_from_the_fragments(tmp_path, split, caplog, checker, encoding):
    if checker and not shutil.which(checker[0]):
        pytest.skip(f"needs {checker[0]}, which no package registry has")
    settings = {"kind": "lrat", "encoding": encoding}
    stop_with_fragments(tmp_path, **settings)
    assert verify(tmp_path).unvouched == ()
    caplog.clear()
    assert prove(DENSE, tmp_path, jobs=1, **settings).counts["cubes"] == 2
    assert "2 of 4 cubes refuted" in caplog.text and "solving" not in caplog.text
    assert bounds_of(tmp_path) == (DENSE_TURNS, DENSE_TURNS)
    if checker:
        command = [checker[0], "formula.cnf", "proof.lrat"]
        assert checker[1] in subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()


def test_each_cube_adds_the_loop_clauses_that_it_needs(tmp_path, split):
    result = prove(INTERLOCKED, tmp_path, kind="lrat", encoding="flow", jobs=4)
    assert (result.counts["cubes"], bounds_of(tmp_path)) == (4, (7, 7))
    assert verify(tmp_path).claim.groups


def test_the_fragments_in_a_copy_are_checked_and_kept(tmp_path, split):
    stop_with_fragments(tmp_path / "c")
    copy = shutil.copytree(tmp_path / "c", tmp_path / "copy")
    result = prove(DENSE, copy, jobs=1, watcher=Listener(remarks := []))
    assert (result.counts["cubes"], remarks) == (2, [])
    assert bounds_of(copy) == (DENSE_TURNS, DENSE_TURNS)


def with_the_empty_clause_given(_, path):
    header = b'{"format": "virus-planner-fragment", "version": 1, "groups": [], "core": %s}\n'
    return header % b'[["start", 0, []]]' + b"2 0 1 0\n"


@pytest.fixture(scope="module")
def half_done(tmp_path_factory):
    """A certificate with two of its four fragments, for tests to copy."""
    folder = tmp_path_factory.mktemp("half-done")
    with pytest.MonkeyPatch.context() as patch:
        split_every_horizon(patch)
        stop_with_fragments(folder)
    return folder


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data, _: data[: len(data) // 2],
        lambda data, _: data[: data.rindex(b"\n", 0, -2000) + 1],
        lambda data, _: data[:-3000] + data[-3000:].replace(b"7", b"8"),
        lambda data, _: data.replace(b'"push"', b'"flow"'),
        lambda data, _: b"\xff" + data,
        lambda data, _: b"",
        lambda data, _: data.replace(b"\n", b" \n"),
        lambda data, _: data + data.splitlines()[-1].split()[0] + b" d 1 0\n",
        lambda _, other: other.read_bytes(),
        with_the_empty_clause_given,
    ],
)
def test_a_fragment_that_has_changed_spoils_no_proof(tmp_path, split, half_done, spoil):
    shutil.copytree(half_done, tmp_path, dirs_exist_ok=True)
    path, other = fragments_in(tmp_path)
    path.write_bytes(spoil(path.read_bytes(), other))
    result = prove(DENSE, tmp_path, jobs=1, watcher=Listener(remarks := []))
    assert (result.counts["cubes"], len(remarks)) == (3, 1)
    assert remarks[0].startswith(str(path)) and remarks[0].endswith("that cube begins again")
    assert bounds_of(tmp_path) == (DENSE_TURNS, DENSE_TURNS)


def test_no_fragment_leaves_its_task_unchecked(monkeypatch):
    write_lrat = refutation.SolverLog.write_lrat

    def unweakened(log, file, ids, last_id, weakened_by):
        write_lrat(log, file, ids, last_id)

    monkeypatch.setattr(refutation.SolverLog, "write_lrat", unweakened)
    with pytest.raises(fragments.Damaged, match="fails its check"):
        fragments.refute(Instance(DENSE, LAST, "flow"), "L", 1e9, Progress())


def test_a_cube_whose_process_dies_begins_again(tmp_path, split, monkeypatch):
    one_short(folder := tmp_path / "c")
    trimmed = refutation.Refutation.trimmed

    def die_once(self):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            psutil.Process().kill()
        return trimmed(self)

    monkeypatch.setattr(refutation.Refutation, "trimmed", die_once)
    prove(DENSE, folder, jobs=4, watcher=Listener(remarks := []))
    assert re.search(r"\(cube [LURD]\): the process died.*begins again", remarks[0])
    assert bounds_of(folder) == (DENSE_TURNS, DENSE_TURNS)


def test_the_last_level_of_a_folder_gets_the_cores_that_are_left(tmp_path, split):
    (levels := tmp_path / "levels").mkdir()
    shutil.copy(EASY, levels)
    (levels / "dense.json").write_text(format_level(DENSE))
    assert prove_all(levels, tmp_path / "out", jobs=4)["dense.json"].counts["cubes"] == 4
    assert verify(tmp_path / "out")


def test_the_watcher_is_shown_the_cubes(tmp_path, split):
    class Noting(Watcher):
        def running(self, name, seconds, progress):
            shown.add((progress.lower_bound, progress.activity))

    shown = set()
    prove(DENSE, one_short(tmp_path), jobs=4, watcher=Noting())
    assert (LAST, f"horizon {LAST}: 0 of 4 cubes refuted") in shown
    assert (LAST, f"horizon {LAST}: only the joining of 4 cubes remains") in shown


@pytest.mark.parametrize("source", ["levels", "levels/wide.json"])
def test_the_terminal_shows_what_a_level_is_at(tmp_path, source):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "wide.json").write_text(format_level(HARD_DENSE))
    _, shown = on_a_terminal("prove", tmp_path / source, "--out", tmp_path / "c", "--timeout=1")
    assert re.search(rb"wide\.json: [^\r]*(solving|horizon \d+)\x1b", shown)


def test_finished_cubes_survive_a_kill_and_no_log_does(tmp_path, eager):
    (level := tmp_path / "level.json").write_text(format_level(HARD_DENSE))
    (scratch := tmp_path / "tmp").mkdir()
    env = eager | {"TMPDIR": str(scratch)}
    command = ["prove", level, "--out", out := tmp_path / "c", "-v", "--jobs=4"]
    with start(*command, env=env) as process:
        wait_for(lambda: fragments_in(out) and list(scratch.glob("*/*.log")))
        process.kill()
    assert cli("verify", out, "--gap=any").returncode == 0
    done = len(fragments_in(out))
    with start(*command, env=env) as process:
        goes_on = f"({done} of \\d+|joining of {done}) cubes"
        assert any(re.search(goes_on, line) for line in process.stderr)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert not [*scratch.rglob("*.log"), *out.rglob("*.log")]


def test_cubes_on_a_cluster_that_loses_a_worker(tmp_path, split):
    class Saboteur(Watcher):
        def running(self, *_):
            if fragments_in(folder):
                doomed.kill()

    one_short(folder := tmp_path / "c")
    with running_cluster(tmp_path) as cluster:
        doomed = cluster.add_worker()
        result = prove(DENSE, folder, scheduler=cluster.address, watcher=Saboteur())
        assert doomed.poll()
    assert (result.counts["cubes"], bounds_of(folder)) == (16, (DENSE_TURNS, DENSE_TURNS))


def with_a_full_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the size of a worker's files")
def test_a_worker_with_a_full_disk_is_named_and_done_without(tmp_path, split):
    def workers():
        import distributed

        with distributed.Client(cluster.address, set_as_default=False) as client:
            return client.nthreads()

    remarks = []
    one_short(folder := tmp_path / "c")
    with running_cluster(tmp_path) as cluster:
        (sound,) = wait_for(workers)
        cluster.add_worker(preexec_fn=with_a_full_disk, stderr=subprocess.DEVNULL)
        (full,) = wait_for(lambda: workers().keys() - {sound})
        copy = shutil.copytree(folder, tmp_path / "copy")
        assert prove(DENSE, folder, scheduler=cluster.address, watcher=Listener(remarks)).plan
        assert remarks == [f"the worker {full}: File too large; its tasks go to the others"]
        cluster.first_worker.kill()
        wait_for(lambda: sound not in workers())
        with pytest.raises(OSError, match=f"the worker {full}"):
            prove(DENSE, copy, scheduler=cluster.address)
    assert bounds_of(copy) == (LAST, DENSE_TURNS)


def test_a_silent_scheduler_does_not_defeat_the_time_limit(tmp_path, split):
    class Silencing(Watcher):
        def running(self, *_):
            cluster.scheduler.send_signal(signal.SIGSTOP)

    one_short(folder := tmp_path / "c")
    with running_cluster(tmp_path) as cluster:
        result = prove(DENSE, folder, scheduler=cluster.address, watcher=Silencing(), timeout=5)
    assert (result.stopped, result.seconds < 30) == ("timeout", True)
    assert bounds_of(folder) == (result.lower_bound, result.upper_bound) == (LAST, DENSE_TURNS)


def test_a_lost_scheduler_leaves_the_interval_printed(tmp_path, eager):
    (level := tmp_path / "level.json").write_text(format_level(HARD_DENSE))
    with (
        running_cluster(tmp_path) as cluster,
        start("prove", level, *cluster.flags, "-v", cwd=tmp_path, env=eager) as process,
    ):
        assert any("cubes refuted" in line for line in process.stderr)
        cluster.scheduler.kill()
        words, remarks = process.communicate(timeout=100)
    lower, upper = bounds_of(tmp_path / "out")
    assert (process.returncode, f"{lower} to {upper} turns" in words) == (2, True)
    assert "the connection to the scheduler is lost" in remarks
