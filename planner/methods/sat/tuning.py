"""The numbers that steer the SAT methods. None of them can make an answer wrong.

Each was set by trial, on the level sets that its group names (docs/performance.md describes them).
Amounts of *work* are in the ticks of `backends/work.py`, of which a second has some six million.
"""

# ---- `sat`: how its routes share the work. The unrolled formula has a share of 1.
# Tuned on the booklet, the loose, crowded, pairs and large sets, and on full and dense boards from
# seeds that no benchmark uses. *Growth* is the size of a layer over that of the one before.
WIDE_LAYER = 1200  # positions; the frontier works alone until its next layer would have more
EVEN_GROWTH = 8  # at which the frontier has a share of 1 too
SHARE_STEEPNESS = 3  # half that growth gives it 2³ times the share
MOST_FRONTIER_SHARE = 10
OPEN_GROWTH = 2  # above this, the plan is likely to be short
HEAD_START = 2_000_000  # of work: for the unrolled formula if so, and else for the frontier
HEAD_START_FOR_PLANS = 1_000_000  # on a large level
SHARE_FOR_EACH_TURN = 0.1  # between the bounds, for the route that only finds plans
SHARES_FOR_PLANS = (0.02, 3)  # the least and the most
RELAXED_SHARE = 0.1
FRONTIER_FIRST_UP_TO = 4000  # molecules times cells, which is what setting it up costs
FRONTIER_DELAY = 300  # of work for each beyond that: about four times that cost
ROUTE_SLICE = 50_000  # of work, before another route may have its turn
OVERTIME = 15_000_000  # spent beyond the turn limit on showing that there is no plan at all

# ---- `sat-frontier` and relaxed levels.
# Tuned on the booklet and the crowded set.
EXPANSIONS_PER_SOLVER = 2000  # blocking clauses then slow it more than a new one costs
MOST_KEPT = 10  # molecules; a relaxed position has a successor for each subset of them

# ---- `sat-probing`.
# Tuned on the booklet, which needs probing, against the loose set, where it only costs.
PROBE_CONFLICTS = 500  # after which a probe is given up
FOLLOWED_TURNS = 2  # that are simulated after each witness
FREE_WORK = 100  # of the goal, for each pair of placements, before there is any probing
PROBING_BUDGET = 20  # times the goal's work beyond that, which probing may do
# Mutexes repay their cost over the later turns, so they pay only if the plan is long. Below
# LONG_PLAN, the budget falls with a high power of the horizon, which makes a soft switch: about a
# quarter is left at 20 turns, and under a fiftieth at 13, where loose levels end.
LONG_PLAN = 25
PROBING_BUDGET_STEEPNESS = 6

# ---- `sat-parallel`. Each attempt after a failure is larger: in its radius, its slack and so on.
# Tuned on the dense set.
FIRST_RADIUS = 2  # cells that an enzyme may stray
LARGEST_RADIUS = 6
FIRST_SLACK = 6  # steps beyond the Virus's distance
MORE_SLACK = 4
FIRST_CONFLICTS = 10_000
MORE_CONFLICTS = 20_000
VARIED_SIZES = 3  # once there is a plan, so many sizes take turns
PARALLEL_PATIENCE = 60_000_000  # of work without a shorter plan, on a large level
WINDOW_WIDTHS = (8, 12, 16)  # in turns
WINDOW_CONFLICTS = 2000

# ---- How often work pauses, so that routes can take turns. These need only be small.
CONFLICTS_PER_PAUSE = 200
PROBES_PER_PAUSE = 16
POSITIONS_PER_PAUSE = 128
RELAXED_POSITIONS_PER_PAUSE = 64
