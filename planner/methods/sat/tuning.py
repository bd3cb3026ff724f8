"""The numbers that steer the SAT methods. None of them can make an answer wrong.

Each was set by trial, on the level sets that its group names (docs/performance.md describes them).
Amounts of *work* are in the ticks of `backends/work.py`, of which a second has some six million.
"""

# ---- `sat`: when the frontier stops working alone.
# Tuned on the booklet, where it should finish alone, against the loose set, where it should not.
WIDE_LAYER = 900  # positions in a layer, or
WIDE_PER_TURN = 60  # so many for each turn so far
OPEN_WITHIN = 7  # turns; a board that is wide so soon is likely to have a short plan

# ---- `sat`: how the routes that prove bounds share the work.
# Tuned on the loose, crowded and pairs sets, which each favour another route, and with
# benchmarks/routes.py. Only a route that is ahead can raise the bound. So a leader with a large
# discount would never be overtaken, however slow it has become.
ROUTE_SLICE = 50_000  # of work, before another route may have its turn
LEADER_DISCOUNT = 2  # the route that last raised the bound gets this many times its share
FRONTIER_SHARE = 4  # where unrolling has 1, whose work takes twice as long for each tick
UNROLLING_HEAD_START = 2_000_000  # on an open board
FRONTIER_HEAD_START = 2_000_000  # on any other
RELAXED_SHARE = 0.1
OVERTIME = 15_000_000  # spent beyond the turn limit on showing that there is no plan at all

# ---- `sat`: large levels, and the routes that only find plans.
# Tuned on the large and dense sets, and on the tight levels of benchmarks/routes.py.
FRONTIER_WORK_PER_CLAUSE = 100  # to charge a large level's frontier for its formula beforehand
MOST_FREE_CELLS_IF_TIGHT = 32  # with more, a large level is *roomy*: its positions are too many
FRONTIER_SHARE_IF_ROOMY = 1 / 3
FINDERS_SHARE = 0.1  # where the bounders together have 1
FINDERS_SHARE_IF_LARGE = 0.5
FINDERS_SHARE_IF_URGENT = 8
URGENT_UNTIL = 15_000_000  # the first plan comes before all else for so long
PARALLEL_DELAY = 10_000_000  # most levels have a plan from the beam by then
MOST_SPARE_TURNS = 6  # with more, too little is pruned to be worth a new formula

# ---- `sat-frontier` and relaxed levels.
# Tuned on the booklet and the crowded set.
EXPANSIONS_PER_SOLVER = 2000  # blocking clauses then slow it more than a new one costs
MOST_KEPT = 10  # molecules; a relaxed position has a successor for each subset of them

# ---- `sat-probing`.
# Tuned on the booklet, which needs probing, against the loose set, where it only costs.
PROBE_CONFLICTS = 500  # after which a probe is given up
FOLLOWED_TURNS = 2  # that are simulated after each witness
FREE_WORK = 100  # of the goal, for each pair of placements, before there is any probing
RATION = 20  # times the goal's work beyond that, which probing may do
# Mutexes repay their cost over the later turns, so they pay only if the plan is long. Below
# LONG_PLAN, the ration falls with a high power of the horizon, which makes a soft switch: about a
# quarter is left at 20 turns, and under a fiftieth at 13, where loose levels end.
LONG_PLAN = 25
RATION_STEEPNESS = 6

# ---- `sat-parallel`. Each attempt after a failure has more room: a longer leash, and so on.
# Tuned on the dense set.
FIRST_LEASH = 2  # cells that an enzyme may stray
LONGEST_LEASH = 6
FIRST_SLACK = 6  # steps beyond the Virus's distance
MORE_SLACK = 4
FIRST_CONFLICTS = 10_000
MORE_CONFLICTS = 20_000
VARIED_ROOMS = 3  # once there is a plan, so many sizes of room take turns
PARALLEL_PATIENCE = 60_000_000  # of work without a shorter plan, on a large level
WINDOW_WIDTHS = (8, 12, 16)  # in turns
WINDOW_CONFLICTS = 2000

# ---- How often work pauses, so that routes can take turns. These need only be small.
CONFLICTS_PER_PAUSE = 200
PROBES_PER_PAUSE = 16
POSITIONS_PER_PAUSE = 128
RELAXED_POSITIONS_PER_PAUSE = 64
