"""The study's levels. Any clone makes the same ones, and a larger sample begins with a smaller.

`search` has a say in `pairs`, `picked` and `deeper`. No other level is solved or left out.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice, product
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.suites import DENSE_SIDES, LARGE, RECIPES, large_level
from planner import Level, Molecule, format_level, generate
from planner.puzzle.board import Cell

SEED = 19
CENSUS_DEPTHS = (10, 70, 30, 110, 50, 90, 20, 80, 40, 130, 60, 100)  # each stands for ten depths
CROWDED_DEPTHS = (10, 30, 20, 40)
SINGLES = 3  # one-cell enzymes that make a level crowded
LOOSE_ENZYMES = 8
DENSE_FILLS = (45, 55)

_FAR_PLACEMENTS = ((3, 1), (4, 2), (5, 3), (4, 4), (3, 5))  # six steps from the exit
_SECOND_CELLS = ((1, 0), (0, 1), (1, 1), (1, -1))  # from the first


def census(count: int) -> list[Level]:
    """Tight levels from the box, spread over the depths."""
    depths = islice(cycle(CENSUS_DEPTHS), count)
    return [_from_census(depth, SEED + number) for number, depth in enumerate(depths)]


def crowded(count: int) -> list[Level]:
    """Census levels with one-cell enzymes dropped on. That leaves many without a plan."""
    levels = []
    for number, depth in enumerate(islice(cycle(CROWDED_DEPTHS), count)):
        level = _from_census(depth, 1000 * SEED + number)
        random = Random(f"crowded {number}")
        for cell in random.sample(_free_cells(level), SINGLES):
            level = _with_enzyme(level, (cell,))
        levels.append(level)
    return levels


def loose(count: int) -> list[Level]:
    """Enzymes of one or two cells anywhere, and the Virus as far from the exit as it can be."""
    levels = []
    for number in range(count):
        random = Random(f"loose {SEED} {number}")
        x, y = random.choice(_FAR_PLACEMENTS)
        level = Level((Molecule(0, ((x, y), (x + 1, y))),))
        while len(level.molecules) <= LOOSE_ENZYMES:
            free = _free_cells(level)
            x, y = random.choice(free)
            dx, dy = random.choice(_SECOND_CELLS)
            cells = ((x, y), (x + dx, y + dy))[: random.choice([1, 2])]
            if set(cells) <= set(free):
                level = _with_enzyme(level, cells)
        levels.append(level)
    return levels


def pairs(count: int) -> list[Level]:
    """Seven two-cell molecules. `generate` climbs to deep ones with the code of `search`."""
    return _by_recipe("pairs", count)


def picked(count: int) -> list[Level]:
    """Crowded levels that have a plan: `generate` keeps those that `search` solves."""
    return _by_recipe("crowded", count)


def deeper(count: int) -> list[Level]:
    """Loose levels of ten turns or more: `generate` keeps those that `search` solves."""
    return _by_recipe("loose", count)


def large(count: int) -> list[Level]:
    """Open square boards of 100 to 400 cells."""
    sides = islice(cycle(LARGE), count)
    return [
        large_level(side, LARGE[side], Random(f"large {SEED} {number}"))
        for number, side in enumerate(sides)
    ]


def dense(count: int) -> list[Level]:
    """Full square boards of 64 to 400 cells."""
    kinds = islice(cycle(product(DENSE_FILLS, DENSE_SIDES)), count)
    return [
        generate(source="dense", side=side, fill=fill, count=1, seed=100 * SEED + number)[0].level
        for number, (fill, side) in enumerate(kinds)
    ]


KINDS: dict[str, Callable[[int], list[Level]]] = {
    kind.__name__: kind for kind in (census, pairs, crowded, picked, loose, deeper, large, dense)
}


def sample(home: Path, counts: dict[str, int]) -> list[Path]:
    """So many levels of each kind, as files `KIND/N.json`. They have no turn limit."""
    paths = []
    for kind, count in counts.items():
        wanted = [home / kind / f"{number}.json" for number in range(1, count + 1)]
        if not all(path.exists() for path in wanted):
            (home / kind).mkdir(parents=True, exist_ok=True)
            for path, level in zip(wanted, KINDS[kind](count), strict=True):
                path.write_text(format_level(level.limited_to(None)))
        paths += wanted
    return paths


def _by_recipe(name: str, count: int) -> list[Level]:
    recipe: dict[str, Any] = RECIPES[name] | {"count": count}
    return [each.level for each in generate(seed=SEED, timeout=3600, **recipe)]


def _from_census(depth: int, seed: int) -> Level:
    return generate(source="census", turns=(depth, depth + 9), count=1, seed=seed)[0].level


def _free_cells(level: Level) -> list[Cell]:
    taken = {cell for molecule in level.molecules for cell in molecule.cells}
    return sorted(level.open_cells - taken - {level.board.exit})


def _with_enzyme(level: Level, cells: tuple[Cell, ...]) -> Level:
    return replace(level, molecules=(*level.molecules, Molecule(max(level.ids) + 1, cells)))
