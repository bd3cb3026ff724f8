"""The whole idea in one file, on python-sat alone: variables, clauses, deepening, the plan.

    python examples/whole_planner.py examples/levels/2-medium.txt

A cell is the complex number x + yi, so that a step is an addition. m, n and k are molecules, d is a
direction, t is a turn, and a placement p or q is how far a molecule has been shifted.
"""

import sys
from collections.abc import Iterator
from itertools import combinations, permutations, product
from pathlib import Path

from pysat.formula import IDPool
from pysat.solvers import Solver

STEPS = {"LEFT": -1, "UP": -1j, "RIGHT": 1, "DOWN": 1j}
DIAMOND = {complex(x, y) for x in range(7) for y in range(7) if abs(x - 3) + abs(y - 3) <= 3}
EXIT = -1 + 3j
VIRUS = 0

# 1. The level, in CodinGame's text, and the cells that each placement of a molecule covers.
words = Path(sys.argv[1]).read_text().split() if sys.argv[1:] else []
if not words or not all(word.lstrip("-").isdigit() for word in words):
    sys.exit("this reads CodinGame's text, which `virus-planner convert --to codingame` writes")
numbers = map(int, words)
max_turns = next(numbers)
dead = {complex(next(numbers), next(numbers)) for _ in range(next(numbers))}
open_cells = (DIAMOND | {EXIT}) - dead
molecules: dict[int, list[complex]] = {}
for _ in range(next(numbers)):
    m = next(numbers)
    molecules.setdefault(m, []).append(complex(next(numbers), next(numbers)))
covers: dict[int, dict[complex, set[complex]]] = {m: {} for m in molecules}
for m, cells in molecules.items():
    for p in (target - cells[0] for target in open_cells):
        if all(cell + p in open_cells for cell in cells):
            covers[m][p] = {cell + p for cell in cells}

# 2. The variables. Each statement, such as ("at", m, p, t), gets a number on first use.
pool = IDPool()


def var(*statement: object) -> int:
    return int(pool.id(statement))


# 3. The clauses of turn t, which lead from the position at t to the one at t + 1.
def exactly_one(literals: list[int]) -> Iterator[list[int]]:
    yield literals
    yield from ([-first, -second] for first, second in combinations(literals, 2))


def turn(t: int) -> Iterator[list[int]]:
    yield from exactly_one([var("heading", d, t) for d in STEPS])
    yield from exactly_one([var("chosen", m, t) for m in molecules])
    for m in molecules:
        moves = var("moves", m, t)
        pushers = [var("pushes", n, m, t) for n in molecules if n != m]
        yield [-var("chosen", m, t), moves]  # the chosen molecule moves,
        yield [-moves, var("chosen", m, t), *pushers]  # and any other only if it is pushed
        yield from exactly_one([var("at", m, p, t + 1) for p in covers[m]])
        for p in covers[m]:
            yield [-var("at", m, p, t), moves, var("at", m, p, t + 1)]  # it stays,
            for d, step in STEPS.items():  # or it takes one step, for which there must be room
                arrival = [var("at", m, p + step, t + 1)] if p + step in covers[m] else []
                yield [-var("at", m, p, t), -moves, -var("heading", d, t), *arrival]
    for m, n in permutations(molecules, 2):
        for q in covers[n]:
            entering = [var("at", m, p, t + 1) for p in covers[m] if covers[m][p] & covers[n][q]]
            yield from ([-var("at", n, q, t + 1), -at] for at in entering)  # no two overlap
            yield [-var("pushes", m, n, t), -var("at", n, q, t), *entering]  # a push needs contact
        # Pushes follow an order, or two interlocked molecules could push only each other.
        yield [-var("pushes", m, n, t), var("earlier", m, n, t)]
        yield [-var("earlier", m, n, t), -var("earlier", n, m, t)]
    for m, n, k in permutations(molecules, 3):
        yield [-var("earlier", m, n, t), -var("earlier", n, k, t), var("earlier", m, k, t)]


# 4. Deepening: ask for a win after 0, 1, 2, ... turns. The first "yes" is a shortest plan.
solver = Solver(name="cadical195")
for m in molecules:
    solver.add_clause([var("at", m, 0, 0)])
    solver.append_formula([-var("at", m, p, 0)] for p in covers[m] if p != 0)
for horizon in range(max_turns + 1):
    wins = [var("at", VIRUS, p, horizon) for p in covers[VIRUS] if EXIT in covers[VIRUS][p]]
    solver.add_clause([-var("goal", horizon), *wins])
    if solver.solve(assumptions=[var("goal", horizon)]):
        break
    solver.append_formula(turn(horizon))
else:
    sys.exit(f"no plan has {max_turns} turns or fewer")

# 5. The plan is the choices that the model makes true.
model = set(solver.get_model())
for t, m, d in product(range(horizon), molecules, STEPS):
    if var("chosen", m, t) in model and var("heading", d, t) in model:
        print(m, d)
