"""The clauses that only speed a method up must neither lose a position nor invent one."""

import pytest
from pysat.solvers import Solver

from planner import Progress, is_won, legal_turns, solve
from planner.encodings.frontier import FrontierEncoding
from planner.encodings.placements import PlacementEncoding
from planner.encodings.probed import ProbedFormula
from planner.encodings.unrolled import Unrolled
from planner.methods.sat.backends.pysat_core import PySatCore
from planner.methods.sat.unrolling.mutexes import MutexFinder
from planner.puzzle.rules import play
from tests.support import random_level, sketch

WITH_TWINS = [
    sketch("E..11.", "#0.22.", "#.33.."),
    sketch("E.1122", "#..0.."),
    sketch(" ..12.", "E0.12.", " ..33."),
    sketch(" .1.2.", "E01.2.", " ....."),
    sketch("E1.2..", "#.1.20", "#....."),
]
TURNS = 5


def unlabelled(level, position):
    virus, *enzymes = (m.cells_at(at) for m, at in zip(level.molecules, position, strict=True))
    return virus, frozenset(enzymes)


def one_turn_on(level, positions):
    """A won position idles."""
    won = {at for at in positions if is_won(level, at)}
    return won | {turn.after for at in positions - won for turn in legal_turns(level, at)}


def probed(level, probe):
    """A formula with every technique, its clauses, and with `probe` all of its lemmas."""
    formula = ProbedFormula(PlacementEncoding(level), prune=True, twins=True)
    clauses = formula.timeline.start()
    for _ in range(TURNS + 1):
        clauses += map(list, formula.grow())
    if probe:
        (backend := PySatCore("glucose4", Progress())).add(clauses)
        finder = MutexFinder(formula, backend)
        all(finder.probe())
        clauses += finder.lemmas
    return formula, clauses


def positions_at(t, formula, clauses):
    """Each position that the clauses allow at turn t, with a plan that passes through it."""
    now = formula.timeline.at(t)
    with Solver(bootstrap_with=clauses) as solver:
        while solver.solve():
            model = solver.get_model()
            placed = [
                (p, now[at])
                for least_cells in formula.turn.at
                for p, at in least_cells.items()
                if model[now[at] - 1] > 0
            ]
            yield tuple(p for p, _ in placed), formula.plan_in(model)[:t]
            solver.add_clause([-at for _, at in placed])


@pytest.mark.parametrize("probe", [False, True])
def test_the_probed_formula_reaches_what_the_rules_reach(probe):
    for level in [*WITH_TWINS, *map(random_level, range(12))]:
        if not any(legal_turns(level, level.start)):
            continue
        formula, clauses = probed(level, probe)
        positions = {level.start}
        for t in range(1, TURNS + 1):
            positions, found = one_turn_on(level, positions), []
            for position, plan in positions_at(t, formula, clauses):
                replayed = level.start
                for move in plan:
                    replayed = play(level, replayed, move).after
                assert unlabelled(level, replayed) == unlabelled(level, position)
                found.append(unlabelled(level, position))
            assert set(found) == {unlabelled(level, at) for at in positions}, level
            assert level not in WITH_TWINS or len(found) == len(set(found)), "twins are not sorted"


def test_the_frontiers_models_are_the_successors():
    # Over 30 placements take helper variables, which follow those of the twins' last placements.
    roomy = sketch("E0.....", *["......."] * 3, "......1", "......2")
    for level in [*WITH_TWINS, roomy]:
        encoding, positions = FrontierEncoding(level, symmetry=True), {level.start}
        turn = encoding.turn
        for _ in range(2):
            positions |= one_turn_on(level, positions)
        for position in positions:
            true, states = set(turn.literals(position)), set()
            given = [[v if v in true else -v] for v in range(1, turn.position_size + 1)]
            with Solver(bootstrap_with=encoding.formula() + given) as solver:
                while solver.solve():
                    states.add(
                        state := encoding.state_of(solver.get_model()[encoding.next_position])
                    )
                    solver.add_clause([-filled for filled in state])
            assert states == {
                encoding.state_of(at + turn.stride for at in turn.literals(after))
                for after in one_turn_on(level, {position})
            }


@pytest.mark.parametrize("horizon", [0, 2])
def test_a_goal_out_of_reach_makes_the_formula_unsatisfiable(horizon):
    formula = Unrolled(PlacementEncoding(sketch("E#0.")))
    clauses = list(formula.formula(horizon))
    assert len(clauses) == formula.clause_count(horizon)
    assert {abs(v) for clause in clauses for v in clause} <= set(dict(formula.names(horizon)))
    with Solver(bootstrap_with=clauses[-2:]) as solver:
        assert not solver.solve()


def test_an_encoding_of_the_users_gets_no_aids(tmp_path):
    """It may tell twins apart, as this one does: the first enzyme never moves."""
    (tmp_path / "mine.py").write_text(
        "from planner import PlacementEncoding\n"
        "class Encoding(PlacementEncoding):\n"
        "    def inertia(self):\n"
        "        yield from super().inertia()\n"
        "        yield [-self.moves[1]]\n"
    )
    level = sketch("#.2.1", "E.201", "##.##", "##.##", max_turns=6)
    for method in ("sat-probing", "sat-unrolled"):
        assert solve(level, f"{method}:encoding={tmp_path / 'mine.py'}").turns == 5
