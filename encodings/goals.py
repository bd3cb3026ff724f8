"""The unrolled formula with another goal than the exit."""

from __future__ import annotations

from collections.abc import Mapping

from planner.encodings.cnf import Clause, Clauses, shifted
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.puzzle.board import Cell


def open_ended(kind: type[TurnEncoding]) -> type[TurnEncoding]:
    """The same encoding, in which the exit ends nothing and a plan may end at any turn."""

    def play_until_won(turn: TurnEncoding) -> Clauses:
        """won ↔ ¬⋁d heading(d);  won → won'."""
        yield [turn.won, *turn.heading.values()]
        for heading in turn.heading.values():
            yield [-turn.won, -heading]
        yield [-turn.won, turn.won + turn.stride]

    return type(kind.__name__, (kind,), {"play_until_won": play_until_won})


class UnrolledTowards(Unrolled):
    """The formula of an open-ended turn, whose goal is that some molecules cover given cells."""

    def __init__(self, turn: TurnEncoding, targets: Mapping[int, Cell]) -> None:
        """The molecules go by their indices."""
        super().__init__(turn)
        self._goal = [turn.on_cell(m, cell) for m, cell in targets.items()]

    def goal_clauses(self, horizon: int) -> list[Clause]:
        return shifted(self._goal, horizon * self.turn.stride)
