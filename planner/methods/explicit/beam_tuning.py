"""The numbers that steer the beam. They decide how soon it has a plan, and how short that is.

All were set by trial on the dense set of levels, which docs/performance.md describes.
"""

from typing import NamedTuple


class Style(NamedTuple):
    toll: int  # for entering a covered cell
    look_ahead: int  # the steps of the Virus's way whose molecules are tried


# ---- Scoring a position
STEP_COST = 10
EXPECTED_STEP_COST = 12  # a little too high, which makes the search for a way much narrower
STYLES = (Style(7, 4), Style(10, 2), Style(5, 6))  # none suits every level, so sweeps alternate
# Where a sweep has come to a halt, the covered cells on its next steps cost more from then on.
SURCHARGE = 20
SURCHARGED_STEPS = 3

# ---- One sweep
RINGS = 2  # of neighbours, around the molecules on the way, that are tried too
SHORTLIST = 2  # times the width: the successors that get a way of their own
# Bystanders' moves would fill the beam with positions that are all but the same. So the shortlist
# takes at most these parts of the width for one placement of the Virus, and for one estimate there.
PER_PLACEMENT = 0.3
PER_ESTIMATE = 0.1
SWEEP_PATIENCE = 6  # turns without a cheaper way, besides half the width, while no plan is known
POSITIONS_PER_PAUSE = 16

# ---- From sweep to sweep
FIRST_WIDTH = 10
MOST_WIDTH = 5000
GROWTH = 1.2
GROWTH_WITH_PLAN = 1.5
PATIENCE = 6_000_000  # of `beam_steps` without a shorter plan, on a large level
