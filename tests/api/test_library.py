"""The API, called from other people's programs and with other people's methods."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest

import planner
from planner import Direction, InputError, Move, Status, load_level
from planner.methods.plugins import sources_of
from tests.support import (
    EASY,
    EASY_TURNS,
    HARD,
    LEVELS,
    UNSOLVABLE,
    cli,
    is_gone,
    method_file,
    wait_for,
)

GIVEN = pytest.mark.parametrize("level", [EASY, str(EASY), load_level(EASY)], ids=type)


@GIVEN
def test_every_call_takes_a_level_or_a_path(tmp_path, level):
    plan = planner.solve(level).plan
    assert planner.prove(level, tmp_path / "c").turns == len(plan) == EASY_TURNS
    assert planner.verify(tmp_path / "c").verified
    assert planner.hint(level, plan[:3]).turns_left == EASY_TURNS - 3
    assert (planner.check(level, plan).won, planner.check(level, plan).optimum) == (True, 8)
    assert planner.graph(level)["turns"] == EASY_TURNS
    assert [run["turns"] for run in planner.compare([level], "search", tmp_path / "s")] == [8]


def test_compare_takes_one_folder(tmp_path):
    assert len(planner.compare(str(LEVELS), ["search"], tmp_path)) == len([*LEVELS.iterdir()])


def test_what_is_not_a_yes(tmp_path):
    assert planner.prove(UNSOLVABLE, tmp_path).status is Status.UNSOLVABLE
    (tmp_path / "layers.txt").write_text("")
    verdict = planner.verify(tmp_path)
    assert (verdict.verified, bool(verdict)) == (False, False)
    assert "the start" in verdict.reason
    assert "dead cell" in str(
        planner.check(EASY, [Move(0, Direction.LEFT), Move(0, Direction.UP)]).fault
    )
    with pytest.raises(planner.LimitReached):
        planner.graph(HARD, max_positions=9)
    for call in (lambda: planner.verify(tmp_path / "none"), lambda: planner.solve(7)):
        with pytest.raises(InputError):
            call()


def test_generate_needs_no_folder():
    (made,) = planner.generate(count=1, molecules=3, turns=(6, 7))
    assert planner.solve(made.level).turns == made.turns in (6, 7)


def test_a_level_draws_itself():
    assert ElementTree.fromstring(load_level(EASY)._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize(
    "habit",
    [
        "heap = b'x' * (400 << 20)",
        "resource.setrlimit(resource.RLIMIT_NOFILE, (2000, 2000))\n"
        "files = [open(os.devnull) for _ in range(1100)]",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "os.close(0); os.close(1)",
    ],
)
def test_the_callers_habits_do_not_matter(tmp_path, habit):
    slow = method_file(tmp_path, "time.sleep(0.3)\nreturn Answer.optimal(solve(level).plan)")
    script = (
        f"import os, planner, resource, signal, sys\n{habit}\n"
        f"result = planner.solve({str(EASY)!r}, {str(slow)!r}, memory_mib=300)\n"
        f"late = planner.solve({str(EASY)!r}, {str(slow)!r}, timeout=0.1)\n"
        "print(result.turns, result.peak_memory_mib < 100, late.stopped, file=sys.stderr)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stderr == "8 True timeout\n"


def test_solves_from_threads_leave_no_orphan(tmp_path):
    busy = method_file(tmp_path, "9 ** 9 ** 9")
    script = (
        "import planner, threading\n"
        "for _ in range(8):\n"
        f"    threading.Thread(target=planner.solve, args=[{str(EASY)!r}, {str(busy)!r}]).start()"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        parent = psutil.Process(process.pid)
        wait_for(lambda: len(parent.children()) == 8)
        children = parent.children()
        process.kill()
    assert wait_for(lambda: all(is_gone(child.pid) for child in children), 20)


def test_numpy_numbers_and_a_decorator(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import functools, numpy, planner\n"
        "def timed(function):\n"
        "    return functools.wraps(function)(lambda *a, **k: function(*a, **k))\n"
        "@timed\n"
        "def run(level, progress, *, upto=1):\n"
        "    progress.rule_out(numpy.int64(upto))\n"
        "    progress.count(nodes=numpy.int32(5), share=numpy.float32(0.5))\n"
        "    plan = planner.solve(level).plan if upto > 4 else ()\n"
        "    moves = [planner.Move(numpy.int8(m), d) for m, d in plan]\n"
        "    return planner.Answer.optimal(moves) if plan else planner.Answer('unknown')\n"
    )
    for upto, bound in ((3, 4), (5, 8)):
        result = json.loads(
            cli("solve", EASY, "--json", f"--method={tmp_path}/mine.py:upto={upto}").stdout
        )
        assert (result["lower_bound"], result["counts"]) == (bound, {"nodes": 5, "share": 0.5})


def test_the_neighbours_of_a_file(tmp_path):
    files = {
        "mine.py": "import json, planner, package\ndef run():\n    from loose.helper import x",
        "loose/helper.py": "not Python at all",
        "package/__init__.py": "from . import part",
        "package/part.py": "",
        "unused.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert set(sources_of(str(tmp_path / "mine.py"))) == set(files) - {"unused.py"}


def test_each_method_file_has_its_own_neighbours(tmp_path):
    methods = []
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"BOUND = {len(methods) + 1}")
        body = "import helper\nprogress.rule_out(helper.BOUND)\nreturn Answer(Status.UNKNOWN)"
        methods.append(method_file(tmp_path / name, body))
        methods[-1].write_text("import helper\n" + methods[-1].read_text())

    def bounds():
        runs = planner.compare(EASY, map(str, methods), tmp_path / "out")
        return [run["lower_bound"] for run in runs]

    assert bounds() == [2, 3]
    (tmp_path / "a" / "helper.py").write_text("BOUND = 6")
    assert bounds() == [7, 3]
