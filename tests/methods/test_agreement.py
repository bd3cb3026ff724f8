import pytest

import planner
from planner import Answer, InputError, Progress, Status, load_level, solve
from planner.encodings.lemmas import WithDistanceLemmas
from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods.deepening import Deepening
from planner.methods.explicit import astar
from planner.methods.pausing import finish
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.methods.sat.backends.table import INCREMENTAL
from planner.methods.sat.frontier.by_models import ModelLister
from planner.methods.sat.frontier.listers import ListerFactory
from planner.methods.sat.frontier.relaxation import distances
from planner.methods.sat.textbook import solve_incrementally
from planner.puzzle.rules import require_win
from planner.solving.table import resolve
from tests.methods.samples import need_extra_of, sample
from tests.support import (
    CROWDED,
    EASY,
    EASY_TURNS,
    HARD,
    HARD_TURNS,
    LARGER,
    MEDIUM,
    MEDIUM_TURNS,
    UNSOLVABLE,
    WIDE_UNSOLVABLE,
    answer_of,
    sketch,
)

COMPLETE = [
    "sat",
    "sat:bound=0",
    "sat:beam=off",
    "sat:propagate=off,seed=3",
    "sat:solver=cadical195",
    "sat-frontier:propagate=on,bound=200,seed=1",
    "sat:unroll=off,symmetry=off,bound=60",
    "sat-frontier",
    "sat-frontier:symmetry=off",
    "sat-frontier:bound=200",
    "bdd",
    "search",
    "search:symmetry=off",
    "search:bound=0",
]
UNROLLED = [
    "sat-unrolled",
    "sat-unrolled:encoding=compact,seed=2",
    "asp",
    "cp-sat",
    "cp-sat:schedule=doubling",
    "sat-flow",
    "sat-flow:schedule=doubling,solver=cadical195",
    "sat-probing",
    "sat-probing:ration=off",
    "sat-probing:ration=off,simulate=off",
    "sat-probing:ration=off,twins=off",
    "sat-probing:ration=off,encoding=compact,seed=1",
    "sat-probing:ration=off,encoding=cells,solver=cadical195",
    "sat-probing:ration=off,prune=off,twins=off",
    "sat-unrolled:encoding=cells",
    "sat-unrolled:schedule=doubling",
    "sat-unrolled:bound=300",
    "sat-unrolled:bound=300,schedule=doubling,incremental=off",
    "sat-unrolled:solver=kissat404,incremental=off",
]


def test_the_sample_has_every_kind_of_level():
    turns = [turns for _, turns in sample()]
    assert turns.count(None) > 20
    assert turns.count(0) > 3
    assert sum((count or 0) >= 5 for count in turns) > 15


@pytest.mark.parametrize("method", COMPLETE + UNROLLED)
def test_all_methods_agree(method, monkeypatch):
    need_extra_of(method)
    # Small thresholds send small levels down the routes that are meant for wide ones.
    monkeypatch.setattr(tuning, "WIDE_LAYER", 2)
    monkeypatch.setattr(tuning, "ROUTE_SLICE", 500)
    monkeypatch.setattr(tuning, "HEAD_START", 0)
    monkeypatch.setattr(astar, "SMALL_LEVEL", 3)
    monkeypatch.setattr(tuning, "EXPANSIONS_PER_SOLVER", 25)
    for level, turns in sample():
        limited = level.limited_to(turns or 4) if method in UNROLLED else level
        progress = Progress()
        answer = resolve(method).run(limited, progress)
        if turns is None:
            bounded = method in UNROLLED and answer.status is Status.EXCEEDS_MAX_TURNS
            assert answer.status is Status.UNSOLVABLE or bounded, level
        else:
            assert (answer.status, len(answer.plan)) == (Status.OPTIMAL, turns), level
            assert progress.lower_bound <= turns
            require_win(level, answer.plan)


@pytest.mark.parametrize("method", ["sat-frontier:bound=500", "search", "sat-unrolled:bound=500"])
def test_the_bound_allows_for_a_removed_enzyme_that_pushes_two(method, monkeypatch):
    monkeypatch.setattr(astar, "SMALL_LEVEL", 0)
    level = sketch("      ..02", "      .", "...1111112", "      E")
    assert len(answer_of("bfs", level.keeping([0, 1])).plan) == 8  # so deleting 2 overestimates
    progress = Progress()
    assert len(resolve(method).run(level, progress).plan) == 6 >= progress.lower_bound


@pytest.mark.parametrize("solver", INCREMENTAL)
@pytest.mark.parametrize("method", ["sat-unrolled", "sat-frontier", "sat-frontier:propagate=on"])
def test_every_back_end(method, solver):
    assert solve(load_level(EASY), method, solver=solver).turns == EASY_TURNS


@pytest.mark.parametrize(
    ("path", "turns"), [(HARD, HARD_TURNS), (CROWDED, 31), (LARGER, 20), (UNSOLVABLE, None)]
)
def test_sat_and_search_on_the_examples(path, turns):
    for method in ("sat", "search"):
        result = solve(load_level(path), method)
        assert (result.turns, result.lower_bound) == (turns, turns)


@pytest.mark.parametrize("method", ["sat", "search"])
def test_a_wide_level_is_refuted_by_a_relaxed_one(method):
    result = solve(WIDE_UNSOLVABLE, method, timeout=60)
    assert (result.status, result.route) == (Status.UNSOLVABLE, "relaxed")


@pytest.mark.parametrize(
    "method", ["sat", "sat-frontier", "sat-unrolled", "sat-probing", "search", "bfs"]
)
def test_the_turn_limit_is_inclusive(method):
    level = load_level(EASY)
    assert solve(level, method, max_turns=EASY_TURNS).turns == EASY_TURNS
    short = solve(level, method, max_turns=EASY_TURNS - 1)
    assert (short.status, short.plan) == (Status.EXCEEDS_MAX_TURNS, None)
    assert short.lower_bound == EASY_TURNS


def test_sat_goes_on_to_prove_unsolvable_and_sat_unrolled_does_not_claim_it():
    level = load_level(UNSOLVABLE).limited_to(3)
    assert solve(level).status is Status.UNSOLVABLE
    bounded = solve(level, "sat-unrolled", cross_check=True)
    assert (bounded.status, bounded.cross_check) == (Status.EXCEEDS_MAX_TURNS, "agreed")


def test_bfs_at_its_cap_knows_only_a_bound():
    result = solve(load_level(HARD), "bfs:max_positions=50")
    assert (result.status, result.stopped) == (Status.UNKNOWN, "positions")
    assert 0 < result.lower_bound < HARD_TURNS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sat:solver=kissat404", "ignores assumptions"),
        ("sat-unrolled:solver=kissat404", "incremental=off"),
        ("sat:solver=cadical103", "cannot pause"),
        ("sat:solver=z3", "unknown solver"),
        ("bfs:solver=glucose4", "no option 'solver'"),
        ("sat:bound=-1", "whole number"),
        ("sat:symmetry=maybe", "on or off"),
        ("sat:bound=1,bound=2", "twice"),
        ("sat-unrolled:encoding=bits", "placements, compact, cells"),
        ("sat-unrolled:encoding=cells,bound=9", "needs encoding=placements"),
        ("dfs", "unknown method"),
        ("missing.py", "cannot load"),
    ],
)
def test_a_bad_method_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        resolve(text)


def test_a_registered_method_gets_its_options(monkeypatch):
    monkeypatch.setattr("planner.solving.table._registered", {})

    def timid(level, progress, *, upto=1):
        progress.rule_out(upto)
        return Answer(Status.UNKNOWN)

    planner.register_method("timid", timid)
    assert solve(load_level(EASY), "timid:upto=4").lower_bound == 5
    with pytest.raises(InputError, match="taken"):
        planner.register_method("sat", timid)


def test_switches_reach_the_relaxed_levels(monkeypatch):
    monkeypatch.setattr(tuning, "WIDE_LAYER", 0)
    made, original = [], ModelLister.__init__

    def noting(self, encoding, *others):
        made.append((encoding.turn.relaxed, encoding.merges))
        original(self, encoding, *others)

    monkeypatch.setattr(ModelLister, "__init__", noting)
    answer_of(
        "sat:propagate=off,symmetry=off,unroll=off",
        sketch("E.1.2.0", " ......"),
    )
    assert set(made) == {(False, False), (True, False)}


def test_distance_lemmas_spare_the_solver_conflicts():
    def conflicts(lemmas):
        progress, turn = Progress(), PlacementEncoding(load_level(MEDIUM))
        table = finish(distances(turn.level, ListerFactory(Progress()), 30_000, for_lemmas=True))
        formula = WithDistanceLemmas(turn, table.labelled(), 0) if lemmas else Unrolled(turn)
        progress.rule_out(MEDIUM_TURNS - 2)
        deepening = Deepening(turn.level.limited_to(MEDIUM_TURNS - 1), progress)
        answer = solve_incrementally(formula, PySatWrapper("glucose4", progress), deepening)
        assert answer.status is Status.EXCEEDS_MAX_TURNS
        return progress.counts["conflicts"]

    assert 5 * conflicts(True) < conflicts(False)
