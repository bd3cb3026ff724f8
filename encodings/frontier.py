"""One turn, prepared for enumerating the positions that follow a given one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from operator import add

from planner.encodings.cnf import Clause, Clauses, Literal
from planner.encodings.placements import PlacementEncoding
from planner.puzzle.board import Direction
from planner.puzzle.geometry import interchangeable
from planner.puzzle.level import VIRUS, Level

# A position with the labels of interchangeable enzymes forgotten: for each molecule, one
# variable about the *next* position, in ascending order. Negated, it is its own blocking clause.
State = tuple[Literal, ...]


class FrontierEncoding:
    """The placement encoding, plus filled'(g,p): some enzyme of the group g is at p.

    A molecule without a twin needs no new variable, because at'(m,p) says the same.
    """

    def __init__(self, level: Level, *, symmetry: bool, relaxed: bool = False) -> None:
        turn = PlacementEncoding(level, relaxed=relaxed)
        self.turn = turn
        self.groups = interchangeable(turn.fits) if symmetry else [[m] for m in turn.molecules]
        self.variable_count = turn.stride + turn.position_size
        self.next_position = slice(turn.stride, self.variable_count)  # of a model
        self.anonymous: dict[Literal, Literal] = {}  # at'(m,p) -> filled'(g,p)
        self.molecule_order: list[int] = []  # who stands for each entry of a state
        self._to_before: list[int] = []  # for each entry, what to add to get its at(m,p)
        for group in sorted(self.groups, key=lambda group: len(group) > 1):
            self._declare(group)
        self.merges = len(self.groups) < len(turn.molecules)
        self.winning = {out + turn.stride for out in turn.goal()}  # values of state[VIRUS]
        placed = [self._entry(at) for at in turn.literals(level.start)]
        self.labelled_start = [placed[m] for m in self.molecule_order]
        self.start: State = tuple(sorted(placed))

    def formula(self) -> list[Clause]:
        # With the position given, `one_placement` has nothing to add and only costs time.
        turn = self.turn
        spare = count(self.variable_count + 1)
        families = [family for family in turn.families() if family != turn.one_placement]
        families += [self.filling, turn.telltale_steps, partial(turn.one_origin, spare)]
        return [clause for family in families for clause in family()]

    def stepping(self, direction: Direction) -> dict[Literal, Literal]:
        """The entry one step further on, for each entry of a state."""
        return {
            self._entry(here): self._entry(there)
            for at in [self.turn.at[group[0]] for group in self.groups]
            for p, here in at.items()
            if (there := at.get(direction.ahead(p)))
        }

    def _declare(self, group: list[int]) -> None:
        """Give a group of twins its variables filled'(g,p).

        Twins number their placements alike, so a constant offset leads from one to another.
        """
        turn = self.turn
        first = min(turn.at[group[0]].values()) + turn.stride
        if len(group) > 1:
            first = self.variable_count + 1
            self.variable_count += len(turn.at[group[0]])
        for m in group:
            self.molecule_order.append(m)
            self._to_before.append(min(turn.at[m].values()) - first)
            for filled, at in enumerate(turn.at[m].values(), first):
                self.anonymous[at + turn.stride] = filled

    def filling(self) -> Clauses:
        """filled'(g,p) ↔ ⋁ at'(m,p) over the m in g."""
        fillers: dict[Literal, list[Literal]] = {}
        for at, filled in self.anonymous.items():
            if at != filled:
                fillers.setdefault(filled, []).append(at)
                yield [-at, filled]
        for filled, ats in fillers.items():
            yield [-filled, *ats]

    def state_of(self, next_position: Iterable[Literal]) -> State:
        return tuple(sorted([self.anonymous[at] for at in next_position if at > 0]))

    def before(self, state: Sequence[Literal]) -> list[Literal]:
        """Assumptions that start the turn from a state, handing out labels in order."""
        return list(map(add, state, self._to_before))

    def is_won(self, state: State) -> bool:
        return state[VIRUS] in self.winning

    def translation_to(self, part: FrontierEncoding) -> dict[Literal, Literal]:
        """Our state variables as those of a level that keeps only some of our groups."""
        translation = {}
        for id_, their_at in zip(part.turn.level.ids, part.turn.at, strict=True):
            our_at = self.turn.at[self.turn.level.ids.index(id_)]
            for p in their_at:
                translation[self._entry(our_at[p])] = part._entry(their_at[p])
        return translation

    def _entry(self, at: Literal) -> Literal:
        """What stands for at(m,p) in a state."""
        return self.anonymous[at + self.turn.stride]
