from random import Random

import pytest

from benchmarks.differential import disagreements
from planner import Board, Level, Molecule, Progress, legal_turns, load_level, solve
from planner.methods.pausing import finish
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.puzzle.geometry import is_large
from tests.support import (
    CROWDED,
    EASY,
    HARD,
    HARD_TURNS,
    MEDIUM,
    answer_of,
    cli,
    json_lines,
    sketch,
)


def test_a_slice_of_the_random_levels():
    faults, tally = disagreements(range(120))
    assert faults == []
    assert min(tally[kind] for kind in ("twins", "custom board", "unsolvable", "8+ turns")) > 3


@pytest.fixture
def impatient(monkeypatch):
    """One call in five with a budget runs out of it."""
    real, random = PySatCore.solve_within, Random(0)

    def solve_or_give_up(self, conflicts, assumptions):
        return None if random.random() < 0.2 else real(self, conflicts, assumptions)

    monkeypatch.setattr(PySatCore, "solve_within", solve_or_give_up)


@pytest.mark.parametrize("encoding", ["placements", "compact"])
@pytest.mark.parametrize("gives_up", [False, True])
def test_no_play_contradicts_a_lemma(request, encoding, gives_up):
    if gives_up:
        request.getfixturevalue("impatient")
    level, horizon = load_level(MEDIUM), 14
    settings = ProbingOptions(encoding=encoding, ration=False, prune=False, twins=False)
    probing = ProbingPlanner(level, Progress(), settings)
    assert finish(probing.plan_within(horizon)) is None
    assert len(probing.lemmas) > (300 if gives_up else 1000)
    formula, positions = probing.formula, {level.start}
    for t in range(horizon):
        now = formula.timeline.at(t)
        lemmas = [lemma for lemma in probing.lemmas if -lemma[0] in now]
        for position in positions:
            true = {now[at] for at in formula.turn.literals(position)}
            assert all(any(v in true if v > 0 else -v not in true for v in c) for c in lemmas)
        positions = {turn.after for at in positions for turn in legal_turns(level, at)}


def test_probing_spares_conflicts_and_has_no_frontier():
    probed, plain = (solve(HARD, f"sat-probing:probe={on}", max_turns=34) for on in ("on", "off"))
    assert probed.counts["conflicts"] < plain.counts["conflicts"]
    assert probed.counts["lemmas"] > 0
    assert not {"positions", "relaxed_positions"} & set(probed.counts)
    assert solve(HARD, "sat-probing").turns == HARD_TURNS


@pytest.mark.parametrize("options", ["twins=on", "twins=off", "encoding=compact"])
def test_simulation_spares_probes_and_loses_no_lemma(options):
    on, off = (
        solve(MEDIUM, f"sat-probing:ration=off,{options},simulate={switch}").counts
        for switch in ("on", "off")
    )
    assert on["simulated_positions"] > 0 and "simulated_positions" not in off
    assert on["lemmas"] == off["lemmas"]
    assert on["decisions"] < off["decisions"]


@pytest.mark.parametrize("solver", ["maplesat", "maplecm"])
def test_a_solver_that_counts_no_propagations_still_earns_its_probes(solver):
    counts = solve(HARD, f"sat-probing:solver={solver}", max_turns=34).counts
    assert "propagations" not in counts
    assert counts["lemmas"] > 0


@pytest.mark.parametrize("method", ["sat", "sat-probing"])
def test_a_large_board_with_few_molecules_that_matter(method):
    wall = [Molecule(1, ((1, 1), (2, 1))), *[Molecule(n, ((n, 9),)) for n in range(2, 12)]]
    board = Board(frozenset((x, y) for x in range(1, 13) for y in range(10)), (0, 0))
    level = Level((Molecule(0, ((1, 0),)), *wall), board=board)
    blocked = Level((*level.molecules[:2], Molecule(12, ((0, 0),)), *wall[1:]), board=board)
    assert len(answer_of(method, level).plan) == 1
    assert (
        len(answer_of(method, blocked).plan)
        == len(answer_of("bfs", blocked.keeping([0, 1, 12])).plan)
        > 2
    )


def test_a_large_board_gets_a_wider_formula_when_the_horizon_outgrows_it():
    # The Virus is two steps from the exit, but the long enzyme takes six to clear the way.
    tower = [" ."] * 6 + [" 1"] * 5 + ["E10"] + [" 1"] * 5
    level = sketch(*tower, "", "2.3.4.5.6.7.8.9", *["." * 15] * 3, max_turns=8)
    assert is_large(level)
    assert len(answer_of("sat-probing", level).plan) == 8


def test_one_command_always_gives_the_same_plan_route_and_counts():
    def facts(hash_seed):
        (result,) = json_lines(
            cli("solve", CROWDED, "--json", env={"PYTHONHASHSEED": hash_seed}).stdout
        )
        return result["plan"], result["route"], result["counts"]

    assert facts("1") == facts("2")
    assert facts("3")[1] != "frontier"  # so routes did take turns


@pytest.mark.parametrize("method", ["sat-unrolled", "sat-probing", "sat-frontier"])
def test_a_seed_changes_the_search_but_not_the_answer(method):
    results = [solve(EASY, f"{method}:seed={seed}") for seed in (1, 1, 2)]
    assert {result.turns for result in results} == {8}
    assert results[0].counts == results[1].counts != results[2].counts


@pytest.mark.parametrize("method", ["sat-unrolled", "sat-probing"])
def test_one_remark_at_horizon_1000(tmp_path, method):
    (tmp_path / "stuck").write_text(".\n...\n1#...\n..1.00..\n1....\n...\n.\n")
    run = cli("solve", tmp_path / "stuck", "--method", method, "--max-turns", 1100)
    assert (run.returncode, run.stderr.count('cannot conclude "unsolvable"')) == (1, 1)
    assert (
        "cannot"
        not in cli("solve", tmp_path / "stuck", "--method", method, "--max-turns", 990).stderr
    )
