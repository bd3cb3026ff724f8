"""What to minimise, as soft clauses for MaxSAT. Each one that a model breaks costs 1."""

from __future__ import annotations

from collections.abc import Callable

from planner.encodings.cnf import Clauses
from planner.encodings.unrolled import Unrolled


def few_turns(formula: Unrolled, horizon: int) -> Clauses:
    """won(t), which each turn before the win breaks."""
    for t in range(horizon):
        yield [formula.won_at(t)]


def few_slides(formula: Unrolled, horizon: int) -> Clauses:
    """choose(m,d) at t → ⋁d' choose(m,d') at t-1. The first move of a slide breaks just one."""
    stride = formula.turn.stride
    for t in range(horizon):
        for choices in formula.turn.choose:
            before = [choice + (t - 1) * stride for choice in choices.values()] if t else []
            for choice in choices.values():
                yield [-(choice + t * stride), *before]


OBJECTIVES: dict[str, Callable[[Unrolled, int], Clauses]] = {
    "turns": few_turns,
    "slides": few_slides,
}
