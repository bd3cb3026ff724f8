"""The audit reaches the sizes that people run. `benchmarks.mutants` tries many more faults."""

from itertools import combinations

import pytest

import planner
from benchmarks import mutants
from planner import PlacementEncoding
from planner.audits.checking import first_fault
from planner.audits.coverage import Coverage
from planner.audits.walks import seeded_walks
from planner.encodings.table import ENCODINGS
from tests.support import EASY, HARD, LARGER, cli, sketch


class EmptyAboveThirtyPlacements(PlacementEncoding):
    def one_placement(self):
        yield from super().one_placement()
        if any(len(at) > 30 for at in self.at):
            yield []


class NoCollisionsFromTheSeventh(PlacementEncoding):
    def collisions(self):
        for m, n in combinations(self.molecules, 2):
            for here, rivals in self.overlaps(m, n) if m < 6 else ():
                yield from ([-here - self.stride, -rival - self.stride] for rival in rivals)


class OnlyShortCyclesForbidden(PlacementEncoding):
    def push_acyclicity(self):
        return super().push_acyclicity() if len(self.molecules) <= 8 else iter(())


def dropping(encoding, family, condition):
    mistake, when = mutants.MISTAKES["drops all"], mutants.CONDITIONS[condition]
    return mutants.with_mistake(ENCODINGS[encoding], family, mistake, when)


@pytest.mark.parametrize(
    ("kind", "molecules"),
    [
        (EmptyAboveThirtyPlacements, 1),
        (NoCollisionsFromTheSeventh, 8),
        (OnlyShortCyclesForbidden, 9),
        (mutants.with_short_chains(4), 6),
        (mutants.with_narrow_fans(2), 4),
        (mutants.with_few_moving(ENCODINGS["compact"], 11), 12),
        (dropping("cells", "inertia", "above 100 cells"), 2),
        (dropping("compact", "push_contact", "with a shape of 6"), 2),
    ],
)
def test_a_fault_that_needs_size_is_found_and_cut_down(kind, molecules):
    fault = planner.audit(kind, levels=100).fault
    assert molecules <= len(fault.level.molecules) <= molecules + 1
    assert first_fault(kind, fault.level, fault.played).cause == fault.cause
    assert first_fault(kind.__base__, fault.level, fault.played) is None


def test_generated_mutants_are_caught_unless_they_are_harmless():
    original, verdicts = PlacementEncoding(mutants.PROBE), []
    for family in ("dead_cells", "collisions", "play_until_won", "move_choice"):
        kind = dropping("placements", family, "always")
        is_faulty = mutants.differs(original, kind(mutants.PROBE))
        assert bool(planner.audit(kind, levels=20).fault) == is_faulty
        verdicts.append(is_faulty)
    assert verdicts == [False, True, True, True]


def test_the_seeded_levels_reach_every_size():
    coverage = Coverage()
    for level, moves, _ in seeded_walks(300, seed=0):
        coverage.add(level, moves)
    least = {"board cells": 400, "molecules": 24, "shape cells": 6, "placements": 300}
    least |= {"pushed": 12, "chain": 12, "fan": 6, "cycle": 8, "walk": 12}
    assert {size: min(least[size], n) for size, n in coverage.highest.items()} == least


def test_coverage_tells_chains_from_fans_and_cycles():
    coverage = Coverage()
    coverage.add(sketch("E.....", ".0123.", ".04...", "......"), ())
    assert [coverage.highest[size] for size in ("pushed", "chain", "fan", "cycle")] == [4, 3, 2, 0]
    coverage.add(sketch("E...", ".01.", ".12.", ".20."), ())
    assert coverage.highest["cycle"] == 3


def test_it_walks_the_users_levels_to_the_exit(tmp_path):
    found = planner.audit("compact", on=[HARD])
    assert found and (found.reached["walk"], found.reached["board cells"]) == (50, 25)
    assert planner.audit(EmptyAboveThirtyPlacements, on=EASY)
    assert not planner.audit(EmptyAboveThirtyPlacements, on=EASY, levels=30)
    source = "class Encoding(PlacementEncoding):\n    def inertia(self): return []\n"
    (tmp_path / "mine.py").write_text(f"from planner import *\n{source}")
    run = cli("audit", tmp_path / "mine.py", LARGER)
    assert (run.returncode, f"cut down from {LARGER}" in run.stdout) == (1, True)
    run = cli("audit", "cells", EASY)
    assert (run.returncode, "boards of up to 25 cells" in run.stdout) == (0, True)
    assert cli("audit", "cells", tmp_path / "missing.txt").returncode == 2
