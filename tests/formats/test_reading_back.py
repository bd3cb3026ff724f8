"""What we print, and what outside solvers print for our exports, loads again."""

import bz2
import gzip
import lzma
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import planner
from planner import InputError, load_level
from planner.formats.formulas.answers import parse_answer
from planner.formats.plans import MOST_MOVES, load_plan, parse_plan
from planner.puzzle.rules import require_win
from tests.support import (
    COMMAND,
    EASY,
    EASY_TURNS,
    MEDIUM,
    ROOT,
    cli,
    json_lines,
    need,
    on_a_terminal,
)

DENSE = ROOT / "examples" / "dense-20x20.json"
FIRST_PLAN = ["solve", DENSE, "--gap", "any"]


@pytest.fixture(scope="module")
def first_plan():
    return planner.solve(DENSE, gap="any").best_plan


def test_a_best_plan_in_json(first_plan):
    printed = cli(*FIRST_PLAN, "--json").stdout
    assert json_lines(printed)[0]["plan"] is None
    assert parse_plan(printed) == first_plan
    checked = cli("check", DENSE, "-", "--timeout", 1, stdin=printed)
    assert checked.stdout.startswith(f"won in {len(first_plan)} turns")
    assert cli("hint", DENSE, "--after", "-", stdin=printed).returncode == 0


def test_a_best_plan_with_its_remarks(first_plan):
    both_streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    saved = subprocess.run([*COMMAND, *FIRST_PLAN], **both_streams).stdout
    _, screen = on_a_terminal(*FIRST_PLAN)
    copied = screen.decode().rpartition("\x1b[K")[2]  # what stays after the progress line
    for text in (saved, copied):
        assert "not proved shortest" in text
        assert parse_plan(text) == first_plan


@pytest.mark.parametrize(
    ("output", "true"),
    [
        ("v 1 -2 3 0\no 2\nv -1 2 -3 0\no 1\ns OPTIMUM FOUND", {2}),
        ("v 1 -2\nv 3\no 2\nv -1 2\nv -3\no 1\ns OPTIMUM FOUND", {2}),
        ("v 1 -2 3 0\no 2\ns UNKNOWN", {1, 3}),
        ("v 1 -2 3 0\no 2\nv -1 2", {1, 3}),
        ("v 1 -2 3 0\no 2\nv -1 2 -", {1, 3}),
        (f"v 1{'0' * 29}\no 2\nv 01{'0' * 28}\no 1\nv 001{'0' * 20}", {2}),
    ],
)
def test_the_last_whole_model_counts(output, true):
    assert parse_answer(output) == ("sat", true)


def test_unknown_without_a_model_is_a_limit():
    assert cli("decode", EASY, stdin="o 3\ns UNKNOWN\n").returncode == 3


def with_the_older_header(wcnf):
    """clasp does not read the format of 2022."""
    lines = [line for line in wcnf.splitlines() if not line.startswith("c")]
    variables = max(abs(int(word)) for line in lines for word in line.split()[1:])
    hard = len(lines)
    clauses = [line.replace("h", str(hard)) for line in lines]
    return "\n".join([f"p wcnf {variables} {len(lines)} {hard}", *clauses, ""])


@pytest.mark.parametrize("flags", [[], ["--quiet=0"], ["--quiet=0", "--models=1"]])
def test_clasps_models_of_our_wcnf(flags):
    clasp = need(shutil.which("clasp"), "clasp")
    wcnf = with_the_older_header(planner.export(EASY, "wcnf", horizon=16))
    output = subprocess.run([clasp, *flags], input=wcnf, capture_output=True, text=True).stdout
    costs = [int(line[2:]) for line in output.splitlines() if line.startswith("o ")]
    assert len(costs) > 1 or "--models=1" in flags
    plan = parse_plan(cli("decode", EASY, stdin=output).stdout)
    assert planner.check(EASY, plan).won
    assert EASY_TURNS <= len(plan) <= costs[-1]


@pytest.mark.parametrize("flags", [[], ["--outf=2"], ["--quiet=1"]])
def test_clingos_improving_answers(flags):
    clingo = need(shutil.which("clingo"), "clingo")
    program = planner.export(EASY, "asp", horizon=14) + "#minimize { 1,T : move(_,_,T) }.\n"
    output = subprocess.run([clingo, *flags], input=program, capture_output=True, text=True).stdout
    assert output.count("move(") > EASY_TURNS or "--quiet=1" in flags
    assert len(parse_plan(output)) == EASY_TURNS
    assert parse_plan(cli("decode", EASY, stdin=output).stdout) == parse_plan(output)


def test_an_answer_of_clingo_that_a_kill_has_cut_off_is_passed_over():
    whole = "Answer: 1\nmove(2,up,1) move(0,left,2)\nOptimization: 2\n"
    assert parse_plan(whole + "Answer: 2\nmove(0,left,1) move(") == parse_plan("2 UP, 0 LEFT")


def test_fast_downwards_plan_file(tmp_path):
    spec = need(find_spec("up_fast_downward"), "the planners extra")
    driver = Path(spec.origin).parent / "downward" / "fast-downward.py"
    files = planner.export(EASY, "pddl", tmp_path)
    command = [sys.executable, driver, *files, "--search", "astar(blind())"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    plan_file = tmp_path / "sas_plan"
    assert cli("check", EASY, plan_file).stdout == "won in 8 turns; that is optimal\n"
    assert parse_plan(cli("decode", EASY, plan_file).stdout) == load_plan(plan_file)
    with pytest.raises(InputError, match="a second plan"):
        parse_plan(2 * plan_file.read_text())
    with pytest.raises(InputError, match="line 2: expected an action"):
        parse_plan(plan_file.read_text().replace("\n", "\n0 LEFT\n", 1))


@pytest.mark.parametrize(
    ("line", "encoding"), [("0 LEFT\n", "utf-8"), ("{}. 0 RIGHT\r\n", "utf-16")]
)
def test_a_plan_of_the_most_moves(tmp_path, line, encoding):
    text = "".join(line.format(turn + 1) for turn in range(MOST_MOVES))
    (tmp_path / "plan").write_bytes(text.encode(encoding))
    assert len(load_plan(tmp_path / "plan")) == MOST_MOVES


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_refused_with_the_remedy(tmp_path, encoding):
    for load, text in ((planner.load_level, EASY.read_text()), (load_plan, "2 → \n0 LEFT")):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        with pytest.raises(InputError, match=r"without a byte-order mark.*save it as UTF-8"):
            load(tmp_path / "file")


@pytest.mark.parametrize("encoding", ["placements", "compact", "cells"])
@pytest.mark.parametrize("slack", [-1, 0, 3])
def test_round_trip_through_cadical(encoding, slack):
    cadical = need(shutil.which("cadical"), "cadical")
    flags = ["--encoding", encoding]
    formula = cli("export", EASY, "--format", "dimacs", "--horizon", EASY_TURNS + slack, *flags)
    assert "choose(0,LEFT)@0" in formula.stdout
    model = subprocess.run([cadical], input=formula.stdout, capture_output=True, text=True).stdout
    decoded = cli("decode", EASY, *flags, stdin=model)
    assert decoded.returncode == (slack < 0)
    if slack >= 0:
        require_win(load_level(EASY), parse_plan(decoded.stdout))
        assert cli("decode", MEDIUM, *flags, stdin=model).returncode == 2


@pytest.mark.parametrize(
    ("text", "code"), [("", 2), ("hello", 2), ("s UNKNOWN", 3), ("c UNKNOWN", 3), ("UNSAT", 1)]
)
def test_decode_without_a_model(text, code):
    run = cli("decode", EASY, stdin=text)
    assert (run.returncode, run.stdout) == (code, "")


def test_decode_explains_minisats_screen_output(tmp_path):
    minisat = need(shutil.which("minisat"), "minisat")
    (tmp_path / "f").write_text(cli("export", EASY, "--format", "dimacs", "--horizon", 8).stdout)
    screen = subprocess.run([minisat, "f", "result"], cwd=tmp_path, capture_output=True, text=True)
    run = cli("decode", EASY, stdin=screen.stdout)
    assert (run.returncode, "result file" in run.stderr) == (2, True)
    assert cli("decode", EASY, tmp_path / "result").stdout.count("\n") == EASY_TURNS


@pytest.mark.parametrize("module", [gzip, lzma, bz2])
def test_decode_reads_a_compressed_answer(tmp_path, module):
    cadical = need(shutil.which("cadical"), "cadical")
    formula = planner.export(EASY, "dimacs", horizon=EASY_TURNS).encode()
    packed = module.compress(subprocess.run([cadical], input=formula, capture_output=True).stdout)
    (tmp_path / "answer").write_bytes(packed)
    assert len(planner.decode(EASY, tmp_path / "answer").plan) == EASY_TURNS
    (tmp_path / "answer").write_bytes(packed[:-9])
    with pytest.raises(InputError, match=r"answer: this \w+ file is damaged"):
        planner.decode(EASY, tmp_path / "answer")


def test_a_python_without_lzma_and_bz2(tmp_path):
    hiding = "import sys; sys.modules.update(_lzma=None, _bz2=None)"
    (tmp_path / "sitecustomize.py").write_text(hiding)
    without = {"PYTHONPATH": str(tmp_path)}
    export = ["export", EASY, "--format", "dimacs", "--horizon", 2, "--out"]
    assert cli("export", "--help", env=without).returncode == 0
    assert cli(*export, tmp_path / "f.cnf.gz", env=without).returncode == 0
    refused = cli(*export, tmp_path / "f.cnf.xz", env=without)
    assert (refused.returncode, "lacks the module lzma" in refused.stderr) == (2, True)
    assert not (tmp_path / "f.cnf.xz").exists()
