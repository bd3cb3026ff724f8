import json

import pytest
from pysat.solvers import Solver

import planner
from tests.support import EASY, EASY_TURNS, MEDIUM, ROOT, cli, json_lines

EXAMPLE = ROOT / "examples" / "my_encoding.py"


def encoding_file(folder, body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    path = folder / "mine.py"
    path.write_text(f"from planner import *\nclass Encoding(PlacementEncoding):\n{lines}")
    return path


def adding(clauses):
    return f"def families(self): return [*super().families(), lambda: {clauses}]"


def without(family):
    return f"def families(self): return [f for f in super().families() if f != self.{family}]"


@pytest.mark.parametrize("encoding", [EXAMPLE, "compact", "cells"])
def test_a_sound_encoding_passes_its_audit(encoding):
    found = planner.audit(str(encoding), levels=60)
    assert found and min(found.covered.values()) > 10 and len(found.covered) == 5


@pytest.mark.parametrize(
    ("body", "cause", "molecules"),
    [
        (without("push_acyclicity"), "wrong molecules move", 3),
        (without("collisions"), "illegal", 2),
        (without("dead_cells"), None, 0),  # motion and one_placement imply it
        (adding("[[-v] for v in self.pushes.values()]"), "is lost", 2),
        (adding("[[-h, -h - self.stride] for h in self.heading.values()]"), "is lost", 1),
        ("def goal(self): return list(self.at[0].values())", "the goal is met", 1),
    ],
)
def test_the_audit_finds_the_smallest_fault(tmp_path, body, cause, molecules):
    fault = planner.audit(str(encoding_file(tmp_path, body)), levels=60).fault
    assert (fault and len(fault.level.molecules)) == (molecules or None)
    assert not fault or cause in fault.cause


def test_the_audit_draws_it_or_names_the_line(tmp_path):
    run = cli("audit", encoding_file(tmp_path, without("push_contact")), "--levels", 30)
    assert (run.returncode, "the exit" in run.stdout) == (1, True)
    broken = encoding_file(tmp_path, adding("1 / 0"))
    for command in (
        ["audit", broken],
        ["export", EASY, "--format=dimacs", "--horizon=1", "--encoding", broken],
    ):
        run = cli(*command)
        assert (run.returncode, "line 3: it fails: ZeroDivisionError" in run.stderr) == (2, True)


@pytest.mark.parametrize("method", ["sat-unrolled", "sat-probing"])
def test_its_clauses_are_what_is_solved(tmp_path, method):
    assert planner.solve(MEDIUM, f"{method}:encoding={EXAMPLE}").turns == 22
    lazy = encoding_file(tmp_path, adding("[[-self.moves[-1]]]"))
    assert planner.solve(EASY, f"{method}:encoding={lazy}", max_turns=12).plan is None
    looking_ahead = encoding_file(tmp_path, adding("[[-self.won, self.won + 2 * self.stride]]"))
    assert planner.solve(EASY, f"{method}:encoding={looking_ahead}").turns == EASY_TURNS


def test_editing_it_runs_a_study_again(tmp_path):
    for body in ("pass", "pass", "pass  # edited"):
        planner.compare(
            EASY, f"sat-unrolled:encoding={encoding_file(tmp_path, body)}", tmp_path / "s"
        )
    assert [log.read_text().count("\n") for log in tmp_path.glob("s*/runs.jsonl")] == [1, 1]


@pytest.mark.parametrize("encoding", [str(EXAMPLE), planner.PlacementEncoding, "compact"])
def test_a_formula_in_python_and_through_decode(encoding):
    formula = planner.Formula(EASY, EASY_TURNS, encoding)
    with Solver(bootstrap_with=formula.cnf) as solver:
        assert solver.solve()
        model = solver.get_model()
    assert len(formula.decode(model)) == EASY_TURNS
    assert len(formula.names) == formula.cnf.nv == len(model)
    if isinstance(encoding, str):
        run = cli("decode", EASY, "--encoding", encoding, stdin=" ".join(map(str, model)))
        assert run.stdout.count("\n") == EASY_TURNS


def test_an_entry_point_and_what_never_loads_one(tmp_path):
    encoding_file(tmp_path, "pass")
    (info := tmp_path / "theirs-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[virus_planner.encodings]\nguest = mine:Encoding\n")
    env = {"PYTHONPATH": str(tmp_path)}
    assert (
        cli("solve", EASY, "--method=sat-probing:encoding=guest", env=env).stdout.count("\n") == 8
    )
    assert (
        cli("solve", EASY, "--method=sat-unrolled:encoding=guest,bound=9", env=env).returncode == 2
    )
    assert (
        cli("prove", EASY, "--kind=lrat", "--encoding=guest", "--out", tmp_path, env=env).returncode
        == 2
    )


def test_the_audit_as_json(tmp_path):
    (sound,) = json_lines(cli("audit", "compact", "--levels", 3, "--json").stdout)
    assert (sound["passed"], sound["fault"], sound["covered"]["positions"] > 3) == (
        True,
        None,
        True,
    )
    run = cli("audit", encoding_file(tmp_path, without("collisions")), "--levels", 30, "--json")
    (faulty,) = json_lines(run.stdout)
    assert (run.returncode, faulty["passed"]) == (1, False)
    assert "illegal" in faulty["fault"]["cause"]
    assert len(planner.parse_level(json.dumps(faulty["fault"]["level"])).molecules) == 2
