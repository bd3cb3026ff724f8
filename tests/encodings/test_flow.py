"""Every plan gives a model of the flow formula, and with its loop clauses only a plan does."""

from collections import Counter
from functools import cache
from hashlib import sha256
from itertools import chain
from random import Random

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import planner
from planner import FlowEncoding, Formula, InputError, Progress, decode, export, generate, solve
from planner.encodings.cnf import name_of
from planner.encodings.unrolled_flow import UnrolledFlow
from planner.methods.contract import Crash
from planner.puzzle.geometry import can_interlock
from planner.puzzle.rules import IllegalMove, require_win
from planner.solving.table import with_options
from tests.encodings.plans import INTERLOCKED, cases, small_level
from tests.support import EASY, EASY_TURNS, ROOT, answer_of, cli, csv_rows, random_level, sketch

FAMILIES = [family.__name__ for family in UnrolledFlow(INTERLOCKED).turn.families()]
EXAMPLE = ROOT / "examples" / "my_flow_encoding.py"


def kinds_of(level):
    least_ids = {}
    return [0, *[least_ids.setdefault(each.shape, each.id) for each in level.molecules[1:]]]


def facts_of_position(level, position):
    for kind, molecule, p in zip(kinds_of(level), level.molecules, position, strict=True):
        yield "at", kind, p
        yield from (("occupied", cell) for cell in molecule.cells_at(p))


def facts_of_turn(level, before, move, after):
    """What is true in it, by the meanings that the encoding gives its variables."""
    yield "heading", move.direction.name if move else "DOWN"
    for molecule, p, q in zip(level.molecules, before, after, strict=True):
        if p != q:
            yield from (("leaves", cell) for cell in molecule.cells_at(p))
            yield from (("enters", cell) for cell in molecule.cells_at(q))
        if move and move.molecule == molecule.id:
            yield from [("chosen", p), ("column", "chosen", p[0]), ("row", "chosen", p[1])]
    yield from [("column", "Virus", after[0][0]), ("row", "Virus", after[0][1])]


def steps_of(level, plans, horizon):
    """Each turn of the plans, and of the idle ones after them, once."""
    steps = set()
    for plan in plans:
        positions = [level.start, *[turn.after for turn in plan]]
        positions += positions[-1:] * (horizon - len(plan))
        moves = [turn.move for turn in plan] + [None] * (horizon - len(plan))
        steps.update(zip(range(horizon), positions, moves, positions[1:], strict=False))
    return steps


def any_groups(level, steps, random):
    """Of placements that hold together at some time, or they would say nothing, and of others."""
    positions = sorted({before for _, before, _, _ in steps})
    for position in random.sample(positions, min(4, len(positions))):
        placed = list(zip(kinds_of(level), position, strict=True))
        yield tuple(random.sample(placed, random.randint(1, len(placed))))
    yield tuple(random.choices(list(UnrolledFlow(level).turn.at), k=3))


def broken_clauses(encoding, level, horizon, plans):
    steps = steps_of(level, plans, horizon)
    turn = UnrolledFlow(level, encoding).turn
    loops = map(turn.loop, any_groups(level, steps, Random(horizon)))
    clauses = [*chain(*[family() for family in turn.families()], *loops)]
    numbers = {name: number for number, name in enumerate(turn.names, 1)}
    all_false = {-v for v in range(1, turn.variable_count(1) + 1)}

    @cache
    def number_of(fact):
        return numbers[name_of(fact[0], fact[1:])]

    for t, before, move, after in steps:
        now = chain(facts_of_position(level, before), facts_of_turn(level, before, move, after))
        true = {number_of(fact) for fact in now}
        true |= {number_of(fact) + turn.stride for fact in facts_of_position(level, after)}
        literals = true | all_false.difference(-v for v in true)
        later = [[v - turn.stride for v in clause] for clause in turn.goal(t + 1, horizon)]
        first = [] if t else [*turn.start(), *turn.goal(0, horizon)]
        yield from filter(literals.isdisjoint, chain(clauses, later, first))


def test_every_plan_gives_a_model_with_any_groups():
    levels = {}
    for level, horizon, plans in cases(4500):
        assert not list(broken_clauses(FlowEncoding, level, horizon, plans)), (level, horizon)
        shapes = [enzyme.shape for enzyme in level.molecules[1:]]
        traits = {
            "odd shapes": any(map(can_interlock, shapes)),
            "twins": len(set(shapes)) < len(shapes),
            "an enzyme like the Virus": level.molecules[0].shape in shapes,
            "a pushed Virus": any(0 in turn.pushed for plan in plans for turn in plan),
            "several wins": len({plan[-1].after[0] for plan in plans}) > 1,
            "idle turns": any(len(plan) < horizon for plan in plans),
        }
        levels.setdefault(level, set()).update(name for name, holds in traits.items() if holds)
    seen = Counter(name for traits in levels.values() for name in traits)
    assert len(levels) > 2000
    assert all(seen[name] >= 30 for name in traits), seen  # or the sample would say little


def knotted_level(seed):
    """Two enzymes that interlock, which random shapes seldom do, among others."""
    random = Random(seed)
    free = [(x, y) for x in range(random.randint(4, 5)) for y in range(random.randint(3, 4))]
    board = planner.Board(frozenset(free), random.choice([(-1, 0), (-1, 1), (1, -1), (0, 0)]))
    x, y = random.randrange(2), random.randrange(2)
    knot = random.choice(
        [
            [((x, y), (x + 1, y + 1)), ((x + 1, y), (x, y + 1))],
            [((x, y), (x + 2, y)), ((x + 1, y), (x + 3, y))][: 2 - x] + [((x + 1, y),)] * x,
        ]
    )
    free = [cell for cell in free if cell not in chain(*knot)]
    singles = random.sample(free[:-1], random.randint(1, 3))
    pieces = [(free[-1],), *knot, *[(cell,) for cell in singles[1:]]]
    molecules = tuple(planner.Molecule(id_, cells) for id_, cells in enumerate(pieces))
    return planner.Level(molecules, frozenset(singles[:1]), board)


@cache
def decided_level(seed):
    """With a turn limit at its fewest turns, or a low one if it has no plan."""
    level = [random_level, knotted_level, lambda seed: small_level(Random(seed))][seed % 3](seed)
    truth = answer_of("bfs:max_positions=250", level)
    if truth.status == "unknown":
        return None
    turns = None if truth.plan is None else len(truth.plan)
    return level.limited_to(6 if turns is None else turns), turns


def disagreements(encoding, seeds, tally):
    for seed in range(seeds):
        if not decided_level(seed):
            continue
        level, turns = decided_level(seed)
        progress = Progress()
        method = with_options("sat-flow", encoding=encoding, prune=seed % 4 > 0, seed=seed % 2)
        try:
            plan = method.run(level, progress).plan
            if plan is not None:
                require_win(level, plan)
        except (Crash, IllegalMove):
            yield level
            continue
        tally.update(levels=1, solvable=bool(turns), with_loops="groups" in progress.counts)
        if turns != (None if plan is None else len(plan)):
            yield level


def test_the_method_agrees_with_bfs():
    tally = Counter()
    assert not list(disagreements(FlowEncoding, 3000, tally))
    assert tally["levels"] > 2000 and tally["solvable"] > 800 and tally["with_loops"] > 50, tally


def mutant(family, change):
    def changed(turn, *arguments):
        return change(list(getattr(FlowEncoding, family)(turn, *arguments)))

    return type("Mutant", (FlowEncoding,), {family: changed})


def too_strict(clauses):
    """The last literal of each is flipped or, in a long one, left out."""
    return [[*clause[:-1], -clause[-1]] if len(clause) < 4 else clause[:-1] for clause in clauses]


@pytest.mark.parametrize("family", [*FAMILIES, "start", "goal", "loop"])
def test_a_family_that_is_too_strict_is_caught(family):
    faulty = mutant(family, too_strict)
    assert any(any(broken_clauses(faulty, *case)) for case in cases(300))
    assert not planner.audit(faulty, levels=20)


@pytest.mark.parametrize("family", [*FAMILIES, "start", "goal", "loop"])
def test_a_family_that_is_missing_is_caught(family):
    """But two are implied, and loop clauses stand in for `support` when they are needed."""
    faulty = mutant(family, lambda clauses: [])
    is_needed = family not in ("cover", "one_virus", "support")
    assert any(disagreements(faulty, 150, Counter())) == is_needed
    assert bool(planner.audit(faulty, levels=20)) != is_needed


def test_the_clauses_are_frozen():
    """Certificates name this encoding. Never change the digest: add an encoding instead."""
    digest = sha256()
    for seed in range(60):
        turn = UnrolledFlow(small_level(Random(seed))).turn
        families = {family.__name__: list(family()) for family in turn.families()}
        ends = [*turn.start(), *turn.goal(seed % 3, seed % 7), *turn.loop(tuple(turn.at)[-2:])]
        digest.update(repr((turn.names, families, ends)).encode())
    assert digest.hexdigest().startswith("063608393b94ff73c85f8a44f4caabd4")


def test_interlocked_enzymes_do_not_get_out_of_the_way_for_free():
    result = solve(INTERLOCKED, "sat-flow")
    assert (result.turns, result.counts["groups"] > 0) == (7, True)


def test_a_model_that_is_no_plan_is_never_taken_for_one(tmp_path):
    formula = Formula(INTERLOCKED, 6, "flow")
    solver = Solver(bootstrap_with=formula.cnf)
    assert solver.solve()
    with pytest.raises(InputError, match="this is no plan"):
        formula.decode(solver.get_model())
    (tmp_path / "model").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0\n")
    with pytest.raises(InputError, match="this is no plan"):
        decode(INTERLOCKED, tmp_path / "model", encoding="flow")
    exported = export(INTERLOCKED, "dimacs", horizon=6, encoding="flow")
    assert "only if" not in exported and "expected: unknown" in exported
    while solver.solve():
        clauses = formula.loop_clauses(solver.get_model())
        assert clauses
        solver.append_formula(clauses)


@pytest.mark.parametrize("encoding", ["flow", EXAMPLE])
@pytest.mark.parametrize("slack", [0, 3])
def test_an_export_is_decoded(tmp_path, encoding, slack):
    text = export(EASY, "dimacs", horizon=EASY_TURNS + slack, encoding=encoding)
    cnf = CNF(from_string=text)
    assert f" {len(cnf.clauses)}\n" in text and "c 1 occupied((-1,3))@0\n" in text
    solver = Solver(bootstrap_with=cnf)
    assert solver.solve()
    (tmp_path / "model").write_text(f"SAT\n{' '.join(map(str, solver.get_model()))} 0\n")
    plan = decode(EASY, tmp_path / "model", encoding=encoding).plan
    assert EASY_TURNS <= len(plan) <= EASY_TURNS + slack


@pytest.mark.parametrize("true", [[], range(1, 2000), range(1, 2000, 3), [10**9]])
def test_what_is_no_model_at_all_is_refused(true):
    with pytest.raises(InputError, match="this is no plan"):
        Formula(EASY, EASY_TURNS, "flow").decode(true)


def test_variables_by_name_and_every_shortest_plan():
    formula, plans = Formula(EASY, EASY_TURNS, "flow"), set()
    assert formula.names[formula.variable("heading", "LEFT", turn=2)] == "heading(LEFT)@2"
    with Solver(bootstrap_with=formula.cnf) as solver:
        while solver.solve():
            model = solver.get_model()
            assert formula.decode(model) not in plans
            plans.add(formula.decode(model))
            solver.add_clause([-model[v - 1] for v in formula.projection])
    assert plans == set(planner.shortest_plans(EASY, 100).plans)


@pytest.mark.parametrize("level", [sketch("E..0", "..1."), sketch("E#.0", "#.1.")])
@pytest.mark.parametrize("horizon", [0, 2])
@pytest.mark.parametrize("encoding", ["flow", "pruned"])
def test_a_horizon_below_the_distance_has_no_model(level, horizon, encoding):
    assert not Solver(bootstrap_with=Formula(level, horizon, encoding).cnf).solve()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: export(EASY, "wcnf", horizon=7, encoding="flow"), "takes pruned-ranked"),
        (lambda: Formula(EASY, 7, "flow", goal={}), "its only goal is the exit"),
        (lambda: solve(EASY, "sat-unrolled:encoding=flow"), "its method is sat-flow"),
        (lambda: solve(EASY, f"sat-probing:encoding={EXAMPLE}"), "its method is sat-flow"),
        (lambda: solve(EASY, "sat-flow:encoding=cells"), "are sat-unrolled and sat-probing"),
    ],
)
def test_where_it_would_mislead_it_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("method", ["sat:beam=off,", "sat-flow:"])
def test_pruning_spares_clauses(method):
    (made,) = generate(source="dense", side=16, fill=20, count=1)
    pruned, whole = (solve(made.level, f"{method}prune={switch}") for switch in ("on", "off"))
    assert pruned.turns == whole.turns
    assert 1.5 * pruned.counts["clauses"] < whole.counts["clauses"]


def test_a_subclass_is_audited_and_compared(tmp_path):
    assert cli("audit", EXAMPLE, "--levels", 30).returncode == 0
    methods = ["--method=sat-flow", f"--method=sat-flow:encoding={EXAMPLE}"]
    assert cli("compare", EASY, *methods, "--out", tmp_path).returncode == 0
    rows = sorted(csv_rows(tmp_path / "results.csv"), key=lambda row: len(row["label"]))
    assert [row["turns"] for row in rows] == [str(EASY_TURNS)] * 2
    assert int(rows[0]["clauses"]) < int(rows[1]["clauses"])


def test_a_false_bound_from_a_subclass_is_withdrawn(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from planner import FlowEncoding\n"
        "class Encoding(FlowEncoding):\n"
        "    def families(self):\n"
        "        return [*super().families(), self.never_twice]\n"
        "    def never_twice(self):\n"
        "        return [[-h, -h - self.stride] for h in self.heading.values()]\n"
    )
    level = planner.format_level(sketch("E..0"))
    run = cli("solve", "-", f"--method=sat-flow:encoding={tmp_path / 'mine.py'}", stdin=level)
    assert (run.returncode, run.stdout) == (4, "")


def test_a_fault_in_a_subclass_is_named_before_anything_is_exported(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from planner import FlowEncoding\n"
        "class Encoding(FlowEncoding):\n"
        "    def goal(self, t, horizon): return self.nothing\n"
    )
    run = cli("export", EASY, "--format=dimacs", "--horizon=3", "--encoding", tmp_path / "mine.py")
    assert (run.returncode, run.stdout, "mine.py: line 3" in run.stderr) == (2, "", True)
