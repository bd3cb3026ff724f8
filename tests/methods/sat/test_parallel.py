"""Parallel steps, and the windows that shorten their plans."""

import pytest
from pysat.solvers import Solver

from planner import Direction, Progress, generate, legal_turns, solve
from planner.encodings.parallel import ParallelEncoding
from planner.formats.plans import parse_plan
from planner.methods.pausing import finish
from planner.methods.sat.parallel.ordering import Playout, as_turns, just_in_time
from planner.methods.sat.parallel.steps import confined_plan
from planner.methods.sat.parallel.windows import Windows
from planner.puzzle.rules import IllegalMove, play, require_win
from planner.solving.monitor import LevelMonitor, RunOptions
from tests.encodings.test_turn import INTERLOCKED
from tests.support import random_level, sketch


def dense(side, fill, count):
    return [made.level for made in generate(source="dense", side=side, fill=fill, count=count)]


LEVELS = [*INTERLOCKED, *[random_level(seed, 6) for seed in range(120)], *dense(6, 45, 12)]


def models(step, without=None):
    """Each distinct model of one step from the start, as its directions and its next position."""
    clauses = [c for family in step.families() if family.__name__ != without for c in family()]
    watched = [v + step.stride for v in range(1, step.position_size + 1)]
    watched += [variable for steps in step.step for variable in steps.values()]
    with Solver(bootstrap_with=[*clauses, *step.start()]) as solver:
        while solver.solve():
            model = solver.get_model()
            after = [p for at in step.at for p, v in at.items() if model[v + step.stride - 1] > 0]
            yield step.directions_in(model), tuple(after)
            solver.add_clause([-model[v - 1] for v in watched])


def can_be_played(level, directions, after):
    position = level.start
    try:
        for move in Playout(level).play_step(directions):
            position = play(level, position, move).after
    except IllegalMove:
        return False
    return position == after


def test_each_model_can_be_played_and_each_legal_turn_is_a_model():
    mixed = chains = 0
    for level in LEVELS:
        found = list(models(ParallelEncoding(level)))
        assert all(can_be_played(level, *model) for model in found), level
        for turn in legal_turns(level, level.start):
            moved = dict.fromkeys([turn.move.molecule, *turn.pushed], turn.move.direction)
            assert (moved, turn.after) in found, level
            chains += bool(turn.pushed)
        mixed += sum(len(set(directions.values())) > 2 for directions, _ in found)
    assert mixed > 200 and chains > 100  # or the sample would say little


@pytest.mark.parametrize("family", ["entering", "giving_way", "collisions"])
def test_that_comparison_notices_a_missing_family(family):
    assert not all(
        can_be_played(level, *model)
        for level in LEVELS
        for model in models(ParallelEncoding(level), without=family)
    )


def test_the_step_that_the_manual_works_through():
    level = sketch("E.012", "  .3.")
    left, right = Direction.LEFT, Direction.RIGHT
    steps = [directions for directions, _ in models(ParallelEncoding(level))]
    assert (worked := {0: left, 1: left, 2: left, 3: right}) in steps
    assert {0: Direction.DOWN, 1: left} not in steps
    assert tuple(Playout(level).play_step(worked)) == parse_plan("2 LEFT, 3 RIGHT")


def test_a_win_within_a_step_ends_the_plan():
    steps = [{0: Direction.LEFT, 1: Direction.RIGHT}, {1: Direction.LEFT}]
    plan = as_turns(level := sketch("E01."), steps)
    require_win(level, plan)
    assert plan[-1].molecule == 0


def test_windows_shorten_plans_that_polish_cannot():
    gains = 0
    for level in dense(8, 50, 2):
        (progress := Progress()).monitor = LevelMonitor(level, RunOptions())
        plan = progress.found(finish(confined_plan(level, progress, size=1)))
        reordered = just_in_time(level, plan)
        require_win(level, reordered)
        assert sorted(map(str, reordered)) == sorted(map(str, plan))
        finish(Windows(level, progress).shorten(plan))  # each gain is replayed
        gains += len(plan) - progress.upper_bound
    assert gains > 0


def test_a_window_straightens_a_detour():
    level = sketch("E....0", " .....", " ..1..")
    detour = ["0 DOWN", *["0 LEFT"] * 4, "0 UP", "0 LEFT"]
    (progress := Progress()).monitor = LevelMonitor(level, RunOptions(polish=False))
    finish(Windows(level, progress).shorten(parse_plan(", ".join(detour))))
    assert progress.upper_bound == 5


def test_a_radius_that_is_too_short_proves_nothing():
    # The long enzyme has to go five cells, and the first radius is two.
    level = sketch(*[" ."] * 5, *[" 1"] * 4, "E10", *[" 1"] * 4)
    progress = Progress()
    assert finish(confined_plan(level, progress, size=0)) is None
    assert progress.lower_bound == 0
    result = solve(level, "sat-parallel", gap="any")
    assert (result.lower_bound, result.upper_bound) == (2, 7)


@pytest.mark.parametrize("solver", ["glucose4", "cadical153", "cadical300", "maplesat"])
def test_other_back_ends(solver):
    assert solve(dense(8, 45, 1)[0], "sat-parallel", solver=solver, gap="any").stopped == "gap"
