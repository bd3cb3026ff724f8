"""On a large level, the frontier's share of `sat`'s work depends on the free cells."""

import pytest

from planner import solve
from tests.support import SHARED

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference levels")


def test_on_a_tight_level_the_frontier_overtakes_unrolling_early():
    result = solve(SHARED / "dense" / "8-62.json")
    assert (result.turns, result.lower_bound_from) == (24, "bounded-frontier")
    assert result.counts["conflicts"] < 20_000  # with a roomy level's share, over 30,000


def test_on_a_roomy_level_the_frontier_does_not_begin():
    result = solve(SHARED / "levels" / "large" / "1.json")
    assert (result.turns, result.lower_bound_from) == (11, "unrolled")
    assert "positions" not in result.counts
