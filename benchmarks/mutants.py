"""How many faulty encodings `audit` catches:  python -m benchmarks.mutants

A *mutant* is one of our encodings with a mistake in it. Many mistakes are harmless, since the other
clauses imply what was lost. So a mutant counts only if the solver, free to choose any position of a
probe level, finds a turn on which it differs from the original. That uses nothing of the audit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, cycle, pairwise, product
from typing import Any, NamedTuple

from pysat.solvers import Solver

from planner import Board, Level, Molecule, PlacementEncoding, TurnEncoding, audit
from planner.encodings.cnf import Clause, Clauses, at_most_one
from planner.encodings.table import TURN_ENCODINGS
from planner.encodings.turn import Family

Mistake = Callable[[list[Clause]], list[Clause]]
Condition = Callable[[TurnEncoding], bool]

MISTAKES: dict[str, Mistake] = {
    "drops all": lambda clauses: [],
    "drops the last third": lambda clauses: clauses[: 2 * len(clauses) // 3],
    "drops every seventh": lambda clauses: [c for i, c in enumerate(clauses) if i % 7 != 3],
    "flips the last literals": lambda clauses: [[*c[:-1], -c[-1]] for c in clauses],
    "cuts the last literals": lambda clauses: [c[:-1] or c for c in clauses],
    "cuts one literal": lambda clauses: [*clauses[:-1], *[c[:-1] or c for c in clauses[-1:]]],
}
CONDITIONS: dict[str, Condition] = {
    "always": lambda turn: True,
    "from 12 molecules": lambda turn: len(turn.molecules) >= 12,
    "above 30 placements": lambda turn: max(map(len, turn.fits)) > 30,
    "above 100 cells": lambda turn: len(turn.level.open_cells) > 100,
    "with a shape of 6": lambda turn: any(len(m.cells) >= 6 for m in turn.level.molecules),
}
SAMPLES = 300  # turns that break a changed clause, tried before a mutant is taken as harmless

_PROBE_PIECES = (
    [(3, 2), (4, 2)],
    [(0, 0), (1, 1)],
    [(1, 0), (0, 1)],
    [(0, 3), (1, 4)],
    [(1, 3), (0, 4)],
    [(5, 0)],
    [(5, 5)],
)
PROBE = Level(
    tuple(Molecule(id_, tuple(cells)) for id_, cells in enumerate(_PROBE_PIECES)),
    frozenset({(3, 4)}),
    Board(frozenset(product(range(6), range(6))), (-1, 2)),
)


class Mutant(NamedTuple):
    group: str
    name: str
    kind: type[TurnEncoding]


def with_mistake(
    base: type[TurnEncoding], family_name: str, mistake: Mistake, condition: Condition
) -> type[TurnEncoding]:
    def mistaken(turn: TurnEncoding) -> Clauses:
        clauses = list(getattr(base, family_name)(turn))
        return iter(mistake(clauses) if condition(turn) else clauses)

    return type("Mutant", (base,), {family_name: mistaken})


def mistaken_families() -> Iterator[Mutant | None]:
    """Each mistake in each family, under the conditions in turn. None for a harmless one."""
    conditions = cycle(CONDITIONS)
    for name, base in TURN_ENCODINGS.items():
        for family, mistake in product(base(PROBE).families(), MISTAKES):
            blueprint = base, family.__name__, MISTAKES[mistake]
            if not differs(base(PROBE), with_mistake(*blueprint, CONDITIONS["always"])(PROBE)):
                yield None
                continue
            when = next(conditions)
            kind = with_mistake(*blueprint, CONDITIONS[when])
            yield Mutant(when, f"{name}: {family.__name__} {mistake}, {when}", kind)


def limited_pushes() -> Iterator[Mutant]:
    """Each forbids pushes that the rules allow, so none is harmless."""
    for most in (2, 3, 5, 8, 11, 14):
        for name, base in TURN_ENCODINGS.items():
            kind = with_few_moving(base, most)
            yield Mutant("limits on pushes", f"{name}: at most {most} move", kind)
    for most in (1, 2, 4, 6, 9, 13):
        kind = with_short_chains(most)
        yield Mutant("limits on pushes", f"placements: chains of at most {most} pushes", kind)
    for most in (1, 2, 3, 4, 5):
        kind = with_narrow_fans(most)
        yield Mutant("limits on pushes", f"placements: fans of at most {most}", kind)


def with_few_moving(base: type[TurnEncoding], most: int) -> type[TurnEncoding]:
    return _counting(base, most, lambda turn: [turn.moves])


def with_narrow_fans(most: int) -> type[TurnEncoding]:
    def pushes_by_pusher(turn: TurnEncoding) -> list[list[int]]:
        return [[turn.pushes[m, n] for n in turn.molecules if n != m] for m in turn.molecules]

    return _counting(PlacementEncoding, most, pushes_by_pusher)


def _counting(
    base: type[TurnEncoding], most: int, groups: Callable[[TurnEncoding], list[list[int]]]
) -> type[TurnEncoding]:
    """At most `most` literals of each group: over(g,i,k) follows if over k of the first i hold."""

    def declare_turn(turn: Any) -> None:
        base.declare_turn(turn)
        turn.over = [
            [[turn.variables.new("over", g, i, k) for k in range(most + 1)] for i in group]
            for g, group in enumerate(groups(turn))
        ]

    def counters(turn: Any) -> Clauses:
        for group, rows in zip(groups(turn), turn.over, strict=True):
            for literal, row in zip(group, rows, strict=True):
                yield from ([-literal, row[0]], [-row[most]])
            for literal, (before, row) in zip(group[1:], pairwise(rows), strict=True):
                yield from ([-before[k], row[k]] for k in range(most + 1))
                yield from ([-literal, -before[k], row[k + 1]] for k in range(most))

    def families(turn: TurnEncoding) -> list[Family]:
        return [*base.families(turn), lambda: counters(turn)]

    return type("Mutant", (base,), {"declare_turn": declare_turn, "families": families})


def with_short_chains(most: int) -> type[TurnEncoding]:
    """deep(n,k) follows if a chain of k pushes ends in n, and no chain is longer than `most`."""

    class Shallow(PlacementEncoding):
        def declare_turn(self) -> None:
            super().declare_turn()
            depths = product(self.molecules, range(most + 2))
            self.deep = {each: self.variables.new("deep", *each) for each in depths}

        def push_acyclicity(self) -> Clauses:
            yield from super().push_acyclicity()
            for n in self.molecules:
                yield from ([self.deep[n, 0]], [-self.deep[n, most + 1]])
            for ((m, n), pushes), k in product(self.pushes.items(), range(most + 1)):
                yield [-pushes, -self.deep[m, k], self.deep[n, k + 1]]

    return Shallow


def differs(original: TurnEncoding, mutant: TurnEncoding) -> bool:
    """Whether one of them has a position, a move and a next position that the other has not."""
    stride = original.stride
    size = original.position_size
    choices = [choice for by_direction in original.choose for choice in by_direction.values()]
    visible = [*range(1, size + 1), *choices, *range(stride + 1, stride + size + 1)]
    for one, other in ((original, mutant), (mutant, original)):
        with Solver("glucose4", _breaking(one, other)) as asker, Solver("glucose4") as judge:
            judge.append_formula(other.clauses)
            for _ in range(SAMPLES):
                if not asker.solve():
                    break
                model = asker.get_model()
                turn = [model[variable - 1] for variable in visible]
                if not judge.solve(turn):
                    return True
                asker.add_clause([-literal for literal in turn])
    return False


def _breaking(one: TurnEncoding, other: TurnEncoding) -> Clauses:
    """The turns of one encoding, from any position, that break a clause of the other."""
    spare = count(2 * one.stride + 1)
    yield from one.clauses
    yield from _any_position(one, spare)
    changed = sorted(set(map(tuple, other.clauses)) - set(map(tuple, one.clauses)))
    broken = {clause: next(spare) for clause in changed}
    yield from ([-broken[clause], -literal] for clause in changed for literal in clause)
    yield from [list(broken.values())] if broken else ([1], [-1])


def _any_position(turn: TurnEncoding, spare: Iterator[int]) -> Clauses:
    """Each molecule has one placement, no two overlap, and the position variables say just that."""
    start = turn.level.start
    reasons = {v: list[int]() for v in range(1, turn.position_size + 1)}
    covering: dict[object, list[int]] = {}
    for m, fits in enumerate(turn.fits):
        placed = {least_cell: next(spare) for least_cell in fits}
        yield list(placed.values())
        yield from at_most_one(list(placed.values()))
        true_with = {p: set(turn.literals((*start[:m], p, *start[m + 1 :]))) for p in fits}
        of_others = set.intersection(*true_with.values())
        for least_cell, selector in placed.items():
            for variable in true_with[least_cell] - of_others:
                reasons[variable].append(selector)
                yield [-selector, variable]
            for cell in fits[least_cell]:
                covering.setdefault(cell, []).append(selector)
    yield from ([-variable, *selectors] for variable, selectors in reasons.items())
    for selectors in covering.values():
        yield from at_most_one(selectors)


def main() -> None:
    tried = Counter[str]()
    caught = Counter[str]()
    harmless = 0
    for mutant in [*mistaken_families(), *limited_pushes()]:
        if mutant is None:
            harmless += 1
            continue
        tried[mutant.group] += 1
        if audit(mutant.kind):
            print("missed:", mutant.name, flush=True)
        else:
            caught[mutant.group] += 1
    for group in tried:
        print(f"| {group} | {tried[group]} | {caught[group]} |")
    print(f"caught {caught.total()} of {tried.total()}; {harmless} more were harmless")


if __name__ == "__main__":
    main()
