"""`audit --optima` lets a rule prune moves, but not the last shortest plan."""

import json
from itertools import combinations

import pytest

import planner
from planner import Direction, FlowEncoding, InputError, PlacementEncoding
from planner.audits.auditor import audit_optima
from planner.audits.walks import Walk
from tests.support import EASY, ROOT, UNSOLVABLE, cli, json_lines

SOUND = ROOT / "examples" / "my_pruning.py"


def adding(family, base=PlacementEncoding):
    class Encoding(base):
        def families(self):
            return [*super().families(), lambda: family(self)]

    return Encoding


def never_undo(turn):
    for choose in turn.choose:
        yield from ([-choose[d], -(choose[d.opposite] + turn.stride)] for d in Direction)


def never_push_the_virus(turn):
    return ([-turn.pushes[m, 0]] for m in turn.molecules if m)


def never_move_three(turn):
    return ([-moves for moves in three] for three in combinations(turn.moves, 3))


def never_idle(turn):
    return [[-turn.won]]


def never_left_twice(turn):
    return [[-turn.heading["LEFT"], -(turn.heading["LEFT"] + turn.stride)]]


def test_a_sound_rule_passes_only_when_it_may_prune():
    run = cli("audit", SOUND, "--levels", 30)
    assert (run.returncode, "is lost" in run.stdout, "--optima" in run.stderr) == (1, True, True)
    run = cli("audit", SOUND, "--levels", 30, "--optima")
    assert (run.returncode, "a shortest plan is kept on all" in run.stdout) == (0, True)


def test_an_unsound_rule_gets_a_small_level_whose_optimum_it_loses(tmp_path):
    (tmp_path / "mine.py").write_text(SOUND.read_text().replace(", *pushes]", "]"))
    run = cli("audit", tmp_path / "mine.py", "--optima", "--levels", 60, "--json")
    fault = json_lines(run.stdout)[0]["fault"]
    level = planner.parse_level(json.dumps(fault["level"]))
    assert (run.returncode, len(level.molecules), len(level.board.cells) < 15) == (1, 5, True)
    optimum = planner.solve(level, "bfs").turns
    assert len(fault["lost_plan"]) == optimum
    (run,) = planner.compare(level, f"sat-unrolled:encoding={tmp_path}/mine.py", tmp_path / "out")
    assert run["turns"] > optimum


@pytest.mark.parametrize("seed", range(3))
def test_the_rare_level_is_found_whatever_the_seed(seed):
    assert planner.audit(adding(never_undo), optima=True, levels=40, seed=seed).fault.lost_plan


@pytest.mark.parametrize(
    ("kind", "molecules"),
    [
        (adding(never_push_the_virus), 2),
        (adding(never_move_three), 3),
        (adding(never_idle), 1),
        (adding(never_left_twice, FlowEncoding), 1),
    ],
)
def test_other_rules_that_lose_plans(kind, molecules):
    fault = planner.audit(kind, optima=True, levels=20).fault
    assert "every plan within" in fault.cause
    assert molecules <= len(fault.level.molecules) <= molecules + 1


def test_it_still_objects_to_an_illegal_move():
    class Loose(PlacementEncoding):
        def collisions(self):
            return []

    assert "illegal" in planner.audit(Loose, optima=True, levels=20).fault.cause


@pytest.mark.parametrize("encoding", ["flow", "cells"])
def test_on_a_level_of_the_users(encoding):
    found = planner.audit(encoding, on=EASY, optima=True)
    assert (found.fault, found.optima) == (None, 8)
    with pytest.raises(InputError, match="no optimum to check"):
        planner.audit(encoding, on=UNSOLVABLE, optima=True)


def test_a_level_whose_optimum_is_not_found_does_not_count_as_checked():
    starts = [Walk(planner.load_level(level), ()) for level in (EASY, UNSOLVABLE)]
    assert audit_optima(PlacementEncoding, starts, [], planner.Progress()).optima == 1


def test_the_class_gets_keywords(tmp_path):
    (tmp_path / "k.py").write_text(
        "from planner import PlacementEncoding\n"
        "class Encoding(PlacementEncoding):\n"
        "    def __init__(self, level, broken=False):\n"
        "        super().__init__(level)\n"
        "        self.broken = broken\n"
        "    def inertia(self): return [] if self.broken else super().inertia()\n"
    )
    assert planner.audit(tmp_path / "k.py", levels=3)
    assert not planner.audit(f"{tmp_path}/k.py:broken=on", levels=3)
    with pytest.raises(InputError, match="its parameters are broken"):
        planner.audit(f"{tmp_path}/k.py:k=3")
