"""An encoding of your own: the placement encoding with one more family of clauses.

virus-planner audit examples/my_encoding.py
virus-planner solve LEVEL --method sat-unrolled:encoding=examples/my_encoding.py
"""

from collections.abc import Callable, Iterator

from planner import PlacementEncoding


class Encoding(PlacementEncoding):
    def families(self) -> list[Callable[[], Iterator[list[int]]]]:
        return [*super().families(), self.moving_leaves]

    def moving_leaves(self) -> Iterator[list[int]]:
        """at(m,p) ∧ moves(m) → ¬at'(m,p). Implied, but only once the direction is known."""
        for at, moves in zip(self.at, self.moves, strict=True):
            for here in at.values():
                yield [-here, -moves, -(here + self.stride)]
