"""Methods against bfs on random levels:  python -m benchmarks.differential [LEVELS]

No bound may lie above the optimum and no plan below it, and an exact method has to meet it.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import product
from math import inf
from random import Random
from unittest.mock import patch

from planner import Answer, Board, Level, Molecule, Progress, Status
from planner.methods.progress import Settled
from planner.methods.sat import portfolio
from planner.methods.sat.backends.work import work_in
from planner.puzzle.rules import require_win
from planner.solving.table import resolve

# Small levels would never reach the flow encoding and the plan finders of `sat`.
AS_IF_LARGE = ("sat:bound=0", "sat:beam=off")
EXACT = (
    "sat",
    *AS_IF_LARGE,
    "sat-probing:ration=off",
    "sat-probing:ration=off,encoding=compact",
    "sat-unrolled:encoding=compact",
    "sat-flow",
)
INEXACT = ("beam", "sat-parallel")
INEXACT_WORK = 100_000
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
        if id_ == 0:  # the Virus always gets a place, if only a single cell
            places = places[len(places) // 2 :] or [{free[-1]}]
        if places:
            cells = random.choice(places)
            molecules.append(Molecule(id_, tuple(cells)))
            free = [cell for cell in free if cell not in cells]
    return Level(tuple(molecules), frozenset(dead), board)


def disagreements(seeds: Iterable[int]) -> tuple[list[str], Counter[str]]:
    faults = []
    tally = Counter[str]()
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
        for method in (*EXACT, *INEXACT):
            answer, progress = _run(method, level.limited_to(turns or HOPELESS_TURNS))
            tally[f"plans by {method}"] += bool(answer.plan or progress.best_plan)
            if fault := _fault(level, answer, progress, turns, is_exact=method in EXACT):
                faults.append(f"seed {seed}: {method} {fault}, and bfs says {turns}")
    return faults, tally


def _run(method: str, level: Level) -> tuple[Answer, Progress]:
    def stop_if_inexact(progress: Progress) -> None:
        if method in INEXACT and work_in(progress.counts) > INEXACT_WORK:
            raise Settled(Answer(Status.UNKNOWN))

    progress = Progress(stop_if_inexact)
    as_if_large = patch.object(portfolio, "is_large", _always)
    with as_if_large if method in AS_IF_LARGE else nullcontext():
        return resolve(method).run(level, progress), progress


def _always(level: Level) -> bool:
    return True


def _fault(
    level: Level, answer: Answer, progress: Progress, turns: int | None, *, is_exact: bool
) -> str | None:
    optimum = inf if turns is None else turns
    for plan in (answer.plan, progress.best_plan):
        if plan is not None:
            require_win(level, plan)
            if len(plan) < optimum:
                return f"has a plan of {len(plan)} turns"
    if progress.lower_bound > optimum:
        return f"has a bound of {progress.lower_bound}"
    if is_exact or answer.status is not Status.UNKNOWN:
        claimed = None if answer.plan is None else len(answer.plan)
        return None if claimed == turns else f"says {answer}"
    return None


if __name__ == "__main__":
    found, counts = disagreements(range(int(sys.argv[1]) if sys.argv[1:] else 8000))
    print(*found, dict(counts), f"{len(found)} disagreements", sep="\n")
    sys.exit(bool(found))
