from itertools import combinations, count, product
from random import Random

import pytest
from pysat.solvers import Solver

from planner import Board, Direction, Level, Molecule, is_won, legal_turns, load_level
from planner.encodings.cells import CellEncoding
from planner.encodings.cnf import AtMostOne, less_than
from planner.encodings.compact import CompactEncoding
from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.puzzle.box import normal
from planner.puzzle.geometry import can_interlock
from planner.puzzle.rules import require_win
from tests.support import EASY, EASY_TURNS, LARGER, random_level, sketch

ENCODINGS = pytest.mark.parametrize("encoding", [PlacementEncoding, CompactEncoding, CellEncoding])
INTERLOCKED = [
    sketch("E0......", "..12....", "..21....", "........"),
    sketch("E0.....", "..12...", "..23...", "..31...", "......."),  # a cycle of three
    sketch("E0......", "..12....", "..23....", "..34....", "..41....", "........"),
    sketch("E0.....", ".1.1...", ".121...", ".......", "......."),
    sketch("E0.....", "..111..", "..121..", "..111..", "......."),
]


def models(turn, clauses=None):
    """Each distinct (move, true variables of the next position) that the clauses allow."""
    watched = [v + turn.stride for v in range(1, turn.position_size + 1)]
    watched += [choice for choices in turn.choose for choice in choices.values()]
    found = set()
    with Solver(bootstrap_with=[*(clauses or turn.clauses), *turn.start()]) as solver:
        while solver.solve():
            model = solver.get_model()
            placed = frozenset(v - turn.stride for v in model[turn.stride :] if v > 0)
            found.add((None if turn.relaxed else turn.move_in(model), placed))
            solver.add_clause([-model[v - 1] for v in watched])
    return found


def legal(turn):
    level = turn.level
    if is_won(level, level.start):
        return {(None, frozenset(turn.literals(level.start)))}
    return {(t.move, frozenset(turn.literals(t.after))) for t in legal_turns(level, level.start)}


@ENCODINGS
def test_the_models_of_a_turn_are_exactly_the_legal_moves(encoding):
    chains = 0
    for level in [*INTERLOCKED, load_level(LARGER), *[random_level(s, 7) for s in range(250)]]:
        random = Random(0)
        for _ in range(3):
            assert models(encoding(level)) == legal(encoding(level)), level
            turns = list(legal_turns(level, level.start))
            chains += sum(len(turn.pushed) > 1 for turn in turns)
            level = level.starting_at(random.choice(turns).after) if turns else level
    assert chains > 50  # or the sample would say little about pushing


@pytest.mark.parametrize(
    "family",
    ["move_choice", "collisions", "inertia", "push_propagation", "push_contact", "push_acyclicity"],
)
@pytest.mark.parametrize("encoding", [PlacementEncoding, CompactEncoding])
def test_that_comparison_notices_a_missing_family(family, encoding):
    def differs(level):
        turn = encoding(level)
        rest = [c for each in turn.families() if each.__name__ != family for c in each()]
        return models(turn, rest) != legal(turn)

    assert any(map(differs, INTERLOCKED))


def test_a_relaxed_turn_moves_any_set_in_one_direction():
    for level in map(random_level, range(60)):
        turn, expected = PlacementEncoding(level, relaxed=True), set()
        for direction in Direction:
            for position in product(*[(at, direction.ahead(at)) for at in level.start]):
                placed = zip(level.molecules, position, strict=True)
                cells = [cell for molecule, at in placed for cell in molecule.cells_at(at)]
                if len(set(cells) & level.open_cells) == len(cells):
                    expected.add((None, frozenset(turn.literals(position))))
        assert models(turn) == expected


@ENCODINGS
@pytest.mark.parametrize("slack", [-1, 0, 1, 4])
def test_the_formula_means_at_most_so_many_turns(encoding, slack):
    level, horizon = load_level(EASY), EASY_TURNS + slack
    formula = Unrolled(encoding(level))
    clauses = list(formula.formula(horizon))
    assert len(clauses) == formula.clause_count(horizon)
    assert max(abs(v) for clause in clauses for v in clause) == formula.variable_count(horizon)
    with Solver(bootstrap_with=clauses) as solver:
        assert solver.solve() == (slack >= 0)
        if slack >= 0:
            require_win(level, formula.plan_in(solver.get_model(), horizon))


@pytest.mark.parametrize("size", [1, 5, 31, 36, 37])
def test_at_most_one(size):
    spare, literals = count(size + 1), list(range(1, size + 1))
    clauses = list(AtMostOne(size, lambda *_: next(spare)).clauses(literals))
    with Solver(bootstrap_with=clauses) as solver:
        for first, second in product(literals, repeat=2):
            assert solver.solve([first, second]) == (first == second)


def test_a_turn_grows_linearly_with_the_board():
    def clauses_per_cell(radius):
        molecules = tuple(Molecule(n, ((radius, radius - 2 + n),)) for n in range(5))
        level = Level(molecules, board=Board.diamond(radius))
        return len(PlacementEncoding(level).clauses) / len(level.open_cells)

    assert clauses_per_cell(13) < 1.1 * clauses_per_cell(5)


def test_the_compact_turn_grows_linearly_with_the_molecules():
    def clauses(count):
        least_cells = [(3 * (n % 6), 3 * (n // 6)) for n in range(count)]
        molecules = [Molecule(n, ((x, y), (x + 1, y + 1))) for n, (x, y) in enumerate(least_cells)]
        board = Board(frozenset(product(range(18), repeat=2)), (-1, 0))
        return len(CompactEncoding(Level(tuple(molecules), board=board)).clauses)

    assert clauses(32) < 2 * clauses(16) < 4 * clauses(8)


def test_shapes_that_get_no_order_need_none():
    """On boards packed with them, a cycle would show if there was one."""
    shapes = [s for s in map(normal, subsets_of_a_square()) if not can_interlock(s)]
    assert {((0, 0), (1, 1)), ((0, 0), (0, 1), (1, 0), (2, 0), (2, 1))}.isdisjoint(shapes)
    for seed in range(40):
        random, free, molecules = Random(seed), set(product(range(1, 6), repeat=2)), []
        for _ in range(200):
            shape, x, y = random.choice(shapes), random.randrange(6), random.randrange(6)
            if len(shape) > 2 and free >= (cells := {(x + dx, y + dy) for dx, dy in shape}):
                molecules.append(Molecule(len(molecules), tuple(cells)))
                free -= cells
        board = Board(frozenset(product(range(7), repeat=2)), (-1, 0))
        turn = CompactEncoding(Level(tuple(molecules), board=board))
        assert not turn.rank and models(turn) == legal(turn)


def subsets_of_a_square():
    cells = list(product(range(3), repeat=2))
    return [subset for size in range(1, 7) for subset in combinations(cells, size)]


@pytest.mark.parametrize("bits", [1, 3])
def test_less_than(bits):
    low, high, ties = (list(range(2 + n * bits, 2 + (n + 1) * bits)) for n in range(3))
    with Solver(bootstrap_with=list(less_than(1, low, high, ties))) as solver:
        for a, b in product(product([-1, 1], repeat=bits), repeat=2):
            values = [sign * v for sign, v in zip(a + b, low + high, strict=True)]
            assert solver.solve([1, *values]) == (a < b)
            assert solver.solve([-1, *values])
