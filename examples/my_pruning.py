"""A rule that prunes legal moves, and yet keeps a shortest plan.

virus-planner audit examples/my_pruning.py --optima
"""

from collections.abc import Callable, Iterator

from planner import Direction, PlacementEncoding


class Encoding(PlacementEncoding):
    def families(self) -> list[Callable[[], Iterator[list[int]]]]:
        return [*super().families(), self.no_undo]

    def no_undo(self) -> Iterator[list[int]]:
        """choose(m,d) ∧ choose'(m,-d) → ⋁n pushes(m,n). Without a push, the two turns cancel."""
        for m, choose in enumerate(self.choose):
            pushes = [self.pushes[m, n] for n in self.molecules if n != m]
            for d in Direction:
                yield [-choose[d], -(choose[d.opposite] + self.stride), *pushes]
