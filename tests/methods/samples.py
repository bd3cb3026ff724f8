"""What the tests of all methods share."""

from functools import cache
from importlib.util import find_spec

from planner import Status
from planner.methods.declaration import declaration_of
from planner.solving.table import find
from tests.support import (
    answer_of,
    need,
    random_level,
)


def need_extra_of(method):
    if extra := declaration_of(find(method.partition(":")[0])[0]).needs:
        need(find_spec(extra.module.partition(".")[0]), f"the {extra.name} extra")


@cache
def sample():
    """Random levels, each with its optimum or None, by the rules engine."""
    levels = [random_level(seed) for seed in range(170)]
    answers = [(level, answer_of("bfs:max_positions=1500", level)) for level in levels]
    return [
        (level, None if answer.plan is None else len(answer.plan))
        for level, answer in answers
        if answer.status is not Status.UNKNOWN
    ]
