"""The SAT methods against bfs on random levels:  python -m benchmarks.differential [LEVELS]"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from itertools import product
from random import Random

from planner import Board, Level, Molecule, Progress, Status
from planner.methods.table import resolve
from planner.puzzle.rules import require_win

METHODS = (
    "sat",
    "sat-probing:ration=off",
    "sat-probing:ration=off,encoding=compact",
    "sat-unrolled:encoding=compact",
)
HOPELESS_TURNS = 6  # how far a method must go on a level without a plan


def random_level(seed: int) -> Level:
    """On a diamond or a ragged rectangle; full of twins, and of shapes that touch at corners."""
    random = Random(seed)
    board = Board.diamond(random.choice([2, 3]))
    if random.random() < 0.5:
        grid = product(range(random.randint(3, 6)), range(random.randint(3, 4)))
        ragged = [cell for cell in grid if random.random() < 0.95]
        board = Board(frozenset(ragged), random.choice([(-1, 1), (1, -1), (1, 1)]))
    free = sorted(board.cells)
    dead = [free.pop(random.randrange(len(free))) for _ in range(random.randrange(3))]
    molecules: list[Molecule] = []
    for id_ in [0, *sorted(random.sample(range(1, 12), random.randint(1, 5)))]:
        shape = [(0, 0)]
        for _ in range(random.choice([0, 1, 1, 1, 2, 2]) if id_ else random.randrange(2)):
            x, y = random.choice(shape)
            shape.append((x + random.randint(-1, 1), y + random.randint(-1, 1)))
        if molecules and random.random() < 0.4:
            shape = list(random.choice(molecules).shape)
        places = [{(x + dx, y + dy) for dx, dy in shape} for x, y in free]
        places = [cells for cells in places if cells <= set(free)]
        if places := places if id_ else places[len(places) // 2 :] or [{free[-1]}]:
            molecules.append(Molecule(id_, tuple(cells := random.choice(places))))
            free = [cell for cell in free if cell not in cells]
    return Level(tuple(molecules), frozenset(dead), board)


def disagreements(seeds: Iterable[int]) -> tuple[list[str], Counter[str]]:
    faults, tally = [], Counter[str]()
    for seed in seeds:
        level = random_level(seed)
        truth = resolve("bfs:max_positions=2000").run(level, Progress())
        if truth.status is Status.UNKNOWN:
            continue
        turns = None if truth.plan is None else len(truth.plan)
        shapes = [molecule.shape for molecule in level.molecules[1:] if len(molecule.cells) > 1]
        kinds = {
            "compared": True,
            "twins": len(set(shapes)) < len(shapes),
            "custom board": level.board != Board.diamond(3),
            "unsolvable": turns is None,
            "8+ turns": (turns or 0) >= 8,
        }
        tally.update(kind for kind, holds in kinds.items() if holds)
        for method in METHODS:
            answer = resolve(method).run(level.limited_to(turns or HOPELESS_TURNS), Progress())
            if answer.plan is not None:
                require_win(level, answer.plan)
            if (None if answer.plan is None else len(answer.plan)) != turns:
                faults.append(f"seed {seed}: {method} says {answer}, and bfs {turns}")
    return faults, tally


if __name__ == "__main__":
    found, counts = disagreements(range(int(sys.argv[1]) if sys.argv[1:] else 8000))
    print(*found, dict(counts), f"{len(found)} disagreements", sep="\n")
    sys.exit(bool(found))
