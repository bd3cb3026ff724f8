"""A result claims no more than its method has shown."""

from typing import NamedTuple

import pytest

from planner import Answer, Direction, Move, Progress, Result, Status
from planner.running.tasks import Outcome
from planner.solving.judging import judge
from planner.solving.result import cross_checked, disagree
from planner.wording.stops import Stop
from tests.support import sketch

LEFT, RIGHT = Move(0, Direction.LEFT), Move(0, Direction.RIGHT)
BEST = Answer(Status.OPTIMAL, (LEFT, LEFT))
EXCEEDS, UNKNOWN = Answer(Status.EXCEEDS_MAX_TURNS), Answer(Status.UNKNOWN)


@pytest.mark.parametrize(
    ("answer", "bound", "limit", "stopped", "wanted"),
    [
        (BEST, 0, None, None, ("optimal", 2, 2, None)),
        (BEST, 2, 2, None, ("optimal", 2, 2, None)),
        (BEST, 0, 1, None, ("exceeds_max_turns", None, 2, None)),
        (BEST, 3, None, None, ("unknown", None, 0, "invalid")),
        (BEST, 1, None, "timeout", ("unknown", None, 1, "timeout")),
        (BEST, 1, None, "crash", ("unknown", None, 1, "crash")),
        (Answer(Status.OPTIMAL, (LEFT,)), 0, None, None, ("unknown", None, 0, "invalid")),
        (Answer(Status.OPTIMAL, (RIGHT,)), 0, None, None, ("unknown", None, 0, "invalid")),
        (Answer(Status.OPTIMAL, ("0 LEFT",)), 0, None, None, ("unknown", None, 0, "invalid")),
        (Answer(Status.OPTIMAL, (Move(0, "L"),)), 0, None, None, ("unknown", None, 0, "invalid")),
        (Answer(Status.OPTIMAL), 0, None, None, ("unknown", None, 0, "invalid")),
        (Answer("solved"), 1, None, None, ("unknown", None, 0, "invalid")),
        (None, 1, None, None, ("unknown", None, 0, "invalid")),
        (Answer(Status.UNSOLVABLE), 1, 5, None, ("unsolvable", None, None, None)),
        (EXCEEDS, 0, 1, None, ("exceeds_max_turns", None, 2, None)),
        (EXCEEDS, 2, 0, None, ("exceeds_max_turns", None, 2, None)),
        (EXCEEDS, 0, None, None, ("unknown", None, 0, "invalid")),
        (UNKNOWN, 2, 2, None, ("unknown", None, 2, "gave up")),
        (Answer(Status.UNKNOWN, BEST.plan), 1, None, None, ("unknown", None, 1, "gave up")),
        (None, 2, 1, "timeout", ("exceeds_max_turns", None, 2, None)),
        (None, 2, 1, "interrupted", ("exceeds_max_turns", None, 2, "interrupted")),
    ],
)
def test_judging(answer, bound, limit, stopped, wanted):
    progress = Progress()
    progress.rule_out(bound - 1)
    outcome = Outcome(value=answer, stopped=stopped and Stop(stopped), progress=progress)
    result = judge(sketch("E.0", max_turns=limit), "mine", outcome)
    assert (result.status, result.turns, result.lower_bound, result.stopped) == wanted


class Bounds(NamedTuple):
    lower_bound: int | None
    upper_bound: int | None = None


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (Bounds(5, 5), Bounds(5, 5), False),
        (Bounds(5, 5), Bounds(6, 6), True),
        (Bounds(5, 5), Bounds(5), False),
        (Bounds(5, 5), Bounds(6), True),
        (Bounds(5, 5), Bounds(None), True),
        (Bounds(9), Bounds(None), False),
        (Bounds(3, 6), Bounds(6, 9), False),
        (Bounds(3, 6), Bounds(7, 9), True),
        (Bounds(3, 6), Bounds(None), True),
        (Bounds(None), Bounds(None), False),
    ],
)
def test_answers_disagree_only_if_no_count_fits_both(first, second, wanted):
    assert disagree(first, second) == disagree(second, first) == wanted


def test_an_unfinished_cross_check_is_no_agreement():
    optimal = Result(Status.OPTIMAL, "a", BEST.plan, 2)
    for other, verdict in (
        (optimal, "agreed"),
        (Result(Status.UNKNOWN, "b", lower_bound=2), "did not finish"),
        (Result(Status.UNKNOWN, "b", lower_bound=3), "disagreed"),
    ):
        assert cross_checked(optimal, other).cross_check == verdict
        assert cross_checked(other, optimal).cross_check == verdict
