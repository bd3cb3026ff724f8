"""Families of formulas with known answers, for somebody who tests a solver."""

import bz2
import gzip
import lzma
import shutil
import subprocess

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import planner
from planner.formats.formulas.horizons import parse_horizons
from planner.formats.levels import fingerprint
from tests.encodings.test_pruned import INTERLOCKED
from tests.support import EASY, MEDIUM, ROOT, UNSOLVABLE, cli, csv_rows, need, visible_in

DENSE = ROOT / "examples" / "dense-20x20.json"


def folder_of(tmp_path, **levels):
    (tmp_path / "levels").mkdir()
    for name, path in levels.items():
        shutil.copy(path, tmp_path / "levels" / f"{name}{path.suffix}")
    return tmp_path / "levels"


def answers_in(folder):
    return {row["file"]: row["expected"] for row in csv_rows(folder / "manifest.csv")}


@pytest.mark.parametrize(
    ("given", "horizons"),
    [
        (3, [3]),
        ("5-7", [5, 6, 7]),
        ((5, 7), [5, 6, 7]),
        (range(2, 9, 3), [2, 5, 8]),
        (["optimal", 2], [2, 10]),
        ("optimal-1,optimal", [9, 10]),
        ("Optimal - 1, optimal + 2", [9, 12]),
        ("optimal-2..optimal", [8, 9, 10]),
        ("optimal-2-optimal+1", [8, 9, 10, 11]),
        ("9-optimal,1,9", [1, 9, 10]),
    ],
)
def test_the_ways_to_write_horizons(given, horizons):
    assert parse_horizons(given).given(optimum=10) == horizons


@pytest.mark.parametrize("given", [-1, 1.5, True, "", "9-5", "best", "1,,2", "1 2", "²", []])
def test_what_is_no_horizon(given):
    with pytest.raises(planner.InputError, match="horizon"):
        parse_horizons(given)


def test_cadical_gives_the_expected_answers(tmp_path):
    cadical = need(shutil.which("cadical"), "cadical")
    levels, out = folder_of(tmp_path, a=EASY, b=MEDIUM, c=UNSOLVABLE), tmp_path / "out"
    flags = ["--format=dimacs", "--horizon=optimal-1,optimal", "--compress=gz"]
    run = cli("export", levels, *flags, "--out", out)
    assert (run.returncode, "c.txt is left out" in run.stderr) == (0, True)
    assert list(answers_in(out)) == [f"{n}.cnf.gz" for n in ("a-h7", "a-h8", "b-h21", "b-h22")]
    for file, expected in answers_in(out).items():
        code = subprocess.run([cadical, out / file], capture_output=True).returncode
        assert code == {"sat": 10, "unsat": 20}[expected]


@pytest.mark.parametrize(("form", "comment"), [("dimacs", "c"), ("wcnf", "c"), ("asp", "%")])
def test_the_header_says_what_a_file_is(form, comment):
    assert planner.export(EASY, form, horizon="optimal-1").splitlines()[:6] == [
        f"{comment} expected: unsat",
        f"{comment} level: 1-easy.txt",
        f"{comment} fingerprint: {fingerprint(planner.load_level(EASY))}",
        f"{comment} encoding: {'asp' if form == 'asp' else 'placements'}",
        f"{comment} horizon: 7",
        f"{comment} generator: virus-planner {planner.__version__}",
    ]


def test_the_answers_ignore_the_levels_turn_limit(tmp_path):
    planner.export(planner.load_level(EASY).limited_to(3), "dimacs", tmp_path, horizon="7-8")
    assert list(answers_in(tmp_path).values()) == ["unsat", "sat"]


def test_a_formula_with_models_that_are_no_plans_is_never_called_unsatisfiable(tmp_path):
    (path,) = planner.export(INTERLOCKED, "dimacs", tmp_path, horizon=6, encoding="pruned")
    with Solver(bootstrap_with=CNF(from_file=path)) as solver:
        assert solver.solve() and planner.solve(INTERLOCKED).turns > 6
    assert answers_in(tmp_path) == {"level.cnf": "unknown"}


def test_a_second_export_adds_to_the_manifest(tmp_path):
    planner.export(EASY, "dimacs", tmp_path, horizon="1-3")
    (tmp_path / "1-easy-h1.cnf").unlink()
    (tmp_path / "1-easy-h2.cnf").write_text("edited")
    planner.export(EASY, "dimacs", tmp_path, horizon="optimal")
    assert answers_in(tmp_path) == {"1-easy-h3.cnf": "unsat", "1-easy-h8.cnf": "sat"}


def test_a_level_that_is_too_hard(tmp_path):
    levels, out = folder_of(tmp_path, a=DENSE, b=EASY), tmp_path / "out"
    command = ["export", levels, "--format=asp", "--timeout=1", "--out", out]
    run = cli(*command, "--horizon=optimal")
    assert (run.returncode, "a.json: the optimum was not found" in run.stderr) == (3, True)
    assert answers_in(out) == {"b-h8.lp": "sat"}
    assert cli(*command, "--horizon=26-26").returncode == 0
    assert answers_in(out)["a-h26.lp"] == "unknown"
    (levels / "expected.csv").write_text("level,status,turns\na.json,optimal,26\n")
    assert cli(*command, "--horizon=optimal-1").returncode == 0
    assert answers_in(out)["a-h25.lp"] == "unsat"
    (levels / "expected.csv").write_text("level,status,turns\na.json,optimal,2\n")
    run = cli(*command, "--horizon=optimal")
    assert (run.returncode, "contradicts" in run.stderr) == (2, True)


@pytest.mark.parametrize(("suffix", "module"), [("xz", lzma), ("gz", gzip), ("bz2", bz2)])
def test_a_compressed_file(tmp_path, suffix, module):
    file = tmp_path / f"x.cnf.{suffix}"
    assert planner.export(EASY, "dimacs", file, horizon=2) == [file]
    assert module.decompress(file.read_bytes()).decode() == planner.export(
        EASY, "dimacs", horizon=2
    )
    planner.export(EASY, "dimacs", file, horizon=3)
    assert visible_in(tmp_path) == [file.name]


def test_a_levels_name_stays_text(tmp_path):
    levels = folder_of(tmp_path, **{"=a\n1 0": EASY, "=b": EASY})
    for horizon in ("optimal-1", "optimal"):
        paths = planner.export(levels, "dimacs", tmp_path / "out", horizon=horizon)
    assert CNF(from_file=paths[0]).clauses == planner.Formula(EASY, 8).cnf.clauses
    assert {"./=b-h7.cnf", "./=b-h8.cnf"} <= set(answers_in(tmp_path / "out"))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--horizon 1-2", "need --out DIR"),
        ("--horizon 1-2 --out x.cnf.xz", "need --out DIR"),
        ("--horizon 1 --compress xz", "--compress needs --out"),
        ("--horizon 1 --compress xz --out x.cnf", "has to end in .xz"),
        ("--horizon optimal-9", "lacks all of these horizons"),
    ],
)
def test_a_request_that_cannot_be_met(tmp_path, flags, words):
    run = cli("export", EASY, "--format=dimacs", *flags.split(), cwd=tmp_path)
    assert (run.returncode, words in run.stderr, visible_in(tmp_path)) == (2, True, [])
