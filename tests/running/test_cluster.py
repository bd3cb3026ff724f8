import asyncio
import gc
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

import planner
from planner.running import connection
from planner.running.executor import Executor
from planner.running.tasks import Limits, Task
from planner.wording.stops import Stop
from tests.studies.test_compare import SLOW_BUT_RIGHT, copies, pairs, stored
from tests.support import EASY, ROOT, cli, csv_rows, is_gone, method_file, need, start, wait_for


@contextmanager
def running_cluster(home):
    """Relative names mean nothing where its workers stand, so users' files have to travel."""
    need(find_spec("distributed"), "the cluster extra")
    processes = []

    def dask(*arguments, **settings):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)}
        command = [sys.executable, "-m", "dask", *arguments, *local]
        processes.append(subprocess.Popen(command, cwd=home, env=env, **settings))
        return processes[-1]

    def add_worker(**settings):
        return dask("worker", address, "--nthreads", "1", "--no-nanny", **settings)

    try:
        card = home / "scheduler.json"
        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        flags = ["--scheduler", address, "--out", "out"]
        yield SimpleNamespace(
            address=address,
            flags=flags,
            scheduler=scheduler,
            add_worker=add_worker,
            first_worker=add_worker(),
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("elsewhere")) as started:
        yield started


def test_a_study_survives_the_death_of_a_worker(tmp_path, cluster):
    doomed, out = cluster.add_worker(), tmp_path / "out"
    copies(tmp_path)
    (tmp_path / "helper.py").write_text("import time")
    slow = method_file(tmp_path, "from helper import time\n" + SLOW_BUT_RIGHT)
    methods = ["--method", slow.name, "--method", "sat"]
    with start("compare", "levels", *methods, *cluster.flags, cwd=tmp_path) as study:
        wait_for(lambda: stored(out) >= 5 or study.poll() is not None)
        assert stored(out) < 16
        doomed.kill()
        _, remarks = study.communicate(timeout=120)
    assert study.returncode == 0, remarks
    assert len(set(pairs(out))) == stored(out) == 16
    assert {row["turns"] for row in csv_rows(out / "results.csv")} == {"8"}


@pytest.mark.parametrize(("once", "stopped"), [(True, ""), (False, "crash")])
def test_a_killed_supervisor_is_replaced(tmp_path, cluster, once, stopped):
    mark = tmp_path / "killed"
    body = (
        f"if not ({once} and os.path.exists({str(mark)!r})):\n"
        f"    open({str(mark)!r}, 'w').close(); os.kill(os.getppid(), 9); time.sleep(99)\n"
    )
    method = method_file(tmp_path, body + SLOW_BUT_RIGHT).name
    run = cli("compare", EASY, "--method", method, "--method=sat", *cluster.flags, cwd=tmp_path)
    assert run.returncode == 0
    assert [row["stopped"] for row in csv_rows(tmp_path / "out/results.csv")] == [stopped, ""]
    assert ("supervisor" in run.stderr) != once


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_study_frees_the_workers(tmp_path, cluster, stop):
    mark = tmp_path / "pid"
    body = f"open({str(mark)!r}, 'w').write(str(os.getpid()))\ntime.sleep(99)"
    method = method_file(tmp_path, body).name
    with start("compare", EASY, "--method", method, *cluster.flags, cwd=tmp_path) as study:
        pid = int(wait_for(lambda: mark.exists() and mark.read_text()))
        study.send_signal(stop)
    assert wait_for(lambda: is_gone(pid), 20)


def test_stopping_one_task_frees_its_worker(tmp_path, cluster):
    def nap(_):
        mark.write_text(str(os.getpid()))
        time.sleep(99)

    mark = tmp_path / "pid"

    def until_it_naps(_):
        wait_for(lambda: mark.exists() and mark.read_text())

    tasks = [Task("nap", nap), Task("waiting", until_it_naps, travels=False)]
    outcomes = Executor(Limits(), scheduler=cluster.address).run(tasks, cancelled := set())
    assert next(outcomes)[0] == 1
    cancelled.add(0)
    assert next(outcomes)[1].stopped is Stop.GAVE_UP
    assert wait_for(lambda: is_gone(int(mark.read_text())), 20)
    assert list(outcomes) == []


def test_an_encoding_travels(tmp_path, cluster):
    shutil.copy(ROOT / "examples" / "my_encoding.py", tmp_path)
    method = "--method=sat-probing:encoding=my_encoding.py"
    assert cli("compare", EASY, method, *cluster.flags, cwd=tmp_path).returncode == 0
    assert [row["turns"] for row in csv_rows(tmp_path / "out/results.csv")] == ["8"]


def test_what_loading_reads_travels_and_the_study_resumes(tmp_path, cluster):
    (tmp_path / "n.txt").write_text("7")
    (tmp_path / "late.py").write_text("M = 3")
    method = method_file(
        tmp_path, "import late\nprogress.note(n=N * late.M)\nreturn Answer('unknown')"
    )
    method.write_text(f"N = int(open('n.txt').read())\n{method.read_text()}")
    for _ in range(2):
        run = cli("compare", EASY, "--method", method.name, *cluster.flags, cwd=tmp_path)
    assert "1 of 1 runs are in" in run.stderr
    assert [row["n"] for row in csv_rows(tmp_path / "out/results.csv")] == ["21"]
    assert len(list(tmp_path.glob("out/sources/*/*"))) == 3


def test_a_census(tmp_path, cluster):
    need(find_spec("numba"), "the census extra")
    assert "673,350" in cli("census", "--enzymes", 1, *cluster.flags, cwd=tmp_path).stdout


@pytest.fixture
def under_way(tmp_path, tmp_path_factory):
    """A study that has stored its first run, and the cluster that it has to itself."""
    copies(tmp_path)
    command = ["compare", "levels", "--method", method_file(tmp_path, SLOW_BUT_RIGHT).name]
    with (
        running_cluster(tmp_path_factory.mktemp("doomed")) as doomed,
        start(*command, *doomed.flags, cwd=tmp_path) as study,
    ):
        wait_for(lambda: stored(tmp_path / "out"))
        yield study, doomed


def test_a_lost_scheduler_gets_one_message(under_way):
    study, doomed = under_way
    doomed.scheduler.kill()
    _, remarks = study.communicate(timeout=120)
    assert (study.returncode, "Traceback" in remarks) == (2, False), remarks
    assert remarks.endswith("the connection to the scheduler is lost; finished runs are kept\n")


def test_a_tls_address_without_keys(tmp_path, cluster):
    address = cluster.address.replace("tcp://", "tls://")
    run = cli("compare", EASY, "--method=sat", "--scheduler", address, "--out", tmp_path)
    assert (run.returncode, "needs TLS keys" in run.stderr) == (2, True)


def test_waiting_leaves_no_tasks_behind(tmp_path, cluster):
    class Counting(planner.Watcher):
        def advanced(self, done, total):
            tasks = [each for each in gc.get_objects() if type(each) is asyncio.Task]
            pending.append(sum(not task.done() for task in tasks))

    pending = []
    nap = method_file(tmp_path, "time.sleep(3)\nreturn Answer(Status.UNKNOWN)")
    settings = {"repeat": 3, "scheduler": cluster.address, "watcher": Counting()}
    planner.compare(EASY, str(nap), tmp_path / "out", **settings)
    _, after_the_first, *later = pending
    assert max(later) <= after_the_first + 1


def test_a_cluster_without_workers_gets_a_remark_and_is_waited_for(tmp_path, under_way):
    study, emptied = under_way
    emptied.first_worker.kill()
    assert any("has no workers left; waiting for one" in line for line in study.stderr)
    emptied.add_worker()
    study.communicate(timeout=120)
    assert (study.returncode, stored(tmp_path / "out")) == (0, 8)


def test_a_silent_scheduler_counts_as_lost(tmp_path, tmp_path_factory, monkeypatch):
    class Silencing(planner.Watcher):
        def advanced(self, done, total):
            if done:
                silent.scheduler.send_signal(signal.SIGSTOP)

    monkeypatch.setattr(connection, "SILENT_SECONDS", 2)
    copies(tmp_path)
    method = str(method_file(tmp_path, SLOW_BUT_RIGHT))
    with running_cluster(tmp_path_factory.mktemp("silent")) as silent:
        settings = {"scheduler": silent.address, "watcher": Silencing()}
        with pytest.raises(planner.InputError, match="has not answered for 2 s"):
            planner.compare(tmp_path / "levels", method, tmp_path / "out", **settings)
        assert stored(tmp_path / "out")
        again = cli("compare", "levels", "--method", method, *silent.flags, cwd=tmp_path)
    assert (again.returncode, "Traceback" in again.stderr) == (2, False)
    assert again.stderr.endswith("no Dask scheduler answers here\n")
