"""Other questions on the same formula, and exports."""

import shutil
from functools import cache
from itertools import groupby, product

import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver

import planner
from planner import Direction, Formula, InputError
from tests.support import EASY, EASY_TURNS, LARGER, UNSOLVABLE, cli, sketch, visible_in

ENCODINGS = ("placements", "compact", "cells")
# The quick way has three slides, and the Virus alone takes longer.
DETOUR = sketch(".....", ".###.", "E.1.0", "##.##", "#####")
ROOMY = sketch("E...", ".10.", "....")


def plans_of(formula):
    with Solver(bootstrap_with=formula.cnf) as solver:
        while solver.solve():
            model = solver.get_model()
            yield formula.decode(model)
            solver.add_clause([-model[variable - 1] for variable in formula.projection])


def walks(level, turns, stop=lambda position: False):
    """Every sequence of at most so many moves, with where it ends."""
    layer = [((), level.start)]
    for _ in range(turns + 1):
        yield from layer
        layer = [
            ((*moves, turn.move), turn.after)
            for moves, position in layer
            if not stop(position)
            for turn in planner.legal_turns(level, position)
        ]


@cache
def winning(level, turns):
    def is_won(position):
        return planner.is_won(level, position)

    return {moves for moves, end in walks(level, turns, is_won) if is_won(end)}


def slides(plan):
    return len(list(groupby(move.molecule for move in plan)))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_projection_has_one_model_for_each_plan(encoding):
    plans = list(plans_of(Formula(ROOMY, 4, encoding)))
    assert len(plans) == len(set(plans)) > 10
    assert set(plans) == winning(ROOMY, 4)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("goal", [{1: (0, 0)}, {1: (0, 1), 0: (2, 0)}, {0: (1, 0)}, {}])
def test_another_goal_has_exactly_the_walks_that_end_there(encoding, goal):
    wanted = [m for m, end in walks(ROOMY, 3) if all(end[i] == cell for i, cell in goal.items())]
    plans = list(plans_of(Formula(ROOMY, 3, encoding, goal=goal)))
    assert wanted and sorted(plans, key=str) == sorted(wanted, key=str)


def test_a_goal_out_of_reach_has_no_model_and_a_wrong_model_is_refused():
    walled = sketch("E.0#.", "..1#.")
    assert not list(plans_of(Formula(walled, 3, goal={1: (4, 0)})))
    with pytest.raises(InputError, match="before molecule 1 is on"):
        Formula(ROOMY, 2, goal={1: (0, 0)}).decode([])


@pytest.mark.parametrize("goal", [{7: (0, 0)}, {1: (9, 9)}, [(1, (0, 0))]])
def test_a_bad_goal_is_refused(goal):
    with pytest.raises(InputError, match="goal"):
        Formula(ROOMY, 2, goal=goal)


def test_variables_by_meaning():
    level = sketch("E...", ".50.", "....")
    formula = Formula(level, 3)
    assert formula.names[formula.variable("at", 5, (1, 1), turn=3)] == "at(5,(1,1))@3"
    left = formula.variable("choose", 0, Direction.LEFT, turn=2)
    assert left == formula.variable("choose", 0, "LEFT", turn=2)
    assert formula.names[left] == "choose(0,LEFT)@2"
    formula.cnf.extend([-formula.variable("moves", 5, turn=t)] for t in range(3))
    assert [" ".join(map(str, plan)) for plan in plans_of(formula)] == ["0 UP 0 LEFT 0 LEFT"]
    with pytest.raises(InputError, match=r"no variable moves\(1\).*such as moves\(0\)"):
        formula.variable("moves", 1, turn=0)
    with pytest.raises(InputError, match="exists for turns 0 to 2, not 3"):
        formula.variable("moves", 5, turn=3)


@pytest.mark.parametrize(("encoding", "minimize"), list(product(ENCODINGS, ["turns", "slides"])))
@pytest.mark.parametrize("horizon", [4, 5, 8])
def test_the_maxsat_optimum_is_the_fewest_turns_or_slides(encoding, minimize, horizon):
    text = planner.export(DETOUR, "wcnf", horizon=horizon, encoding=encoding, minimize=minimize)
    costs = [len(p) if minimize == "turns" else slides(p) for p in winning(DETOUR, horizon)]
    with RC2(WCNF(from_string=text)) as solver:
        model = solver.compute()
        assert (model and solver.cost) == min(costs, default=None)


def test_a_maxsat_solvers_answer_is_decoded():
    text = cli("export", EASY, "--format=wcnf", "--horizon=10").stdout
    with RC2(WCNF(from_string=text)) as solver:
        model = solver.compute()
    bits = "".join("1" if literal > 0 else "0" for literal in model)
    for values in (bits, " ".join(map(str, model))):
        run = cli("decode", EASY, stdin=f"o 9\no 8\ns OPTIMUM FOUND\nv {values}\n")
        assert run.stdout.count("\n") == EASY_TURNS


def test_a_folder_gets_a_file_for_each_level(tmp_path):
    levels, out = tmp_path / "levels", tmp_path / "out"
    (levels / "sub").mkdir(parents=True)
    shutil.copy(EASY, levels / "a.txt")
    shutil.copy(LARGER, levels / "sub" / "a.json")
    assert cli("export", levels, "--format=dimacs", "--horizon=2", "--out", out).returncode == 0
    assert (out / "sub/a.cnf").read_text() == planner.export(LARGER, "dimacs", horizon=2).replace(
        LARGER.name, "sub/a.json"
    )
    assert planner.export(levels, "pddl", out)[2:] == [
        out / "sub/a/domain.pddl",
        out / "sub/a/problem.pddl",
    ]
    shutil.copy(UNSOLVABLE, levels / "a.json")
    assert [p.name for p in planner.export(levels, "asp", out)[:2]] == ["a.json.lp", "a.txt.lp"]
    assert planner.export(EASY, "asp", out / "one.lp") == [out / "one.lp"]


def test_an_export_stops_at_a_bad_level_and_keeps_a_file_of_the_users(tmp_path):
    (levels := tmp_path / "levels").mkdir()
    for name in ("1.txt", "2.txt"):
        shutil.copy(EASY, levels / name)
    (levels / "3.txt").write_text("nonsense")
    (out := tmp_path / "out").mkdir()
    (out / "2.cnf").write_text("mine")
    command = ["export", levels, "--format=dimacs", "--horizon=1", "--out", out]
    assert "3.txt" in cli(*command, "--force").stderr
    assert (visible_in(out), (out / "2.cnf").read_text()) == (["2.cnf"], "mine")
    (levels / "3.txt").unlink()
    assert (cli(*command).returncode, (out / "2.cnf.bak").read_text()) == (0, "mine")
    (out / "1.cnf").write_text("mine")
    assert cli(*command, "--force").returncode == 0
    assert visible_in(out) == ["1.cnf", "2.cnf", "2.cnf.bak", "manifest.csv"]


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("export LEVEL --format asp --encoding nonsense", 2, "not 'nonsense'"),
        ("export LEVEL --format asp --encoding cells", 0, "--encoding has no effect"),
        ("export LEVEL --format asp --force", 0, "--force has no effect"),
        ("export LEVEL --format dimacs --horizon 2 --minimize slides", 2, "has no --minimize"),
        ("export LEVEL --format wcnf", 2, "needs --horizon"),
        ("export . --format asp", 2, "needs --out"),
        ("decode LEVEL --encoding nonsense", 2, "not 'nonsense'"),
        ("check LEVEL - --method nonsense", 2, "unknown method"),
        ("bot --export - --method nonsense", 2, "unknown method"),
        ("bot --export - --method beam", 0, "no effect"),
        ("solve LEVEL --jobs 2", 0, "--jobs has no effect"),
        ("solve LEVEL --json --view tray", 0, "--view tray has no effect"),
        ("generate --out new --count 1 --turns 1-9 --size 2", 0, "--size has no effect"),
        ("generate --out new --source dense --timeout 5", 0, "--timeout has no effect"),
        ("compare LEVEL --method bfs --vary-seed --out new", 0, "--vary-seed has no effect"),
    ],
)
def test_no_flag_is_dropped_in_silence(tmp_path, command, code, words):
    arguments = [EASY if word == "LEVEL" else word for word in command.split()]
    run = cli(*arguments, stdin="s UNSATISFIABLE" if "decode" in command else "0 UP", cwd=tmp_path)
    assert (run.returncode, words in run.stderr) == (code, True)


def test_the_library_lists_shortest_plans_and_the_counts_of_each_horizon():
    listed = planner.shortest_plans(ROOMY)
    assert (set(listed.plans), listed.complete) == (winning(ROOMY, 3), True)
    assert planner.shortest_plans(ROOMY, 1).complete is False
    assert planner.shortest_plans(UNSOLVABLE).plans == []
    attempts = planner.solve(EASY, "sat-unrolled").attempts
    assert [(each.horizon, each.has_plan) for each in attempts] == [(t, t == 8) for t in range(9)]
    assert attempts[-1].counts["clauses"] > attempts[1].counts["clauses"]


def test_an_encoding_is_taken_as_a_class(tmp_path):
    class Mine(planner.PlacementEncoding):
        def families(self):
            return [*super().families(), lambda: [[-self.moves[1]]]]

    class Plain(planner.PlacementEncoding):
        pass

    restricted = planner.solve(DETOUR, "sat-unrolled", encoding=Mine)
    assert restricted.attempts[-1].horizon == 8
    assert "which your encoding Mine had ruled out" in restricted.error
    assert planner.hint(DETOUR, method=planner.with_options("sat-probing", encoding=Plain)).move
    plain = planner.export(DETOUR, "dimacs", horizon=1)
    assert planner.export(DETOUR, "dimacs", horizon=1, encoding=Mine) != plain
    ours = planner.PlacementEncoding
    assert planner.prove(DETOUR, tmp_path / "a", kind="lrat", encoding=ours).route == "lrat"
    with pytest.raises(InputError, match="a class of your own"):
        planner.prove(DETOUR, tmp_path / "b", kind="lrat", encoding=Mine)
    with pytest.raises(InputError, match="not a subclass"):
        planner.solve(DETOUR, "sat-unrolled", encoding=int)
