"""A schedule of your own: stride ahead to a first plan, and then shorten it turn by turn.

virus-planner solve LEVEL --method sat-unrolled:schedule=examples/my_schedule.py,schedule.stride=3
"""


def schedule(lower_bound: int, upper_bound: int | None, *, stride: int = 5) -> int:
    if upper_bound is None:  # there is no plan yet
        return lower_bound + stride
    return upper_bound - 1
